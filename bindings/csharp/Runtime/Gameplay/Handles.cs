using System;

namespace Deadeye.Gameplay
{
    // Handles compare without boxing, so that they serve as a dictionary's keys.

    public partial struct ColliderHandle : IEquatable<ColliderHandle>
    {
        /// <summary>False for a default one, which names nothing.</summary>
        public bool IsSet { get { return Generation != 0; } }
        /// <inheritdoc/>
        public bool Equals(ColliderHandle other) { return Index == other.Index && Generation == other.Generation; }
        /// <inheritdoc/>
        public override bool Equals(object other) { return other is ColliderHandle && Equals((ColliderHandle)other); }
        /// <inheritdoc/>
        public override int GetHashCode() { return (int)(Index ^ (Generation << 16)); }
        /// <summary>Whether they name the same thing.</summary>
        public static bool operator ==(ColliderHandle a, ColliderHandle b) { return a.Equals(b); }
        /// <summary>Whether they name different things.</summary>
        public static bool operator !=(ColliderHandle a, ColliderHandle b) { return !a.Equals(b); }
    }

    public partial struct ProjectileHandle : IEquatable<ProjectileHandle>
    {
        /// <summary>False for a default one, which names nothing.</summary>
        public bool IsSet { get { return Generation != 0; } }
        /// <inheritdoc/>
        public bool Equals(ProjectileHandle other) { return Index == other.Index && Generation == other.Generation; }
        /// <inheritdoc/>
        public override bool Equals(object other) { return other is ProjectileHandle && Equals((ProjectileHandle)other); }
        /// <inheritdoc/>
        public override int GetHashCode() { return (int)(Index ^ (Generation << 16)); }
        /// <summary>Whether they name the same projectile.</summary>
        public static bool operator ==(ProjectileHandle a, ProjectileHandle b) { return a.Equals(b); }
        /// <summary>Whether they name different projectiles.</summary>
        public static bool operator !=(ProjectileHandle a, ProjectileHandle b) { return !a.Equals(b); }
    }
}
