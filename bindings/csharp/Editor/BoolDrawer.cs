using UnityEditor;
using UnityEngine;

namespace Deadeye.Gameplay
{
    /// <summary>Shows a <see cref="Bool"/> as a toggle, in place of a fold-out that holds a number.</summary>
    [CustomPropertyDrawer(typeof(Bool))]
    internal sealed class BoolDrawer : PropertyDrawer
    {
        public override void OnGUI(Rect position, SerializedProperty property, GUIContent label)
        {
            SerializedProperty number = property.FindPropertyRelative("value");
            label = EditorGUI.BeginProperty(position, label, property);
            EditorGUI.BeginChangeCheck();
            bool isOn = EditorGUI.Toggle(position, label, number.intValue != 0);
            // Writing it unchanged would give every selected object the first one's value.
            if (EditorGUI.EndChangeCheck()) number.intValue = isOn ? 1 : 0;
            EditorGUI.EndProperty();
        }
    }
}
