using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Deadeye.Gameplay
{
    /// <summary>
    /// A set of callbacks. They may be lambdas, under IL2CPP too. Make the set once and keep it, to make no garbage.
    /// </summary>
    public abstract class Callbacks
    {
        /// <summary>In the copy that an object keeps: what native code finds that copy by.</summary>
        internal GCHandle User;
        private IntPtr world;
        private List<Exception> failuresOfJobs;

        internal Callbacks() { }

        internal Callbacks Keep()
        {
            var copy = (Callbacks)MemberwiseClone();
            copy.User = GCHandle.Alloc(copy, GCHandleType.Weak);
            copy.failuresOfJobs = new List<Exception>();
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
            if (created is ProjectileWorld) world = created.Pointer;
        }

        internal static void RefuseMixing(bool hasPointers)
        {
            if (hasPointers) throw new ArgumentException("Give function pointers or managed callbacks, not both.", "callbacks");
        }

        /// <summary>A tick whose question went unanswered would let shots through walls, so it is given up.</summary>
        internal void Fail(Exception error)
        {
            Failures.Add(error);
            if (world != IntPtr.Zero) Raw.WorldCancelTick(world);
        }

        internal void KeepFailuresOfJob(List<Exception> errors)
        {
            lock (failuresOfJobs) failuresOfJobs.AddRange(errors);
        }

        internal void TakeFailuresOfJobs()
        {
            foreach (Exception error in failuresOfJobs) Failures.Add(error);
            failuresOfJobs.Clear();
        }
    }

    /// <summary>The work of a tick, in pieces that any threads may run.</summary>
    public struct NativeJob
    {
        private readonly IntPtr job;
        private readonly Callbacks owner;

        internal NativeJob(IntPtr job, Callbacks owner)
        {
            this.job = job;
            this.owner = owner;
        }

        /// <summary>Runs one piece. Run each index once, before the callback that was given this returns.</summary>
        public void Run(int index)
        {
            Raw.RunJob(job, (UIntPtr)index);
            if (Failures.Any) owner.KeepFailuresOfJob(Failures.Take());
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

    /// <summary>An exception must not unwind through native code, so it waits here until the call has returned.</summary>
    internal static class Failures
    {
        [ThreadStatic] private static List<Exception> waiting;

        public static bool Any { get { return waiting != null; } }

        public static void Add(Exception error)
        {
            if (waiting == null) waiting = new List<Exception>();
            waiting.Add(error);
        }

        public static List<Exception> Take()
        {
            List<Exception> taken = waiting;
            waiting = null;
            return taken;
        }

        /// <summary>Before any that have come since they were taken.</summary>
        public static void PutBack(List<Exception> earlier)
        {
            if (earlier == null) return;
            if (waiting != null) earlier.AddRange(waiting);
            waiting = earlier;
        }

        public static void Rethrow()
        {
            if (waiting == null) return;
            List<Exception> errors = Take();
            if (errors.Count == 1) ExceptionDispatchInfo.Capture(errors[0]).Throw();
            throw new AggregateException(errors);
        }
    }
}
