using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.InteropServices;
using Deadeye.Gameplay;

/// <summary>Native code is given pointers, so it is the layout in memory that counts, and not the marshaller's.</summary>
[Tests]
static class Layouts
{
    const BindingFlags Instance = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    static readonly ILookup<string, string[]> native =
        File.ReadLines("native_structs.txt").Select(line => line.Split(' ')).ToLookup(words => words[0]);
    static readonly Type[] onlyManaged = { typeof(Bool), typeof(Deadeye.Bool), typeof(NativeJob) };

    static IEnumerable<Type> Structs() => typeof(Api).Assembly.GetExportedTypes()
        .Where(type => type.IsValueType && !type.IsEnum && !type.IsNested && !onlyManaged.Contains(type) && !IsList(type));

    static bool IsList(Type type) => type.GetField("Capacity") != null;

    static string[][] Lines(Type type, string kind) => native[type.FullName].Where(words => words[1] == kind).ToArray();

    static int Evaluate(Action<ILGenerator> emit)
    {
        var method = new DynamicMethod("Evaluate", typeof(int), Type.EmptyTypes, typeof(Layouts).Module, true);
        ILGenerator code = method.GetILGenerator();
        emit(code);
        code.Emit(OpCodes.Conv_I4);
        code.Emit(OpCodes.Ret);
        return (int)method.Invoke(null, null);
    }

    static int SizeOf(Type type) => Evaluate(code => code.Emit(OpCodes.Sizeof, type));

    static int OffsetOf(FieldInfo field) => Evaluate(code =>
    {
        LocalBuilder value = code.DeclareLocal(field.DeclaringType);
        code.Emit(OpCodes.Ldloca, value);
        code.Emit(OpCodes.Ldflda, field);
        code.Emit(OpCodes.Ldloca, value);
        code.Emit(OpCodes.Sub);
    });

    /// <summary>So that `has_yaw_rate` matches `hasYawRate`, `user` matches `UserPointer`, and `unused` matches `unused7`.</summary>
    static string Plain(string name) => name.Replace("_", "").Replace("Pointer", "").TrimEnd("0123456789".ToCharArray()).ToLowerInvariant();

    static IEnumerable<string> Fields(Type type)
    {
        foreach (FieldInfo field in type.GetFields(Instance))
        {
            yield return $"{Plain(field.Name)}@{OffsetOf(field)}";
            FieldInfo count = IsList(field.FieldType) ? field.FieldType.GetField("count", Instance) : null;
            if (count != null) yield return $"{Plain(field.Name)}count@{OffsetOf(field) + OffsetOf(count)}";
        }
    }

    /// <summary>The offset of each byte that is not padding.</summary>
    static IEnumerable<int> UsedBytes(Type type)
    {
        bool isLeaf = type.IsPrimitive || type.IsEnum || type.IsNested;
        if (isLeaf) return Enumerable.Range(0, SizeOf(type));
        return type.GetFields(Instance).SelectMany(field =>
        {
            int start = OffsetOf(field);
            return UsedBytes(field.FieldType).Select(offset => start + offset);
        });
    }

    static byte[] BytesOf(object boxed)
    {
        var bytes = new byte[SizeOf(boxed.GetType())];
        GCHandle pinned = GCHandle.Alloc(boxed, GCHandleType.Pinned);
        Marshal.Copy(pinned.AddrOfPinnedObject(), bytes, 0, bytes.Length);
        pinned.Free();
        return bytes;
    }

    public static void GameplayHasEveryStruct()
    {
        var missing = native.Select(lines => lines.Key).Where(name => name.Contains(".Gameplay."))
            .Except(Structs().Select(type => type.FullName));
        Check.Equal("", string.Join(", ", missing));
    }

    public static void SizesAndOffsetsAreTheCompilers()
    {
        Check.True(Structs().Count() > 100, "both namespaces were found");
        foreach (Type type in Structs())
        {
            Check.Equal(int.Parse(Lines(type, "size").Single()[2]), SizeOf(type), type.FullName);
            var expected = Lines(type, "field").Select(words => $"{Plain(words[2])}@{words[3]}");
            Check.Equal(string.Join(" ", expected), string.Join(" ", Fields(type)), type.FullName);
        }
    }

    public static void DefaultsAreTheNativeOnes()
    {
        foreach (Type type in Structs())
        {
            string expected = Lines(type, "default").SingleOrDefault()?[2];
            PropertyInfo property = type.GetProperty("Default");
            Check.True(expected == null || property != null, $"{type} has a Default");
            if (property == null) continue;
            byte[] actual = BytesOf(property.GetValue(null));
            // What C has no function for starts from zeros.
            expected = expected ?? new string('0', 2 * actual.Length);
            foreach (int i in UsedBytes(type)) Check.Equal(expected.Substring(2 * i, 2), actual[i].ToString("X2"), $"{type}, byte {i}:");
        }
    }
}
