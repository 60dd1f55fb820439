using System;
using System.Collections.Generic;
using System.Threading;

namespace Deadeye.Gameplay
{
    /// <summary>The work of a tick, in pieces that any threads may run. It holds no reference, so a job may hold it.</summary>
    public partial struct NativeJob
    {
        internal long Ticket;

        /// <summary>
        /// Runs one piece. Run each index once, before the callback that was given this returns. What the world's other
        /// callbacks throw meanwhile is thrown by <c>Advance</c>, and not here.
        /// </summary>
        public void Run(int index) { JobRunner.Run(Ticket, index); }
    }

    /// <summary>
    /// Sees that each piece runs exactly once, and only while native code waits for it, whatever the host's job system
    /// does. A piece that was skipped or repeated would corrupt the world, and a late one would use a dead stack frame.
    /// </summary>
    internal sealed class JobRunner
    {
        /// <summary>Those whose pieces may be taken now, by ticket. Locking it guards the fields of every runner.</summary>
        private static readonly Dictionary<long, JobRunner> open = new Dictionary<long, JobRunner>();
        private static long lastTicket;

        private IntPtr job;
        private int count;
        private bool[] isTaken = new bool[0];
        private int running;
        private List<Failures.Failure> firstFailure;

        public void Share(ParallelForCallback parallelFor, int pieces, IntPtr nativeJob)
        {
            long ticket = Open(pieces, nativeJob);
            int leftOut;
            List<Failures.Failure> failure;
            try
            {
                parallelFor(pieces, new NativeJob { Ticket = ticket });
            }
            finally
            {
                leftOut = Close(ticket);
                failure = firstFailure;
                firstFailure = null;
            }
            Failures.Throw(failure);
            if (leftOut > 0) throw new InvalidOperationException($"ParallelFor returned before running {leftOut} of {pieces} pieces.");
        }

        public static void Run(long ticket, int index)
        {
            JobRunner runner;
            lock (open)
            {
                if (!open.TryGetValue(ticket, out runner)) throw new InvalidOperationException("This job's ParallelFor has returned.");
                if (index < 0 || index >= runner.count) throw new ArgumentOutOfRangeException(nameof(index));
                if (runner.isTaken[index]) throw new InvalidOperationException($"Piece {index} of this NativeJob has been run already.");
                runner.isTaken[index] = true;
                runner.running++;
            }
            runner.RunPiece(index);
            lock (open)
            {
                runner.running--;
                Monitor.PulseAll(open);
            }
        }

        private long Open(int pieces, IntPtr nativeJob)
        {
            lock (open)
            {
                job = nativeJob;
                count = pieces;
                if (isTaken.Length < pieces) isTaken = new bool[2 * pieces];
                Array.Clear(isTaken, 0, pieces);
                lastTicket++;
                open.Add(lastTicket, this);
                return lastTicket;
            }
        }

        /// <summary>Waits for the pieces that are under way, runs those that nobody took, and says how many those were.</summary>
        private int Close(long ticket)
        {
            lock (open)
            {
                open.Remove(ticket);
                while (running > 0) Monitor.Wait(open);
            }
            int leftOut = 0;
            for (int index = 0; index < count; index++)
            {
                if (isTaken[index]) continue;
                RunPiece(index);
                leftOut++;
            }
            return leftOut;
        }

        private void RunPiece(int index)
        {
            List<Failures.Failure> earlier = Failures.Take();
            Raw.RunJob(job, (UIntPtr)index);
            Interlocked.CompareExchange(ref firstFailure, Failures.Take(), null);
            Failures.PutBack(earlier);
        }
    }
}
