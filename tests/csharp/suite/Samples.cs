using System;
using System.Collections.Generic;
using System.Reflection;
using Deadeye.Gameplay;
using DeadeyeSamples;
using UnityEngine;

/// <summary>Plays the package's sample, in the scene that its README describes, and the manual's first shot.</summary>
[Tests]
static class Samples
{
    static Action Message(MonoBehaviour to, string name) =>
        (Action)Delegate.CreateDelegate(typeof(Action), to, to.GetType().GetMethod(name, BindingFlags.Instance | BindingFlags.NonPublic));

    static T Place<T>(float x, float y, float z) where T : Component, new()
    {
        T component = new GameObject().AddComponent<T>();
        component.transform.position = new Vector3(x, y, z);
        return component;
    }

    static MeshFilter Box(float x, float y, float z, Vector3 size)
    {
        var box = Place<MeshFilter>(x, y, z);
        box.sharedMesh = Meshes.Cube();
        box.transform.localScale = size;
        return box;
    }

    /// <summary>For 29 s, in which the target walks from x = -15 to 15 and back about twice, behind a wall.</summary>
    static SentryTurret Play(float wallWidth, Dictionary<string, object> settings)
    {
        var target = Place<Patrol>(-15, 1, 20);
        var turret = Place<SentryTurret>(0, 1.5f, 0);
        settings["target"] = target.transform;
        settings["level"] = new[] { Box(0, -0.5f, 0, new Vector3(100, 1, 100)), Box(0, 3, 10, new Vector3(wallWidth, 6, 1)) };
        Serializer.Load(turret, settings);

        Message(target, "Awake")();
        Message(turret, "OnEnable")();
        Action frame = Message(target, "FixedUpdate") + Message(turret, "FixedUpdate") + Message(turret, "OnDrawGizmos");
        Check.Equal(0, Garbage.BytesOver(1450, frame), "garbage:");
        Message(turret, "OnDisable")();
        Message(turret, "OnDrawGizmos")();
        return turret;
    }

    public static void TheTurretLeadsAndHits()
    {
        SentryTurret open = Play(0.01f, new Dictionary<string, object>());
        SentryTurret covered = Play(8, new Dictionary<string, object>());
        // The shots that miss are those in the air when the target turns back, or when the play ends.
        Check.True(open.Shots > 100 && open.Hits > 0.85 * open.Shots, $"{open.Hits} of {open.Shots} shots hit in the open");
        Check.True(covered.Shots < 0.7 * open.Shots, $"with {covered.Shots} shots, it held its fire for the wall");
        Check.True(covered.Hits > 0.7 * covered.Shots, $"{covered.Hits} of {covered.Shots} shots hit past the wall");
        Check.Equal(0, Play(100, new Dictionary<string, object>()).Shots);
    }

    public static void TheTurretFollowsItsSavedSettings()
    {
        SentryTurret turret = Play(0.01f,
            new Dictionary<string, object> { ["gun.Interval"] = 2.0, ["gun.Speed"] = 90.0, ["shell.Flight.Drag"] = 0.01 });
        Check.True(turret.Shots >= 14 && turret.Shots <= 15 && turret.Hits >= 13, $"{turret.Hits} of {turret.Shots} slow shots hit");
    }

    public static void TheManualsFirstShotMeetsItsTarget()
    {
        var thrower = Place<FirstShot>(0, 2, 0);
        var target = Place<Rigidbody>(20, 1, 5);
        var ball = Place<Rigidbody>(0, 2, 0);
        target.AddForce(new Vector3(0, 0, 3), ForceMode.VelocityChange);
        Check.True(thrower.Throw(ball, target), "it can be reached");

        // This steps the ball by itself, so that the test does not rest on the library's own flight.
        Vec3 offset = (Vec3)ball.position - target.position;
        Vec3 velocity = (Vec3)ball.GetPointVelocity(ball.position) - target.GetPointVelocity(target.position);
        while (true)
        {
            velocity += (Vec3)Physics.gravity * Time.fixedDeltaTime;
            Check.True(velocity.X > 0, "it flies towards the target");
            double untilLevel = -offset.X / velocity.X;
            offset += velocity * Math.Min(untilLevel, Time.fixedDeltaTime);
            if (untilLevel <= Time.fixedDeltaTime) break;
        }
        Check.Near(new Vec3(), offset, 0.001);
    }
}
