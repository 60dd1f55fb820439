#if UNITY_5_3_OR_NEWER
using System;
using UnityEngine;

namespace Deadeye.Gameplay
{
    public partial struct BoneTransform
    {
        /// <summary>Its position and rotation in the world, for a rig with the default root. Scale is left out.</summary>
        public static BoneTransform Of(Transform transform)
        {
            if (transform == null) throw new ArgumentNullException(nameof(transform));
            return new BoneTransform { Position = transform.position, Rotation = transform.rotation };
        }
    }

    public partial struct Facing
    {
        /// <summary>
        /// Along the z axis of a rotation. It sets <c>Right</c> too, without which a pattern of pellets or of recoil
        /// would be mirrored in Unity's left-handed axes.
        /// </summary>
        public static Facing Of(Quaternion rotation)
        {
            return new Facing { Forward = rotation * Vector3.forward, Up = rotation * Vector3.up, Right = rotation * Vector3.right };
        }
    }

    public partial struct Muzzle
    {
        /// <summary>At a transform, and pointing along its <c>forward</c>.</summary>
        public static Muzzle Of(Transform transform, Vec3 velocity = default(Vec3))
        {
            if (transform == null) throw new ArgumentNullException(nameof(transform));
            return new Muzzle { Position = transform.position, Velocity = velocity, Facing = Facing.Of(transform.rotation) };
        }
    }
}
#endif
