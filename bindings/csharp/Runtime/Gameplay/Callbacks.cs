using System;
using System.Runtime.InteropServices;

namespace Deadeye.Gameplay
{
    /// <summary>
    /// A set of callbacks. They may be lambdas, under IL2CPP too. Make the set once and keep it, to make no garbage.
    /// An object that is created with a set takes a copy of it.
    /// </summary>
    public abstract class Callbacks
    {
        /// <summary>In the copy that an object keeps: what native code finds that copy by.</summary>
        internal GCHandle User;
        internal JobRunner Jobs;
        private IntPtr world;

        internal Callbacks() { }

        internal Callbacks Keep()
        {
            var copy = (Callbacks)MemberwiseClone();
            copy.User = GCHandle.Alloc(copy, GCHandleType.Weak);
            return copy;
        }

        /// <summary>The object is null if it could not be created.</summary>
        internal void GiveTo(NativeObject created)
        {
            if (created == null)
            {
                User.Free();
                return;
            }
            created.Callbacks = this;
            if (!(created is ProjectileWorld)) return;
            world = created.Pointer;
            Jobs = new JobRunner();
        }

        internal static void RefuseMixing(bool hasPointers)
        {
            if (hasPointers) throw new ArgumentException("Give function pointers or managed callbacks, not both.", "callbacks");
        }

        /// <summary>Once one of these has thrown, none is asked again until the exception has reached the caller.</summary>
        internal bool MayAsk()
        {
            if (!Failures.AnyOf(this)) return true;
            CancelTick();
            return false;
        }

        internal void Fail(Exception error)
        {
            Failures.Add(this, error);
            CancelTick();
        }

        /// <summary>A tick with a question unanswered would give the wrong events, so it is given up.</summary>
        private void CancelTick()
        {
            if (world != IntPtr.Zero) Raw.WorldCancelTick(world);
        }

        /// <summary>
        /// The answer to rays that went unanswered. A hitscan cannot be given up as a tick is, and a referee would
        /// otherwise rule that it had gone through the walls.
        /// </summary>
        internal static unsafe void Block(LevelRay* rays, int count)
        {
            for (int i = 0; i < count; i++)
            {
                Vec3 back = rays[i].From - rays[i].To;
                rays[i].Fraction = 0;
                rays[i].Normal = back / back.Length;
                rays[i].Id = Api.NoEntity;
            }
        }
    }

    /// <summary>Lets native code find a set of callbacks for one call.</summary>
    internal struct Loan : IDisposable
    {
        public GCHandle User;

        public Loan(Callbacks callbacks) { User = callbacks == null ? default(GCHandle) : GCHandle.Alloc(callbacks); }

        public void Dispose()
        {
            if (User.IsAllocated) User.Free();
        }
    }
}
