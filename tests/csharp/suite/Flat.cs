using System;
using Deadeye.Gameplay;
using UnityEngine;

[Tests]
static class Flat
{
    static readonly Flight flight = Flight.OfRigidbody2D(new Vector2(0, -9.81f), 0.1);

    static ProjectileWorld World()
    {
        WorldOptions options = WorldOptions.Default;
        options.Flat = true;
        ProjectileType type = ProjectileType.Default;
        type.Flight = flight;
        ProjectileWorld.Create(options, new[] { type }, out ProjectileWorld world).OrThrow();
        return world;
    }

    public static void AnAimedShotHitsASpriteAtAnyDepth()
    {
        AimRequest request = AimRequest.Default;
        request.Flat = true;
        request.Target.Position = new Vector2(20, 3);
        request.Target.Velocity = new Vector2(-2, 0);
        request.Speed = 25;
        request.Flight = flight;
        Api.Aim(request, out Shot shot).OrThrow();

        using (ProjectileWorld world = World())
        {
            HitCollider sprite = HitCollider.Default;
            sprite.Position = new Vector3(20, 3, 7);
            sprite.Velocity = request.Target.Velocity;
            sprite.Radius = 0.01;
            world.AddCollider(sprite, out ColliderHandle handle).OrThrow();
            Projectile bullet = Projectile.Default;
            bullet.Velocity = (Vector2)shot.Velocity;
            world.Spawn(bullet, out ProjectileHandle spawned).OrThrow();
            var events = new ShotEvent[2];
            world.Advance(2, events, out int count).OrThrow();
            Check.Equal(1, count);
            Check.Near(shot.Point, events[0].Point, 0.02);
        }
    }

    public static void ALevelIsMadeOfSegments()
    {
        Vector3[] ends = { new Vector2(5, -1), new Vector2(5, 1) };
        LevelMesh.Create(ends, new[] { 0, 1 }, new MeshOptions { Flat = true }, out LevelMesh mesh).OrThrow();
        using (mesh)
        using (HitScene flat = Given.Scene(isFlat: true), solid = Given.Scene())
        {
            Check.Equal(Status.WrongDimensions, solid.AddMesh(mesh, out ColliderHandle handle));
            flat.AddMesh(mesh, out handle).OrThrow();
            flat.Cast(Given.Ray(new Vector2(0, 0), new Vector3(10, 0, 99)), out Contact contact).OrThrow();
            Check.Near(new Vec3(5, 0), contact.Point);
        }
    }

    public static void AnAngleIsARotationAboutZ()
    {
        Api.FlatRotation(Math.PI / 2, out Quat rotation).OrThrow();
        Check.Near(Vector3.up, (Quaternion)rotation * Vector3.right);
    }
}
