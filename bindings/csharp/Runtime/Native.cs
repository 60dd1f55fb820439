using System;

namespace Deadeye
{
    internal static class Native
    {
        // These players link the library statically. The editor loads its own, whatever it is building for.
#if (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL) && !UNITY_EDITOR
        public const string Library = "__Internal";
#else
        public const string Library = "deadeye";
#endif
        public static UIntPtr Length(Array array) { return (UIntPtr)(uint)(array == null ? 0 : array.Length); }
    }
}
