using System;
using System.Runtime.InteropServices;

namespace Deadeye
{
    /// <summary>A bool of four bytes, which keeps the structs blittable.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct Bool
    {
        private int value;
        public static implicit operator Bool(bool from) { return new Bool { value = from ? 1 : 0 }; }
        public static implicit operator bool(Bool from) { return from.value != 0; }
        public override string ToString() { return (value != 0).ToString(); }
    }

    public partial struct Vec2
    {
        public Vec2(double x, double y) { X = x; Y = y; }
    }

    public partial struct Vec3
    {
        public Vec3(double x, double y, double z = 0) { X = x; Y = y; Z = z; }
        public override string ToString() { return "(" + X + ", " + Y + ", " + Z + ")"; }
#if UNITY_5_3_OR_NEWER
        public static implicit operator Vec3(UnityEngine.Vector3 v) { return new Vec3(v.x, v.y, v.z); }
        public static explicit operator UnityEngine.Vector3(Vec3 v) { return new UnityEngine.Vector3((float)v.X, (float)v.Y, (float)v.Z); }
#endif
    }

    public partial struct Quat
    {
        public Quat(double x, double y, double z, double w) { X = x; Y = y; Z = z; W = w; }
#if UNITY_5_3_OR_NEWER
        public static implicit operator Quat(UnityEngine.Quaternion q) { return new Quat(q.x, q.y, q.z, q.w); }
        public static explicit operator UnityEngine.Quaternion(Quat q) { return new UnityEngine.Quaternion((float)q.X, (float)q.Y, (float)q.Z, (float)q.W); }
#endif
    }

    // A callback field takes Marshal.GetFunctionPointerForDelegate of one of these. Keep the delegate alive meanwhile.
    // Under IL2CPP its method must be static, and have [MonoPInvokeCallback]. Deadeye.Gameplay takes lambdas.

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public delegate void PathCallback(double ahead, out Vec3 position, IntPtr user);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public delegate Bool LineOfFireCallback(ref Shot shot, IntPtr user);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public unsafe delegate void LevelCallback(LevelRay* rays, UIntPtr count, IntPtr user);

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    public delegate void ParallelForCallback(UIntPtr count, IntPtr job, IntPtr user);

    public static partial class Api
    {
        /// <summary>The muzzle speed of a hitscan weapon.</summary>
        public const double Instant = double.PositiveInfinity;

        /// <summary>For a ParallelForCallback to call, once for each index.</summary>
        [DllImport(Native.Library, EntryPoint = "deadeye_run_job", CallingConvention = CallingConvention.Cdecl)]
        public static extern void RunJob(IntPtr job, UIntPtr index);
    }
}
