using System;
using System.Runtime.InteropServices;
#if UNITY_5_3_OR_NEWER
using UnityEngine;
#endif

namespace Deadeye.Gameplay
{
    /// <summary>A bool of four bytes, which keeps the structs blittable. It converts both ways by itself.</summary>
    [Serializable, StructLayout(LayoutKind.Sequential)]
    public struct Bool
    {
        [SerializeField] private int value;

        /// <summary>From a plain bool.</summary>
        public static implicit operator Bool(bool from) { return new Bool { value = from ? 1 : 0 }; }
        /// <summary>To a plain bool.</summary>
        public static implicit operator bool(Bool from) { return from.value != 0; }
        /// <inheritdoc/>
        public override string ToString() { return (value != 0).ToString(); }
    }
}
