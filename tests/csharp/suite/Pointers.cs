using System;
using System.Runtime.InteropServices;
using Deadeye.Gameplay;

/// <summary>`Raw`, used as code under Burst would use it.</summary>
[Tests]
static unsafe class Pointers
{
    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate void PathFunction(double ahead, Vec3* position, IntPtr user);

    static void StandStill(double ahead, Vec3* position, IntPtr user) { *position = *(Vec3*)user; }

    public static void AimsThroughAFunctionPointer()
    {
        PathFunction path = StandStill;
        var place = new Vec3(0, 150, 0);
        AimRequest request = Given.Request();
        request.PathPointer = Marshal.GetFunctionPointerForDelegate(path);
        request.UserPointer = (IntPtr)(&place);
        Shot shot;
        Raw.Aim(&request, IntPtr.Zero, &shot).OrThrow();
        GC.KeepAlive(path);
        Check.Near(3, shot.Time);
    }

    public static void SharesAWorldWithManagedCode()
    {
        using (ProjectileWorld world = Given.World())
        {
            Projectile bullet = Given.Bullet();
            ProjectileHandle handle;
            Raw.WorldSpawn(world.Pointer, &bullet, &handle).OrThrow();
            ShotEvent* events = stackalloc ShotEvent[2];
            UIntPtr count;
            Raw.WorldAdvance(world.Pointer, 1, events, (UIntPtr)2, &count).OrThrow();
            Check.Equal(1, (int)count);
            Check.Equal(handle, events[0].Projectile);
            Check.Near(0.9, events[0].Time);
        }
    }

    public static void NullIsAStatus()
    {
        AimRequest request = Given.Request();
        Shot shot;
        UIntPtr count;
        Check.Equal(Status.NullPointer, Raw.Aim(null, IntPtr.Zero, &shot));
        Check.Equal(Status.NullPointer, Raw.Aim(&request, IntPtr.Zero, null));
        Check.Equal(Status.NullPointer, Raw.WorldAdvance(IntPtr.Zero, 1, null, UIntPtr.Zero, &count));
        using (ProjectileWorld world = Given.World())
            Check.Equal(Status.NullPointer, Raw.WorldAdvance(world.Pointer, 1, null, (UIntPtr)4, &count));
        Raw.WorldDestroy(IntPtr.Zero);
    }

    public static void AManagedCallbackThatThrowsCancelsEachTickUntilItIsReported()
    {
        using (ProjectileWorld world = Given.World(new WorldCallbacks { Level = rays => { throw new Planted(); } }, 1))
        {
            ShotEvent* events = stackalloc ShotEvent[2];
            UIntPtr count;
            Check.Equal(Status.Cancelled, Raw.WorldAdvance(world.Pointer, 1, events, (UIntPtr)2, &count));
            Check.Equal(Status.Cancelled, Raw.WorldAdvance(world.Pointer, 1, events, (UIntPtr)2, &count));
            Check.Throws<Planted>(() => world.ProjectileCount(out uint size));
        }
    }
}
