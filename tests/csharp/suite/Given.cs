using System;
using Deadeye.Gameplay;

/// <summary>What many tests start from.</summary>
static class Given
{
    public const uint TargetId = 2;

    /// <summary>Enough projectiles for a tick to be split into five pieces.</summary>
    public const int Crowd = 5000;

    /// <summary>It has a target whose near side is at x = 9.</summary>
    public static ProjectileWorld World(WorldCallbacks callbacks = null, int projectiles = 0)
    {
        WorldOptions options = WorldOptions.Default;
        options.MaxProjectiles = Crowd;
        ProjectileWorld.Create(options, new[] { ProjectileType.Default }, out ProjectileWorld world, callbacks: callbacks).OrThrow();
        HitCollider target = HitCollider.Default;
        target.Position = new Vec3(10, 0, 0);
        target.Radius = 1;
        target.Id = TargetId;
        world.AddCollider(target, out ColliderHandle handle).OrThrow();
        for (int i = 0; i < projectiles; i++) world.Spawn(Bullet(), out ProjectileHandle spawned).OrThrow();
        return world;
    }

    /// <summary>It meets that target after 0.9 s.</summary>
    public static Projectile Bullet()
    {
        Projectile bullet = Projectile.Default;
        bullet.Velocity = new Vec3(10, 0, 0);
        return bullet;
    }

    public static HitScene Scene(bool isFlat = false)
    {
        SceneOptions options = SceneOptions.Default;
        options.Flat = isFlat;
        HitScene.Create(options, out HitScene scene).OrThrow();
        return scene;
    }

    public static Cast Ray(Vec3 from, Vec3 to)
    {
        Cast cast = Cast.Default;
        cast.From = from;
        cast.To = to;
        return cast;
    }

    /// <summary>Its answer is a flight of 2 s.</summary>
    public static AimRequest Request()
    {
        AimRequest request = AimRequest.Default;
        request.Target.Position = new Vec3(100, 0, 0);
        request.Speed = 50;
        return request;
    }

    public static BankRequest Throw()
    {
        BankRequest request = BankRequest.Default;
        request.Target.Position = new Vec3(0, 5, 0);
        request.Speed = 10;
        request.Within = 0.5;
        return request;
    }

    public static void RunInTurn(int count, NativeJob job)
    {
        for (int i = 0; i < count; i++) job.Run(i);
    }

    public static ulong HashOf(ProjectileWorld world)
    {
        world.Hash(out ulong hash).OrThrow();
        return hash;
    }
}

/// <summary>What the tests' callbacks throw.</summary>
sealed class Planted : Exception { }
