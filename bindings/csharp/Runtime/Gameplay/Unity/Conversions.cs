// Unity's vectors widen by themselves. Going back loses precision, so it takes a cast. No axis is swapped or mirrored.
#if UNITY_5_3_OR_NEWER
using UnityEngine;

namespace Deadeye.Gameplay
{
    public partial struct Vec2
    {
        /// <summary>From Unity's.</summary>
        public static implicit operator Vec2(Vector2 v) { return new Vec2(v.x, v.y); }
        /// <summary>To Unity's, rounded to floats.</summary>
        public static explicit operator Vector2(Vec2 v) { return new Vector2((float)v.X, (float)v.Y); }
    }

    public partial struct Vec3
    {
        /// <summary>From Unity's.</summary>
        public static implicit operator Vec3(Vector3 v) { return new Vec3(v.x, v.y, v.z); }
        /// <summary>From Unity's, with a z of 0.</summary>
        public static implicit operator Vec3(Vector2 v) { return new Vec3(v.x, v.y); }
        /// <summary>To Unity's, rounded to floats.</summary>
        public static explicit operator Vector3(Vec3 v) { return new Vector3((float)v.X, (float)v.Y, (float)v.Z); }
        /// <summary>To Unity's, rounded to floats and without its z.</summary>
        public static explicit operator Vector2(Vec3 v) { return new Vector2((float)v.X, (float)v.Y); }
    }

    public partial struct Quat
    {
        /// <summary>From Unity's. It turns a vector to the same place.</summary>
        public static implicit operator Quat(Quaternion q) { return new Quat(q.x, q.y, q.z, q.w); }
        /// <summary>To Unity's, rounded to floats.</summary>
        public static explicit operator Quaternion(Quat q) { return new Quaternion((float)q.X, (float)q.Y, (float)q.Z, (float)q.W); }
    }
}
#endif
