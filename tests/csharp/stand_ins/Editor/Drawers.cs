using System;
using System.Reflection;
using UnityEngine;

namespace UnityEditor
{
    public sealed class CustomPropertyDrawer : Attribute
    {
        public CustomPropertyDrawer(Type type) { }
    }

    public abstract class PropertyDrawer
    {
        public virtual void OnGUI(Rect position, SerializedProperty property, GUIContent label) { }
    }

    /// <summary>A boxed struct, or one of its fields.</summary>
    public sealed class SerializedProperty
    {
        private readonly object boxed;
        private FieldInfo field;

        /// <summary>For tests. Unity has no such constructor.</summary>
        public SerializedProperty(object boxed) { this.boxed = boxed; }

        public int intValue { get { return (int)field.GetValue(boxed); } set { field.SetValue(boxed, value); } }

        public SerializedProperty FindPropertyRelative(string name)
        {
            FieldInfo found = boxed.GetType().GetField(name, BindingFlags.Instance | BindingFlags.NonPublic);
            return found != null && found.IsDefined(typeof(SerializeField)) ? new SerializedProperty(boxed) { field = found } : null;
        }
    }

    public static class EditorGUI
    {
        /// <summary>For tests: whether the user clicks the toggle, and what it showed.</summary>
        public static bool IsClicked, WasShownOn;

        public static GUIContent BeginProperty(Rect position, GUIContent label, SerializedProperty property) => label;
        public static void EndProperty() { }
        public static void BeginChangeCheck() { }
        public static bool EndChangeCheck() => IsClicked;

        public static bool Toggle(Rect position, GUIContent label, bool value)
        {
            WasShownOn = value;
            return value != IsClicked;
        }
    }
}
