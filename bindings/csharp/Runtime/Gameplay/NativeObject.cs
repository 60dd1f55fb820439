using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Deadeye.Gameplay
{
    /// <summary>Something that owns native memory. Dispose of it, or the garbage collector will.</summary>
    public abstract class NativeObject : SafeHandle
    {
        /// <summary>Native code holds these weakly, since they may refer to this object.</summary>
        internal Callbacks Callbacks;
        // `IsClosed` stays false until the calls that are under way have ended.
        private bool isDisposed;

        internal NativeObject(IntPtr pointer) : base(IntPtr.Zero, true) { SetHandle(pointer); }

        /// <summary>For the functions of <see cref="Raw"/>. It is good until this object is disposed of or collected.</summary>
        public IntPtr Pointer
        {
            get
            {
                if (isDisposed) throw new ObjectDisposedException(GetType().Name);
                return handle;
            }
        }

        /// <inheritdoc/>
        public override bool IsInvalid { get { return handle == IntPtr.Zero; } }

        /// <inheritdoc/>
        protected override void Dispose(bool disposing)
        {
            isDisposed = true;
            base.Dispose(disposing);
        }

        /// <inheritdoc/>
        protected override bool ReleaseHandle()
        {
            Destroy();
            if (Callbacks != null) Callbacks.User.Free();
            return true;
        }

        internal abstract void Destroy();
    }

    /// <summary>Keeps an object alive for one call, even if a callback or another thread disposes of it.</summary>
    internal struct Lease : IDisposable
    {
        public IntPtr Pointer;
        private NativeObject held;

        public static Lease Of(NativeObject given, string name)
        {
            if (given == null) throw new ArgumentNullException(name);
            var lease = new Lease { Pointer = given.Pointer, held = given };
            bool isHeld = false;
            given.DangerousAddRef(ref isHeld);
            return lease;
        }

        public static Lease IfAny(NativeObject given, string name) { return given == null ? default(Lease) : Of(given, name); }

        public void Dispose()
        {
            if (held != null) held.DangerousRelease();
        }
    }

    /// <summary>The same for an array of objects, which may be null.</summary>
    internal sealed class Leases : IDisposable
    {
        public readonly IntPtr[] Pointers;
        private readonly Lease[] leases;

        public Leases(NativeObject[] given, string name)
        {
            leases = new Lease[given == null ? 0 : given.Length];
            try
            {
                for (int i = 0; i < leases.Length; i++) leases[i] = Lease.Of(given[i], name + "[" + i + "]");
            }
            catch
            {
                Dispose();
                throw;
            }
            Pointers = Array.ConvertAll(leases, lease => lease.Pointer);
        }

        public void Dispose()
        {
            foreach (Lease lease in leases) lease.Dispose();
        }
    }

    internal static class Text
    {
        public static byte[] Terminated(string text, string name)
        {
            if (text == null) throw new ArgumentNullException(name);
            return Encoding.UTF8.GetBytes(text + "\0");
        }
    }
}
