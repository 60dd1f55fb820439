using System;
using System.Linq;
using System.Threading;
using Deadeye.Gameplay;

/// <summary>What a callback throws reaches the caller, and does no harm on its way.</summary>
[Tests]
static class Exceptions
{
    static readonly ShotEvent[] events = new ShotEvent[Given.Crowd];

    static void RunOnThreads(int count, NativeJob job)
    {
        var threads = Enumerable.Range(0, count).Select(index => new Thread(() => job.Run(index))).ToList();
        threads.ForEach(thread => thread.Start());
        threads.ForEach(thread => thread.Join());
    }

    /// <summary>The tick throws and changes nothing. Once mended, it gives what a world without callbacks does.</summary>
    static void CheckCancelled<T>(WorldCallbacks callbacks, int projectiles, Action mend, string naming = "") where T : Exception
    {
        using (ProjectileWorld world = Given.World(callbacks, projectiles), plain = Given.World(null, projectiles))
        {
            ulong before = Given.HashOf(world);
            Check.Throws<T>(() => world.Advance(1, events, out int lost), naming);
            Check.Equal(before, Given.HashOf(world));
            mend();
            world.Advance(1, events, out int count).OrThrow();
            Check.Equal(projectiles, events.Take(count).Count(one => one.Kind == EventKind.Hit));
            plain.Advance(1, events, out count).OrThrow();
            Check.Equal(Given.HashOf(plain), Given.HashOf(world));
        }
    }

    public static void InAiming()
    {
        int calls = 0;
        var path = new AimCallbacks { Path = ahead => { calls++; throw new Planted(); } };
        Planted error = Check.Throws<Planted>(() => Api.Aim(Given.Request(), out Shot shot, callbacks: path));
        Check.Equal(1, calls);
        Check.True(error.StackTrace.Contains("CallPath"), "it tells where it was thrown");
        var line = new AimCallbacks { LineOfFire = shot => { throw new Planted(); } };
        Check.Throws<Planted>(() => Api.Aim(Given.Request(), out Shot shot, callbacks: line));
        using (ProjectileWorld world = Given.World())
        {
            Check.Throws<Planted>(() => world.AimClear(Given.Request(), out ClearShot shot, callbacks: line));
            Check.Throws<Planted>(() => world.AimBank(Given.Throw(), out BankShot shot, callbacks: new BankCallbacks { Path = path.Path }));
            var limits = new BankCallbacks { MayThrow = direction => { throw new Planted(); } };
            Check.Throws<Planted>(() => world.AimBank(Given.Throw(), out BankShot shot, callbacks: limits));
        }
        Api.Aim(Given.Request(), out Shot after, callbacks: new AimCallbacks { LineOfFire = shot => true }).OrThrow();
    }

    public static void InTheLevelAndTheContactRule()
    {
        foreach (ParallelForCallback jobs in new ParallelForCallback[] { null, Given.RunInTurn, RunOnThreads })
        {
            bool isBroken = true;
            LevelCallback level = rays => { if (isBroken) throw new Planted(); };
            CheckCancelled<Planted>(new WorldCallbacks { Level = level, ParallelFor = jobs }, Given.Crowd, () => isBroken = false);
            isBroken = true;
            ContactRuleCallback rule = (contact, usual) => { if (isBroken) throw new Planted(); return usual; };
            CheckCancelled<Planted>(new WorldCallbacks { ContactRule = rule, ParallelFor = jobs }, Given.Crowd, () => isBroken = false);
        }
    }

    static void CheckJobs<T>(ParallelForCallback broken, string naming) where T : Exception
    {
        ParallelForCallback current = broken;
        var callbacks = new WorldCallbacks { ParallelFor = (count, job) => current(count, job) };
        CheckCancelled<T>(callbacks, Given.Crowd, () => current = Given.RunInTurn, naming);
    }

    public static void InAJobSystemOrFromItsMistakes()
    {
        CheckJobs<Planted>((count, job) => { job.Run(0); throw new Planted(); }, "");
        CheckJobs<InvalidOperationException>((count, job) => job.Run(1), "4 of 5 pieces");
        CheckJobs<InvalidOperationException>((count, job) => { job.Run(1); job.Run(1); }, "Piece 1");
        CheckJobs<ArgumentOutOfRangeException>((count, job) => job.Run(count), "index");
    }

