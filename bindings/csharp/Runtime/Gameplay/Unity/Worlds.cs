#if UNITY_5_3_OR_NEWER
using System;
using System.Runtime.InteropServices;
using Unity.Jobs;
using UnityEngine;

namespace Deadeye.Gameplay
{
    public sealed partial class ProjectileWorld
    {
        /// <summary>
        /// Where each live projectile is. Any change to the world may reorder them. If they do not fit, the status is
        /// <c>Full</c>, and the count is the length to try again with.
        /// </summary>
        public Status Positions(Span<Vector3> positions, out int count)
        {
            Status status = Positions(MemoryMarshal.Cast<Vector3, float>(positions), out count);
            count /= 3;
            return status;
        }

        /// <summary>Their velocities, in the order of their positions.</summary>
        public Status Velocities(Span<Vector3> velocities, out int count)
        {
            Status status = Velocities(MemoryMarshal.Cast<Vector3, float>(velocities), out count);
            count /= 3;
            return status;
        }
    }

    // So that a world's `ParallelFor` can be `(count, job) => job.Schedule(count, 1).Complete()`.
    public partial struct NativeJob : IJobParallelFor
    {
        /// <summary>The same as <see cref="Run"/>, for Unity's job system.</summary>
        public void Execute(int index) { Run(index); }
    }
}
#endif
