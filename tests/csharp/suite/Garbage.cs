using System;
using Deadeye.Gameplay;
using UnityEngine;

[Tests]
static class Garbage
{
    static object kept;

    /// <summary>The first frames may compile code and grow arrays.</summary>
    internal static long BytesOver(int frames, Action frame)
    {
        for (int i = 0; i < 20; i++) frame();
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int i = 0; i < frames; i++) frame();
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    public static void TheMeterSeesOneSmallObject()
    {
        int frame = 0;
        Check.True(BytesOver(100, () => kept = ++frame == 50 ? new object() : kept) > 0, "it was counted");
    }

    public static void AimingMakesNone()
    {
        int asked = 0;
        var callbacks = new AimCallbacks { Path = ahead => new Vec3(100, ahead, 0), LineOfFire = shot => ++asked > 0 };
        var bank = new BankCallbacks { MayThrow = direction => true };
        var shots = new Shot[4];
        using (ProjectileWorld world = Given.World())
        {
            Check.Equal(0, BytesOver(500, () =>
            {
                AimRequest request = Given.Request();
                request.Turret = Turret.Default;
                Api.Aim(request, out Shot shot).OrThrow();
                Api.Aim(request, out shot, callbacks: callbacks).OrThrow();
                Api.AimAll(request, shots, out int count).OrThrow();
                Api.HitChance(request, shot, new Spread { HalfAngle = 0.1 }, 1, default(ReadOnlySpan<Vec2>), out double chance).OrThrow();
                world.AimClear(request, out ClearShot clear, LineOfFire.Default).OrThrow();
                world.AimBank(Given.Throw(), out BankShot thrown, callbacks: bank).OrThrow();
            }));
        }
        Check.True(asked >= 500, "the callbacks were called");
    }

    public static void AWorldMakesNone()
    {
        int rays = 0, contacts = 0, splits = 0;
        var callbacks = new WorldCallbacks
        {
            Level = batch => rays += batch.Length,
            ContactRule = (contact, usual) => { contacts++; return usual; },
            ParallelFor = (count, job) => { splits++; Given.RunInTurn(count, job); },
        };
        Transform bone = new GameObject().transform;
        bone.position = new Vector3(0, 50, 0);
        BoneTransform[] bones = { BoneTransform.Of(bone) };
        Part[] parts = { Part.Default };
        parts[0].Radius = 0.5;
        var events = new ShotEvent[Given.Crowd];
        var positions = new Vector3[Given.Crowd];
        var victims = new Victim[4];
        WorldOptions options = WorldOptions.Default;
        options.MaxParts = 4;
        ProjectileWorld.Create(options, new[] { ProjectileType.Default }, out ProjectileWorld world, callbacks: callbacks).OrThrow();
        world.AddRig(new HitRig(), parts, RigPose.Default, bones, out ColliderHandle rig).OrThrow();
        for (int i = 0; i < 2100; i++) world.Spawn(Given.Bullet(), out ProjectileHandle handle).OrThrow();
        Projectile upwards = Projectile.Default;
        upwards.Velocity = new Vec3(0, 500, 0);

        double now = 0;
        Check.Equal(0, BytesOver(300, () =>
        {
            bones[0] = BoneTransform.Of(bone);
            world.Pose(rig, RigPose.Default, bones).OrThrow();
            world.Spawn(upwards, out ProjectileHandle handle).OrThrow();
            now += 0.02;
            world.Advance(now, events, out int count).OrThrow();
            world.Positions(positions, out count).OrThrow();
            world.Hitscan(upwards, 100, events, out count).OrThrow();
            world.Cast(Given.Ray(new Vec3(), bone.position), out Contact contact).OrThrow();
            world.LineOfSight(new Vec3(), bone.position, out bool isClear, now).OrThrow();
            world.Splash(Splash.Default, victims, out count).OrThrow();
        }));
        world.Dispose();
        Check.True(rays > 0 && contacts > 0 && splits > 0, "the callbacks were called");
    }

    public static void AMatchMakesNone()
    {
        using (var match = new Match())
        {
            Check.Equal(0, BytesOver(500, () =>
            {
                match.Tick();
                match.Tracker.Present(Given.TargetId, out View view).OrThrow();
                match.Fire();
                match.SendClaims();
                match.SendNotices();
            }));
            Check.True(match.RuledHits >= 500, "shots were ruled on");
        }
    }
}
