using System;

namespace Deadeye.Gameplay
{
    // This arithmetic is a convenience, and is the runtime's own. `Api.Length` and `Api.Normalized` give the same bits
    // everywhere. A vector widens by itself, and needs a cast where it loses precision or its z.

    public partial struct Vec2
    {
        /// <summary>From its coordinates.</summary>
        public Vec2(double x, double y) { X = x; Y = y; }
        /// <summary>With a z of 0.</summary>
        public static implicit operator Vec3(Vec2 v) { return new Vec3(v.X, v.Y); }
        /// <summary>Without its z.</summary>
        public static explicit operator Vec2(Vec3 v) { return new Vec2(v.X, v.Y); }
        /// <inheritdoc/>
        public override string ToString() { return FormattableString.Invariant($"({X}, {Y})"); }
    }

    public partial struct Vec3 : IEquatable<Vec3>
    {
        /// <summary>From its coordinates. Leave z out in 2D.</summary>
        public Vec3(double x, double y, double z = 0) { X = x; Y = y; Z = z; }

        /// <summary>The sum.</summary>
        public static Vec3 operator +(Vec3 a, Vec3 b) { return new Vec3(a.X + b.X, a.Y + b.Y, a.Z + b.Z); }
        /// <summary>The difference.</summary>
        public static Vec3 operator -(Vec3 a, Vec3 b) { return new Vec3(a.X - b.X, a.Y - b.Y, a.Z - b.Z); }
        /// <summary>The opposite.</summary>
        public static Vec3 operator -(Vec3 a) { return new Vec3(-a.X, -a.Y, -a.Z); }
        /// <summary>Scaled.</summary>
        public static Vec3 operator *(Vec3 a, double s) { return new Vec3(a.X * s, a.Y * s, a.Z * s); }
        /// <summary>Scaled.</summary>
        public static Vec3 operator *(double s, Vec3 a) { return a * s; }
        /// <summary>Divided.</summary>
        public static Vec3 operator /(Vec3 a, double s) { return new Vec3(a.X / s, a.Y / s, a.Z / s); }
        /// <summary>Whether every coordinate is the same.</summary>
        public static bool operator ==(Vec3 a, Vec3 b) { return a.X == b.X && a.Y == b.Y && a.Z == b.Z; }
        /// <summary>Whether any coordinate differs.</summary>
        public static bool operator !=(Vec3 a, Vec3 b) { return !(a == b); }

        /// <summary>The dot product.</summary>
        public static double Dot(Vec3 a, Vec3 b) { return a.X * b.X + a.Y * b.Y + a.Z * b.Z; }
        /// <summary>The cross product.</summary>
        public static Vec3 Cross(Vec3 a, Vec3 b) { return new Vec3(a.Y * b.Z - a.Z * b.Y, a.Z * b.X - a.X * b.Z, a.X * b.Y - a.Y * b.X); }
        /// <summary>Its length.</summary>
        public double Length { get { return Math.Sqrt(Dot(this, this)); } }

        /// <inheritdoc/>
        public bool Equals(Vec3 other) { return X.Equals(other.X) && Y.Equals(other.Y) && Z.Equals(other.Z); }
        /// <inheritdoc/>
        public override bool Equals(object other) { return other is Vec3 && Equals((Vec3)other); }
        /// <inheritdoc/>
        public override int GetHashCode() { return (X.GetHashCode() * 31 + Y.GetHashCode()) * 31 + Z.GetHashCode(); }
        /// <inheritdoc/>
        public override string ToString() { return FormattableString.Invariant($"({X}, {Y}, {Z})"); }
    }

    public partial struct Quat
    {
        /// <summary>From its parts.</summary>
        public Quat(double x, double y, double z, double w) { X = x; Y = y; Z = z; W = w; }
        /// <summary>No rotation.</summary>
        public static Quat Identity { get { return new Quat(0, 0, 0, 1); } }
        /// <inheritdoc/>
        public override string ToString() { return FormattableString.Invariant($"({X}, {Y}, {Z}, {W})"); }
    }
}
