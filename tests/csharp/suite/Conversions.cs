using System;
using System.Linq;
using Deadeye.Gameplay;
using Unity.Jobs;
using Unity.Mathematics;
using UnityEngine;

[Tests]
static class Conversions
{
    public static void VectorsKeepTheirAxes()
    {
        Vec3 solid = new Vec3(1, 2, 3), flat = new Vec3(1, 2);
        Check.Equal<Vec3>(solid, new Vector3(1, 2, 3));
        Check.Equal<Vec3>(solid, new float3(1, 2, 3));
        Check.Equal<Vec3>(solid, new double3(1, 2, 3));
        Check.Equal<Vec3>(flat, new Vector2(1, 2));
        Check.Equal<Vec3>(flat, new float2(1, 2));
        Check.Equal(new Vector3(1, 2, 3), (Vector3)solid);
        Check.Equal(new float3(1, 2, 3), (float3)solid);
        Check.Equal(new double3(1, 2, 3), (double3)solid);
        Check.Equal(new Vector2(1, 2), (Vector2)solid);
        Check.Equal(new float2(1, 2), (float2)solid);
        Check.Equal(new Vec3(1, 3, 3), solid + Vector3.up);

        var pair = new Vec2(1, 2);
        Check.Equal<Vec2>(pair, new Vector2(1, 2));
        Check.Equal<Vec2>(pair, new float2(1, 2));
        Check.Equal<Vec2>(pair, new double2(1, 2));
        Check.Equal(new Vector2(1, 2), (Vector2)pair);
        Check.Equal(new float2(1, 2), (float2)pair);
        Check.Equal(new double2(1, 2), (double2)pair);
    }

    public static void NarrowingNeedsACast()
    {
        var silent = new[] { typeof(Vec2), typeof(Vec3), typeof(Quat) }.SelectMany(type => type.GetMethods())
            .Where(one => one.Name == "op_Implicit");
        Check.True(silent.All(method => method.ReturnType.Namespace == "Deadeye.Gameplay"), "nothing turns into Unity's types by itself");
    }

    public static void RotationsTurnVectorsAsUnitysDo()
    {
        var parts = new Quat(1, 2, 3, 4);
        Check.Equal<Quat>(parts, new Quaternion(1, 2, 3, 4));
        Check.Equal<Quat>(parts, new quaternion(1, 2, 3, 4));
        Check.Equal(new Quaternion(1, 2, 3, 4), (Quaternion)parts);
        Check.Equal(new quaternion(1, 2, 3, 4), (quaternion)parts);
        var towards = new Vector3(1, 2, -3);
        Api.Rotated(Vector3.forward, Quaternion.LookRotation(towards), out Vec3 turned).OrThrow();
        Check.Near(towards.normalized, turned);
    }

    public static void APelletToTheRightGoesToUnitysRight()
    {
        var spread = new Spread { Pattern = Pattern.Fixed, HalfAngle = 0.1 };
        Api.SpreadDirection(spread, Muzzle.Of(new GameObject().transform).Facing, Pellet.Default, new[] { new Vec2(1, 0) },
            out Vec3 direction).OrThrow();
        Check.Near(new Vec3(Math.Sin(0.1), 0, Math.Cos(0.1)), direction);
    }

    public static void ABoneIsWhereItsTransformIs()
    {
        Transform transform = new GameObject().transform;
        transform.position = new Vector3(1, 2, 3);
        transform.rotation = Quaternion.LookRotation(Vector3.right);
        Check.Equal<Vec3>(transform.position, BoneTransform.Of(transform).Position);
        Check.Equal<Quat>(transform.rotation, BoneTransform.Of(transform).Rotation);
    }

    public static void ARigidbodysFlightIsSteppedAtTheFixedRate()
    {
        Api.Fly(Flight.OfRigidbody(Physics.gravity, 0.5), new Body(), Time.fixedDeltaTime, out Body body).OrThrow();
        Check.Near(-9.81 * 0.02 * (1 - 0.5 * 0.02), body.Velocity.Y, 1e-7);
        Api.Fly(Flight.OfRigidbody2D(Physics.gravity, 0.5), new Body(), Time.fixedDeltaTime, out body).OrThrow();
        Check.Near(-9.81 * 0.02 / (1 + 0.5 * 0.02), body.Velocity.Y, 1e-7);
    }

    public static void AWorldRunsOnUnitysJobsAndFillsItsVectors()
    {
        var callbacks = new WorldCallbacks { ParallelFor = (pieces, job) => job.Schedule(pieces, 1).Complete() };
        using (ProjectileWorld world = Given.World(callbacks, Given.Crowd))
        {
            world.Advance(0.5, new ShotEvent[1], out int count).OrThrow();
            var vectors = new Vector3[Given.Crowd + 1];
            world.Positions(vectors, out count).OrThrow();
            Check.Equal(Given.Crowd, count);
            Check.Equal(Given.Crowd, vectors.Count(vector => vector.Equals(new Vector3(5, 0, 0))));
            world.Velocities(vectors, out count).OrThrow();
            Check.Equal(new Vector3(10, 0, 0), vectors[count - 1]);
        }
    }
}
