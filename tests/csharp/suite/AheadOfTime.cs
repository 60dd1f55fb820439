using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Deadeye.Gameplay;

/// <summary>The rules that Unity's manual gives for IL2CPP, Burst and jobs, checked by reflection.</summary>
[Tests]
static class AheadOfTime
{
    const BindingFlags All =
        BindingFlags.Static | BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    static IEnumerable<MethodInfo> Imports() =>
        typeof(Api).Assembly.GetTypes().SelectMany(type => type.GetMethods(All))
            .Where(method => method.Attributes.HasFlag(MethodAttributes.PinvokeImpl));

    public static void NativeCodeCallsOnlyStaticMethodsThatAreMarked()
    {
        var sets = typeof(Api).Assembly.GetTypes().Where(type => type.IsSubclassOf(typeof(Callbacks))).ToList();
        Check.True(sets.Count >= 6, "the sets of callbacks were found");
        foreach (Type set in sets)
        {
            var kept = set.GetFields(All).Where(field => field.IsStatic).Select(field => field.GetValue(null)).Distinct().ToList();
            Check.Equal(set.GetFields().Length, kept.OfType<Delegate>().Count(), $"trampolines of {set}:");
            foreach (Delegate trampoline in kept.OfType<Delegate>())
            {
                MethodInfo method = trampoline.Method;
                Check.True(method.IsStatic && trampoline.Target == null, $"{method} is static");
                var mark = method.CustomAttributes.SingleOrDefault(one => one.AttributeType == typeof(AOT.MonoPInvokeCallbackAttribute));
                Check.Equal<object>(trampoline.GetType(), mark?.ConstructorArguments[0].Value, $"the mark of {method}:");
                Check.Equal(CallingConvention.Cdecl,
                    trampoline.GetType().GetCustomAttribute<UnmanagedFunctionPointerAttribute>().CallingConvention);
                Check.True(kept.Contains(Marshal.GetFunctionPointerForDelegate(trampoline)), $"native code is given {method}");
            }
        }
    }

    public static void RawPassesOnlyNumbersAndPointers()
    {
        foreach (MethodInfo method in typeof(Raw).GetMethods(All))
        {
            foreach (Type type in method.GetParameters().Select(parameter => parameter.ParameterType).Append(method.ReturnType))
            {
                bool isNumber = type.IsEnum || (type.IsPrimitive && type != typeof(bool) && type != typeof(char));
                Check.True(isNumber || type.IsPointer || type == typeof(void), $"Burst can pass the {type} of {method.Name}");
            }
        }
    }

    /// <summary>Where the library is linked statically, one missing function fails the whole build.</summary>
    public static void EveryImportIsInTheLibrary()
    {
        Check.True(Imports().Count() > 200, "the imports were found");
        foreach (MethodInfo method in Imports()) Marshal.Prelink(method);
    }

    /// <summary>This suite is built as the editor is when it is set to build for iOS.</summary>
    public static void TheEditorLoadsItsOwnLibrary()
    {
        Check.True(Imports().All(method => method.GetCustomAttribute<DllImportAttribute>().Value == "deadeye"), "none is from __Internal");
    }

    public static void AJobHoldsNoReferenceOrPointer()
    {
        Check.True(typeof(NativeJob).GetFields(All).All(field => field.FieldType == typeof(long)), "it is plain numbers");
    }
}
