using System;
using System.Threading;
using Deadeye.Gameplay;

[Tests]
static class Lifetimes
{
    static readonly ShotEvent[] events = new ShotEvent[Given.Crowd];

    sealed class Owner
    {
        public readonly ProjectileWorld World;
        public int Rays;

        public Owner() { World = Given.World(new WorldCallbacks { Level = rays => Rays += rays.Length }, 1); }
    }

    /// <summary>Mono scans stacks conservatively, so what is to be collected is made on a thread that then ends.</summary>
    static void MakeAndCollect(ThreadStart make)
    {
        var thread = new Thread(make);
        thread.Start();
        thread.Join();
        for (int i = 0; i < 3; i++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
    }

    public static void AWorldWhoseCallbackRefersToItsOwnerIsCollected()
    {
        WeakReference world = null;
        MakeAndCollect(() =>
        {
            var owner = new Owner();
            owner.World.Advance(0.1, events, out int count).OrThrow();
            world = new WeakReference(owner.World, trackResurrection: true);
        });
        Check.True(!world.IsAlive, "it was finalised and collected");
    }

    public static void AWorldKeepsItsCallbacksAlive()
    {
        ProjectileWorld world = null;
        WeakReference owner = null;
        MakeAndCollect(() =>
        {
            var made = new Owner();
            world = made.World;
            owner = new WeakReference(made);
        });
        world.Advance(0.1, events, out int count).OrThrow();
        Check.True(((Owner)owner.Target).Rays > 0, "the level was asked");
        world.Dispose();
    }

    public static void DisposingInACallbackWaitsForTheCallToEnd()
    {
        ProjectileWorld world = null;
        var callbacks = new WorldCallbacks
        {
            ParallelFor = (pieces, job) =>
            {
                world.Dispose();
                Check.True(!world.IsClosed, "its memory is still there");
                Check.Throws<ObjectDisposedException>(() => world.Time(out double time), "ProjectileWorld");
                Given.RunInTurn(pieces, job);
            },
        };
        world = Given.World(callbacks, Given.Crowd);
        world.Advance(1, events, out int count).OrThrow();
        Check.Equal(Given.Crowd, count);
        Check.True(world.IsClosed, "it was freed");
    }

    public static void ARulingMayDisposeOfEverything()
    {
        var match = new Match();
        match.InRuling = match.Dispose;
        match.FireTwice();
        match.SendClaims();
        Check.Equal(2, match.RuledHits);
        Check.Throws<ObjectDisposedException>(match.SendClaims, "Reconciler");
    }

    public static void ATrackerOutlivesItsLevel()
    {
        TrackerOptions options = TrackerOptions.Default;
        options.Model = Model.Learned;
        options.Up = new Vec3(0, 1, 0);
        Tracker.Create(options, out Tracker tracker).OrThrow();
        using (ProjectileWorld level = Given.World(new WorldCallbacks { Level = rays => { throw new Planted(); } }))
            tracker.SetLevel(level).OrThrow();
        MakeAndCollect(() => { });
        for (int i = 0; i < 100; i++)
        {
            tracker.Receive(1, new Snapshot { Time = i * 0.05, Position = new Vec3(i * 0.1, 0, 0) }, i * 0.05).OrThrow();
            tracker.Advance(i * 0.05).OrThrow();
        }
        tracker.Expected(1, 5.2, out Estimate estimate).OrThrow();
        Check.Near(new Vec3(10.4, 0, 0), estimate.Position, 0.5);
        tracker.Dispose();
    }
}
