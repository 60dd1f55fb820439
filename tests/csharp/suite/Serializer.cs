using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;

/// <summary>Stands in for Unity's serialiser, by the rules in its manual. Like it, this skips in silence what breaks them.</summary>
static class Serializer
{
    const int DeepestNesting = 10;

    static IEnumerable<FieldInfo> FieldsOf(Type type) =>
        type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)
        .Where(field => field.IsPublic || field.IsDefined(typeof(SerializeField)))
        .Where(field => !field.IsInitOnly && !field.Attributes.HasFlag((FieldAttributes)0x80)) // [NonSerialized]
        .Where(field => IsLeaf(field.FieldType) || IsCustomStruct(field.FieldType));

    static bool IsLeaf(Type type)
    {
        if (type.IsArray) return IsLeaf(type.GetElementType());
        if (type == typeof(IntPtr) || type == typeof(UIntPtr)) return false;
        return type.IsPrimitive || type.IsEnum || type == typeof(Vector3) || typeof(UnityEngine.Object).IsAssignableFrom(type);
    }

    static bool IsCustomStruct(Type type) =>
        type.IsValueType && type.Assembly != typeof(int).Assembly && type.Attributes.HasFlag((TypeAttributes)0x2000); // [Serializable]

    /// <summary>Each value by its path, such as "gun.Spread.HalfAngle".</summary>
    public static Dictionary<string, object> Save(object holder)
    {
        var saved = new Dictionary<string, object>();
        Visit(holder, "", (path, value) => saved[path] = value);
        return saved;
    }

    /// <summary>Overwrites what was saved, in an object or a boxed struct. Each path must name a value.</summary>
    public static void Load(object holder, Dictionary<string, object> saved)
    {
        Check.Equal("", string.Join(", ", saved.Keys.Except(Save(holder).Keys)), "not serialised:");
        Visit(holder, "", (path, value) => saved.ContainsKey(path) ? saved[path] : value);
    }

    static void Visit(object holder, string prefix, Func<string, object, object> replace)
    {
        if (prefix.Count(letter => letter == '.') >= DeepestNesting) return;
        foreach (FieldInfo field in FieldsOf(holder.GetType()))
        {
            object value = field.GetValue(holder);
            if (IsLeaf(field.FieldType)) value = replace(prefix + field.Name, value);
            else Visit(value, prefix + field.Name + ".", replace);
            field.SetValue(holder, value);
        }
    }
}
