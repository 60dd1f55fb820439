using System;
using System.Linq;
using System.Reflection;
using Deadeye.Gameplay;
using UnityEditor;
using UnityEngine;

[Tests]
static class Settings
{
    /// <summary>Gives a new number to every field that holds data, whether it is serialised or not.</summary>
    static object Filled(Type type, ref int next)
    {
        if (type.IsEnum) return Enum.ToObject(type, ++next);
        if (type == typeof(IntPtr)) return IntPtr.Zero;
        if (type.IsPrimitive) return Convert.ChangeType(++next, type);
        object value = Activator.CreateInstance(type);
        foreach (FieldInfo field in type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic))
        {
            if (field.Name != "reserved" && !field.Name.StartsWith("unused")) field.SetValue(value, Filled(field.FieldType, ref next));
        }
        return value;
    }

    static object RoundTrip(object value)
    {
        object loaded = Activator.CreateInstance(value.GetType());
        Serializer.Load(loaded, Serializer.Save(value));
        return loaded;
    }

    public static void EveryStructSurvivesBeingSaved()
    {
        var types = typeof(Api).Assembly.GetExportedTypes()
            .Where(type => type.Namespace == "Deadeye.Gameplay")
            .Where(type => type.IsValueType && !type.IsEnum && !type.IsNested && type != typeof(NativeJob));
        Check.True(types.Count() > 80, "the structs were found");
        foreach (Type type in types)
        {
            Check.True(type.Attributes.HasFlag((TypeAttributes)0x2000), $"{type} is [Serializable]");
            int next = 0;
            object value = Filled(type, ref next);
            Check.Equal(next, Serializer.Save(value).Count, $"values saved of {type}:");
            Check.Equal(string.Join(" ", Serializer.Save(value)), string.Join(" ", Serializer.Save(RoundTrip(value))));
        }
    }

    public static void OptionalFieldsAndListsComeBack()
    {
        Turret turret = Turret.Default;
        turret.YawRate = 2;
        turret = (Turret)RoundTrip(turret);
        Check.Equal(2.0, turret.YawRate);
        Check.Equal(null, turret.PitchRate);
        Check.Equal(double.PositiveInfinity, turret.TurnRate);

        ProjectileType type = ProjectileType.Default;
        type.SpeedCurve.Add(new SpeedKey { Time = 1, Factor = 0.5 });
        type = (ProjectileType)RoundTrip(type);
        Check.Equal(1, type.SpeedCurve.Count);
        Check.Equal(0.5, type.SpeedCurve[0].Factor);
        Check.True(type.HitsFromInside, "a Bool is kept");
    }

    public static void PointersAreNotSaved()
    {
        WorldOptions options = WorldOptions.Default;
        options.LevelPointer = (IntPtr)1;
        Check.Equal(IntPtr.Zero, ((WorldOptions)RoundTrip(options)).LevelPointer);
    }

    public static void ABoolIsDrawnAsAToggle()
    {
        Type type = Assembly.Load("Deadeye.Editor").GetTypes().Single(one => one.IsSubclassOf(typeof(PropertyDrawer)));
        var mark = type.CustomAttributes.Single(one => one.AttributeType == typeof(CustomPropertyDrawer));
        Check.Equal<object>(typeof(Bool), mark.ConstructorArguments[0].Value);
        var drawer = (PropertyDrawer)Activator.CreateInstance(type);
        object boxed = (Bool)true;
        foreach (bool isClicked in new[] { false, true, false, true })
        {
            bool before = (Bool)boxed;
            EditorGUI.IsClicked = isClicked;
            drawer.OnGUI(new Rect(), new SerializedProperty(boxed), new GUIContent());
            Check.Equal(before, EditorGUI.WasShownOn);
            Check.Equal<bool>(before != isClicked, (Bool)boxed);
        }
    }
}
