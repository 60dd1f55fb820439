using System;

namespace UnityEngine
{
    public static class Mathf
    {
        public const float Deg2Rad = (float)(Math.PI / 180);
        public static float PingPong(float t, float length) => length - Math.Abs(t % (2 * length) - length);
    }

    // The two vectors convert both ways by themselves, which is what could make Deadeye's conversions ambiguous.
    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
        public static implicit operator Vector2(Vector3 v) => new Vector2(v.x, v.y);
        public static implicit operator Vector3(Vector2 v) => new Vector3(v.x, v.y, 0);
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        public static Vector3 one => new Vector3(1, 1, 1);
        public static Vector3 right => new Vector3(1, 0, 0);
        public static Vector3 up => new Vector3(0, 1, 0);
        public static Vector3 forward => new Vector3(0, 0, 1);
        public float magnitude => (float)Math.Sqrt(Dot(this, this));
        public Vector3 normalized => this * (1 / magnitude);
        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator *(Vector3 a, float s) => new Vector3(a.x * s, a.y * s, a.z * s);
        public static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;
        public static Vector3 Cross(Vector3 a, Vector3 b) =>
            new Vector3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
    }

    public struct Quaternion
    {
        public float x, y, z, w;
        public Quaternion(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }
        public static Quaternion identity => new Quaternion(0, 0, 0, 1);

        /// <summary>A pitch about x, and then a yaw about y.</summary>
        public static Quaternion LookRotation(Vector3 forward)
        {
            double halfYaw = Math.Atan2(forward.x, forward.z) / 2;
            double halfPitch = -Math.Asin(forward.normalized.y) / 2;
            float sinYaw = (float)Math.Sin(halfYaw), cosYaw = (float)Math.Cos(halfYaw);
            float sinPitch = (float)Math.Sin(halfPitch), cosPitch = (float)Math.Cos(halfPitch);
            return new Quaternion(cosYaw * sinPitch, sinYaw * cosPitch, -sinYaw * sinPitch, cosYaw * cosPitch);
        }

        public static Vector3 operator *(Quaternion q, Vector3 v)
        {
            var axis = new Vector3(q.x, q.y, q.z);
            return v + Vector3.Cross(axis, Vector3.Cross(axis, v) + v * q.w) * 2;
        }
    }

    public struct Matrix4x4
    {
        private Vector3 x, y, z, origin;

        public static Matrix4x4 TRS(Vector3 position, Quaternion rotation, Vector3 scale) => new Matrix4x4
        {
            x = rotation * Vector3.right * scale.x,
            y = rotation * Vector3.up * scale.y,
            z = rotation * Vector3.forward * scale.z,
            origin = position,
        };

        public float determinant => Vector3.Dot(x, Vector3.Cross(y, z));
        public Vector3 MultiplyPoint3x4(Vector3 point) => origin + x * point.x + y * point.y + z * point.z;
    }
}
