using System;

namespace Deadeye.Gameplay
{
    /// <summary>A status that was not <c>Ok</c>, from <see cref="Statuses.OrThrow"/>.</summary>
    public sealed class DeadeyeException : Exception
    {
        /// <summary>Why the call was refused.</summary>
        public readonly Status Status;

        internal DeadeyeException(Status status) : base(status + ": " + Api.StatusDescription(status)) { Status = status; }
    }

    /// <summary>For a call that is not expected to fail.</summary>
    public static class Statuses
    {
        /// <summary>Throws a <see cref="DeadeyeException"/> that gives the cause, unless the status is <c>Ok</c>.</summary>
        public static void OrThrow(this Status status)
        {
            if (status != Status.Ok) throw new DeadeyeException(status);
        }
    }
}
