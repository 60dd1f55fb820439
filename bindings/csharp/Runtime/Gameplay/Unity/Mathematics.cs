// Conversions for the Mathematics package. The assembly definition sets this symbol when the project has it.
#if DEADEYE_MATHEMATICS
using Unity.Mathematics;

namespace Deadeye.Gameplay
{
    public partial struct Vec2
    {
        /// <summary>From Unity's.</summary>
        public static implicit operator Vec2(float2 v) { return new Vec2(v.x, v.y); }
        /// <summary>From Unity's.</summary>
        public static implicit operator Vec2(double2 v) { return new Vec2(v.x, v.y); }
        /// <summary>To Unity's, rounded to floats.</summary>
        public static explicit operator float2(Vec2 v) { return new float2((float)v.X, (float)v.Y); }
        /// <summary>To Unity's. It loses nothing, but were it implicit too, a sum of the two types would be ambiguous.</summary>
        public static explicit operator double2(Vec2 v) { return new double2(v.X, v.Y); }
    }

    public partial struct Vec3
    {
        /// <summary>From Unity's.</summary>
        public static implicit operator Vec3(float3 v) { return new Vec3(v.x, v.y, v.z); }
        /// <summary>From Unity's.</summary>
        public static implicit operator Vec3(double3 v) { return new Vec3(v.x, v.y, v.z); }
        /// <summary>From Unity's, with a z of 0.</summary>
        public static implicit operator Vec3(float2 v) { return new Vec3(v.x, v.y); }
        /// <summary>To Unity's, rounded to floats.</summary>
        public static explicit operator float3(Vec3 v) { return new float3((float)v.X, (float)v.Y, (float)v.Z); }
        /// <summary>To Unity's. It loses nothing, but were it implicit too, a sum of the two types would be ambiguous.</summary>
        public static explicit operator double3(Vec3 v) { return new double3(v.X, v.Y, v.Z); }
        /// <summary>To Unity's, rounded to floats and without its z.</summary>
        public static explicit operator float2(Vec3 v) { return new float2((float)v.X, (float)v.Y); }
    }

    public partial struct Quat
    {
        /// <summary>From Unity's.</summary>
        public static implicit operator Quat(quaternion q) { return new Quat(q.value.x, q.value.y, q.value.z, q.value.w); }
        /// <summary>To Unity's, rounded to floats.</summary>
        public static explicit operator quaternion(Quat q) { return new quaternion((float)q.X, (float)q.Y, (float)q.Z, (float)q.W); }
    }
}
#endif
