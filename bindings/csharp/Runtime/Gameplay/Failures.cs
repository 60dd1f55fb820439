using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;

namespace Deadeye.Gameplay
{
    /// <summary>An exception must not unwind through native code, so it waits here until the call has returned.</summary>
    internal static class Failures
    {
        public struct Failure
        {
            /// <summary>Whose question went unanswered. Null if the callback was only being told of something.</summary>
            public Callbacks Asked;
            public Exception Error;
        }

        [ThreadStatic] private static List<Failure> waiting;

        public static bool AnyOf(Callbacks asked)
        {
            if (waiting == null) return false;
            foreach (Failure failure in waiting)
            {
                if (failure.Asked == asked) return true;
            }
            return false;
        }

        public static void Add(Callbacks asked, Exception error)
        {
            if (waiting == null) waiting = new List<Failure>();
            waiting.Add(new Failure { Asked = asked, Error = error });
        }

        /// <summary>Null if there are none.</summary>
        public static List<Failure> Take()
        {
            List<Failure> taken = waiting;
            waiting = null;
            return taken;
        }

        /// <summary>Before any that have come since they were taken.</summary>
        public static void PutBack(List<Failure> earlier)
        {
            if (earlier == null) return;
            if (waiting != null) earlier.AddRange(waiting);
            waiting = earlier;
        }

        public static void Rethrow() { Throw(Take()); }

        /// <summary>One is thrown as it is, with its stack trace, and several together.</summary>
        public static void Throw(List<Failure> failures)
        {
            if (failures == null) return;
            if (failures.Count == 1) ExceptionDispatchInfo.Capture(failures[0].Error).Throw();
            throw new AggregateException(failures.ConvertAll(failure => failure.Error));
        }
    }

    // A callback may throw when it is too late to give the tick up. That tick's events must still reach the caller, so
    // the exception waits for the next `Advance`. An `Advance` that throws has therefore never moved the world.
    public sealed partial class ProjectileWorld
    {
        private List<Failures.Failure> postponed;

        private void PostponeFailures() { postponed = Failures.Take(); }

        private void ThrowPostponed()
        {
            List<Failures.Failure> failures = postponed;
            postponed = null;
            Failures.Throw(failures);
        }
    }
}
