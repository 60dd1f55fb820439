using System;
using System.Linq;
using System.Reflection;
using Deadeye.Gameplay;
using UnityEngine;

/// <summary>A null, a disposed object or a short buffer gives an error that names it.</summary>
[Tests]
static class Mistakes
{
    public static void NullIsNamed()
    {
        using (ProjectileWorld world = Given.World())
        {
            Check.Throws<ArgumentNullException>(() => world.Fire(null, WeaponEvent.Default), "weapon");
            Check.Throws<ArgumentNullException>(() => world.AddMesh(null, out ColliderHandle handle), "mesh");
            Check.Throws<ArgumentNullException>(() => world.Load(new byte[8], new LevelMesh[1]), "meshes[0]");
        }
        Check.Throws<ArgumentNullException>(() => Referee.Create(null, RefereeOptions.Default, out Referee referee), "protocol");
        Check.Throws<ArgumentNullException>(() => Api.EngineNamed(null, out Engine engine), "name");
    }

    public static void ADestroyedTransformCountsAsNull()
    {
        Transform gone = new GameObject().transform;
        UnityEngine.Object.DestroyImmediate(gone);
        Check.Throws<ArgumentNullException>(() => BoneTransform.Of(gone), "transform");
        Check.Throws<ArgumentNullException>(() => Muzzle.Of(gone), "transform");
        Check.Throws<ArgumentNullException>(() => LevelMesh.Create(new Mesh(), gone, out LevelMesh mesh), "transform");
    }

    /// <summary>Reflection cannot pass a span, so this leaves out the methods that take one.</summary>
    public static void EveryClassRefusesOnceDisposed()
    {
        const BindingFlags Hidden = BindingFlags.Instance | BindingFlags.NonPublic;
        int tried = 0;
        foreach (Type type in typeof(Api).Assembly.GetTypes().Where(one => one.IsSubclassOf(typeof(NativeObject)) && !one.IsAbstract))
        {
            var disposed = (NativeObject)Activator.CreateInstance(type, Hidden, null, new object[] { IntPtr.Zero }, null);
            disposed.Dispose();
            foreach (MethodInfo method in type.GetMethods().Where(one => !one.IsStatic && one.ReturnType == typeof(Status)))
            {
                if (method.GetParameters().Any(parameter => parameter.ParameterType.Name.Contains("Span"))) continue;
                Exception error = Check.Throws<TargetInvocationException>(
                    () => method.Invoke(disposed, new object[method.GetParameters().Length]));
                Check.Equal(type.Name, (error.InnerException as ObjectDisposedException)?.ObjectName, method.Name);
                tried++;
            }
        }
        Check.True(tried > 80, "the methods were found");
    }

    public static void ADisposedArgumentIsNamed()
    {
        ProjectileWorld world = Given.World();
        Weapon.Create(WeaponDefinition.Default, new Vec2[0], new Vec2[0], out Weapon weapon).OrThrow();
        weapon.Dispose();
        weapon.Dispose();
        Check.Throws<ObjectDisposedException>(() => world.Fire(weapon, WeaponEvent.Default), "Weapon");
        world.Dispose();
        Check.True(world.IsClosed, "the failed call let go of the world");
        Check.Throws<ObjectDisposedException>(() => world.Advance(1, new ShotEvent[1], out int count), "ProjectileWorld");
        Check.Throws<ObjectDisposedException>(() => world.Pointer.ToString(), "ProjectileWorld");
    }

    public static void AShortBufferIsFullAndSaysWhatItNeeds()
    {
        using (ProjectileWorld world = Given.World(null, 3))
        {
            Check.Equal(Status.Full, world.Positions(new Vector3[2], out int count));
            Check.Equal(3, count);
            Check.Equal(Status.Full, world.Save(new byte[10], out count));
            world.Save(new byte[count], out count).OrThrow();

            var room = new ShotEvent[3];
            room[2].Id = 77;
            Check.Equal(Status.Full, world.Advance(1, new Span<ShotEvent>(room, 0, 2), out count));
            Check.Equal(3, count);
            Check.Equal(77u, room[2].Id);
            Check.Equal(Status.Full, world.Advance(1, (ShotEvent[])null, out count));
            world.Advance(1, room, out count).OrThrow();
            Check.Equal(3, count);
        }
    }

    public static void ShortInputsAreRefused()
    {
        Check.Equal(Status.BadLength, Api.InterceptTimes(new double[6], new double[2], new double[5], new double[6], new double[2]));
        Check.Equal(Status.Truncated, Api.PeekMessage(new byte[0], out MessageHeader header));
        Check.Equal(Status.BadIndex, LevelMesh.Create(new Vector3[2], new[] { 0, 1, -1 }, new MeshOptions(), out LevelMesh mesh));
        Check.Equal(null, mesh);
    }

    public static void AStatusIsThrownWithItsCause()
    {
        Status status = ProjectileWorld.Create(WorldOptions.Default, new ProjectileType[1], out ProjectileWorld world,
            callbacks: new WorldCallbacks());
        Check.Equal(null, world);
        Check.Equal(status, Check.Throws<DeadeyeException>(() => status.OrThrow(), Api.StatusDescription(status)).Status);
    }

    public static void AListChecksItsBounds()
    {
        var keys = new SpeedCurveList();
        Check.Throws<ArgumentOutOfRangeException>(() => keys[0].ToString(), "index");
        for (int i = 0; i < SpeedCurveList.Capacity; i++) keys.Add(new SpeedKey { Time = i });
        Check.Equal(7.0, keys[7].Time);
        Check.Throws<InvalidOperationException>(() => keys.Add(new SpeedKey()), "at most 8");
    }

    public static void PointersAndDelegatesDoNotMix()
    {
        AimRequest request = Given.Request();
        request.PathPointer = (IntPtr)1;
        Check.Throws<ArgumentException>(() => Api.Aim(request, out Shot shot, callbacks: new AimCallbacks()), "not both");
    }
}