    public static void APieceCannotBeRunLate()
    {
        NativeJob kept = default(NativeJob);
        var callbacks = new WorldCallbacks { ParallelFor = (count, job) => Given.RunInTurn(count, kept = job) };
        using (ProjectileWorld world = Given.World(callbacks, Given.Crowd)) world.Advance(1, events, out int count).OrThrow();
        Check.Throws<InvalidOperationException>(() => kept.Run(0), "has returned");
        Check.Throws<InvalidOperationException>(() => default(NativeJob).Run(0));
    }

    /// <summary>A tick splits its work twice, and the second time is after the last moment to cancel it.</summary>
    public static void TooLateToCancelWaitsForTheNextTick()
    {
        int calls = 0;
        var callbacks = new WorldCallbacks
        {
            ParallelFor = (count, job) =>
            {
                if (++calls == 2) throw new Planted();
                Given.RunInTurn(count, job);
            },
        };
        using (ProjectileWorld world = Given.World(callbacks, Given.Crowd), plain = Given.World(null, Given.Crowd))
        {
            world.Advance(0.5, events, out int count).OrThrow();
            plain.Advance(0.5, events, out count).OrThrow();
            Check.Throws<Planted>(() => world.Advance(1, events, out int lost));
            Check.Equal(Given.HashOf(plain), Given.HashOf(world));
            world.Advance(1, events, out count).OrThrow();
            Check.Equal(Given.Crowd, count);
        }
    }

    public static void InAHitscanLeavesTheNextTickAlone()
    {
        bool isBroken = true;
        using (ProjectileWorld world = Given.World(new WorldCallbacks { Level = rays => { if (isBroken) throw new Planted(); } }, 1))
        {
            Check.Throws<Planted>(() => world.Hitscan(Given.Bullet(), 100, events, out int lost));
            isBroken = false;
            world.Advance(1, events, out int count).OrThrow();
            Check.Equal(1, count);
        }
    }

    public static void InARulingStopsNoOtherRulingOrQuestion()
    {
        int rays = 0;
        using (var match = new Match(new WorldCallbacks { Level = batch => rays++ }))
        {
            int raysAtLastRuling = 0;
            match.InRuling = () => { raysAtLastRuling = rays; match.ServerWorld.ProjectileCount(out uint size); throw new Planted(); };
            match.FireTwice();
            var all = Check.Throws<AggregateException>(match.SendClaims);
            Check.Equal(2, all.InnerExceptions.OfType<Planted>().Count());
            Check.Equal(2, raysAtLastRuling);
            match.SendNotices();
            Check.Equal(2, match.Updates[(int)ShotUpdateKind.HitConfirmed]);
        }
    }

    public static void InTheRefereesLevelLetsNoShotThrough()
    {
        using (var match = new Match(new WorldCallbacks { Level = rays => { throw new Planted(); } }))
        {
            match.FireTwice();
            Check.Throws<Planted>(match.SendClaims);
            Check.Equal(2, match.Rulings);
            Check.Equal(0, match.RuledHits);
        }
    }

    public static void InSendingAndUpdatingLosesNoNotice()
    {
        using (var match = new Match())
        {
            match.FireTwice();
            match.InSend = () => { match.InSend = null; throw new Planted(); };
            Check.Throws<Planted>(match.SendClaims);
            match.InUpdate = () => { match.InUpdate = null; throw new Planted(); };
            Check.Throws<Planted>(match.SendNotices);
            Check.Equal(2, match.Updates[(int)ShotUpdateKind.ShotConfirmed]);
            Check.Equal(2, match.Updates[(int)ShotUpdateKind.HitConfirmed]);
        }
    }

    public static void InAPriorityIsLikeALostPacket()
    {
        using (var match = new Match())
        {
            match.InPriority = () => { match.InPriority = null; throw new Planted(); };
            Check.Throws<Planted>(match.Tick);
            match.Tick();
            match.Tracker.Present(Given.TargetId, out View view).OrThrow();
            Check.True(!view.Absent, "the entity is still shown");
        }
    }
}
