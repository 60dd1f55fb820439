// A C# program written against version 1.0: see tour.cpp.
using System;
using System.Linq;
using System.Runtime.InteropServices;
using Deadeye;

static unsafe class Tour
{
    static readonly Vec3 zero = new Vec3(), place = new Vec3(40, 5, 2), pace = new Vec3(-2, 3), up = new Vec3(0, 0, 1), gravity = new Vec3(0, 0, -9.81);
    static readonly Spread cone = new Spread { Pattern = Pattern.Gaussian, HalfAngle = 0.02, HasVerticalHalfAngle = true, VerticalHalfAngle = 0.01 };
    static AimRequest request = AimRequest.Default;

    static void Ok(params Status[] statuses)
    {
        foreach (Status status in statuses) if (status != Status.Ok) throw new Exception(Api.StatusDescription(status));
    }
    static void Say(string name, params double[] values) => Console.WriteLine(name + string.Concat(values.Select(v => " " + BitConverter.DoubleToInt64Bits(v).ToString("x16"))));
    static void Say(string name, Vec3 v) => Say(name, v.X, v.Y, v.Z);
    static void Say(byte[] bytes, int count) => Console.WriteLine("bytes " + string.Concat(bytes.Take(count).Select(b => b.ToString("x2"))));

    static void Aiming()
    {
        Vec3 v; Apex apex; Body body; Deadeye.Range range; Facing axes; Shot shot; double number; int count;
        var thrown = new Motion { Position = place, Velocity = up, Acceleration = gravity };
        var start = new Body { Position = place, Velocity = pace };
        Ok(Api.Normalized(place, out Vec3 unit), Api.TurnTowards(place, up, 0.5, out Vec3 turned), Api.Rotated(place, new Quat { X = 1, Y = 2, Z = 3, W = 4 }, out v));
        Say("vectors", unit.X, turned.Z, v.Y);
        Ok(Api.InterceptPoint(zero, 50, place, pace, out v));
        Say("lead", Api.InterceptTime(zero, 50, place, pace), v.Y);
        Ok(Api.PositionAfter(thrown, 2, out v), Api.ApexOf(thrown, out apex), Api.TimeToPlane(thrown, zero, up, out number));
        Say("kinematics", v.Z, apex.Height, number);
        var far = RangeRequest.Default; far.Speed = 35; far.Flight = request.Flight;
        var line = new Vec3[3];
        Ok(Api.Fly(far.Flight, start, 2, out body), Api.SampleFlight(far.Flight, start, 2, line), Api.MaxRange(far, out range));
        Say("flight", body.Position.X, line[1].Z, range.Distance);
        var all = new Shot[4];
        Ok(Api.Aim(request, out shot), Api.AimAll(request, all, out count), Api.HitChance(request, shot, cone, 0.2, 1, null, out number));
        Say("aim", shot.Velocity);
        Say("all", count, all[1].Time, number);

        var other = request;
        other.Goal = new Goal { Kind = GoalKind.ApexHeight, Value = 8 };
        other.HasTurret = true; other.Turret.Delay = 0.1; other.Turret.BarrelLength = 1; other.Turret.Direction = up; other.Turret.TurnRate = 2;
        Ok(Api.Aim(other, out shot));
        Say("turret", shot.FireTime, shot.Speed);
        Ok(Api.AimAlongRoute(request, new[] { place, pace }, 4, 1, out shot));
        Say("route", shot.Point);
        PathCallback swerve = (double t, out Vec3 position, IntPtr user) => position = new Vec3(30, t * t);
        LineOfFireCallback onlySlow = (ref Shot offered, IntPtr user) => offered.Time > 2;
        other = request; other.Path = Marshal.GetFunctionPointerForDelegate(swerve); other.LineOfFire = Marshal.GetFunctionPointerForDelegate(onlySlow);
        Ok(Api.Aim(other, out shot));
        GC.KeepAlive(swerve); GC.KeepAlive(onlySlow);
        Say("callbacks", shot.Direction);
        other.Flight.Drag = -1;
        Console.WriteLine("refusal " + Api.StatusName(Api.Aim(other, out shot)));

        var facing = new Facing { Forward = place };
        Ok(Api.SpreadDirection(cone, facing, new Pellet { Seed = 42, Shot = 7, Index = 3 }, false, null, out v), Api.Launch(start, up, 9, 0.5, out body), Api.UnitAxes(facing, out axes));
        Say("spread", v);
        Say("launch", Api.HalfAngleAt(4, 200), body.Velocity.Y, axes.Right.X);
    }

    static void Batches()
    {
        var pellets = SpreadBatch.Default; pellets.Spread = cone; pellets.Facing.Forward = up; pellets.Seed = 42;
        var shots = AimBatch.Default; shots.Flight.Gravity.Z = -10;
        var status = new Status[2];
        double[] one = { 1 }, times = { 0.25, 0.5 }, targets = { 40, 20, 5, -9, 2, 1 }, speed = { 35 }, time = new double[2], vectors = new double[6];
        Ok(Api.InterceptTimes(null, speed, targets, null, time, Simd.Automatic), Api.SpreadDirections(pellets, vectors, null, null, null));
        Say("batch", time[1], vectors[3]);
        Ok(Api.AimMany(shots, null, null, targets, null, null, speed, status, time, null), Api.SegmentPositions(null, one, null, null, targets, null, times, vectors, Api.BestSimd()));
        Say("batch", time[1], vectors[2]);
        float[] targetsF = { 40, 20, 5, -9, 2, 1 }, speedF = { 35 }, timeF = new float[2], vectorsF = new float[6];
        Ok(Api.InterceptTimesF(null, speedF, targetsF, null, timeF, Simd.Automatic), Api.SpreadDirectionsF(pellets, vectorsF, null, null, null));
        Say("batch", timeF[1], vectorsF[3]);
        Ok(Api.AimManyF(shots, null, null, targetsF, null, null, speedF, status, timeF, null), Api.SegmentPositionsF(null, one, null, null, targetsF, null, times, vectorsF, Simd.Scalar));
        Say("batch", timeF[1], vectorsF[2]);
    }

    static void Tracking()
    {
        Trajectory path; Sample sample; Vec3 v; Shot shot; uint size; double distance, chords, time, sent = 0;
        var smooth = TrajectoryOptions.Default; smooth.Orientation = Orientation.Quaternion;
        State still = State.Default, moving = still; moving.Position = place; moving.Velocity = pace; moving.AngularVelocity = up;
        Ok(Trajectory.Create(smooth, out path), path.Add(0, still), path.Clear(), path.SetStart(0, moving), path.SetEnd(1, still), path.Update(2, moving), path.Add(3, still), path.DropBefore(1));
        Ok(path.Size(out size), path.Position(1.5, out v), path.Sample(1.5, out sample), path.Distance(1, 3, 1e-9, out distance), path.ChordDistance(1, 3, 9, out chords));
        Ok(path.TimeAtDistance(1, 5, 1e-9, out time), path.Aim(1.5, request, out shot));
        Say("trajectory", size, v.X, sample.State.Rotation.Z, distance, chords, time, shot.Time);
        path.Dispose();

        Tracker tracker; History history; View delayed, present, rewound; Estimate expected, likeliest; ClockEstimate clock;
        var learning = TrackerOptions.Default; learning.Model = Model.Learned;
        var filter = SendFilter.Default; filter.PositionThreshold = 0.1;
        Ok(Tracker.Create(learning, out tracker), History.Create(HistoryOptions.Default, out history));
        for (double t = 0; t < 5; t += 0.0625)
        {
            var snapshot = new Snapshot { Time = t, Position = new Vec3(t * t, 3 * t), HasVelocity = true, Velocity = new Vec3(2 * t, 3) };
            Bool send;
            Ok(tracker.Receive(1, snapshot, t + 0.125), tracker.Advance(t + 0.125), history.Record(1, snapshot), Api.ShouldSend(ref filter, snapshot, out send));
            if (send) sent++;
        }
        Ok(tracker.Delayed(1, out delayed), tracker.Present(1, out present), tracker.Expected(1, 5.5, out expected), tracker.Likeliest(1, 5.5, 0.25, out likeliest));
        Ok(tracker.Clock(out clock), tracker.Aim(1, 5, 0, request, out shot), history.Rewind(1, 4.7, out rewound));
        Say("tracker", delayed.Position.X, present.Position.X, expected.Position.X, expected.Error, likeliest.Position.X, clock.Delay, shot.Time);
        Say("history", rewound.Position.X, sent);

        long before = 0;
        var line = new Vec3[2];
        for (int i = 0; i < 1000; i++)
        {
            if (i == 1) before = GC.GetAllocatedBytesForCurrentThread();
            tracker.Present(1, out present); Api.Aim(request, out shot); Api.SampleFlight(request.Flight, new Body(), 1, line);
        }
        if (GC.GetAllocatedBytesForCurrentThread() != before) throw new Exception("calls made garbage");
        Ok(tracker.Remove(1), history.Remove(1));
    }

    static void Shooting()
    {
        Weapon weapon; WeaponDefinition fan, ring; WeaponState state; Projectile pellet; int count; double number;
        var definition = WeaponDefinition.Default; definition.Pellets = 8; definition.Magazine = 5; definition.Spread = cone; definition.BloomPerShot = 0.01;
        var tick = WeaponTick.Default; tick.End = 0.25; tick.Owner = 2;
        var shots = new WeaponEvent[4];
        Ok(Weapon.Create(definition, null, new[] { new Vec2(0, 0.01) }, out weapon), weapon.InitialState(out state), weapon.Operate(ref state, tick, new[] { new WeaponInput { Time = 0.01 } }, shots, out count));
        Ok(weapon.HalfAngle(state, 0.25, 0, 1, out number), weapon.Pellet(shots[1], 2, out pellet), Api.FanEmitter(3, 1, 2, 3, out fan), Api.SpiralEmitter(4, 1, 2, 3, out ring));
        Say("weapon", count, state.Loaded, number, pellet.Velocity.Z, fan.Speed, ring.Turn);

        World world, saved; ColliderHandle target, spare; ProjectileHandle missile; Body body; uint live; ulong hash;
        LevelCallback floor = (rays, length, user) =>
        {
            for (LevelRay* ray = rays; ray != rays + (int)length; ray++)
                if (ray->From.Z >= -1 && ray->To.Z < -1) { ray->Fraction = (ray->From.Z + 1) / (ray->From.Z - ray->To.Z); ray->Normal = up; }
        };
        var options = WorldOptions.Default; options.Level = Marshal.GetFunctionPointerForDelegate(floor);
        var type = ProjectileType.Default; type.Flight.Gravity = gravity; type.Bounces = 2; type.TurnRate = 1;
        var ball = Collider.Default; ball.Position.X = 20; ball.Velocity = up; ball.Radius = 0.5; ball.Id = 5;
        var bullet = Projectile.Default; bullet.Velocity = pace;
        var events = new Event[64];
        var line = new Vec3[2];
        Ok(World.Create(WorldOptions.Default, null, out saved), World.Create(options, new[] { type }, out world), world.AddCollider(ball, out target), world.AddCollider(ball, out spare));
        Ok(world.RemoveCollider(spare), world.UpdateCollider(target, ball, true), world.Spawn(bullet, out missile), world.RemoveProjectile(missile), world.Spawn(bullet, out missile));
        Ok(world.HomeOn(missile, target), world.Fire(weapon, shots[0]), world.Advance(0.5, events, out count), world.Preview(bullet, 1, line), saved.CopyFrom(world));
        Ok(world.Body(missile, out body), world.Collider(target, out ball), saved.Time(out number), world.ProjectileCount(out live), saved.Hash(out hash));
        Say("world", count, events[0].Time, body.Position.X, line[1].Z, ball.Position.Z, number, live);
        bullet.Velocity = new Vec3(1, 0); bullet.HasTime = true; bullet.Time = 0.125;
        Ok(world.Hitscan(bullet, 99, events, out count));
        Say("hitscan", count, events[0].Point.X);
        var found = new Neighbor[2];
        bullet.Velocity = pace; bullet.HasTime = false;
        Ok(world.UpdateProjectile(missile, new Body { Position = up, Velocity = pace }), world.Body(missile, out body));
        Ok(world.PreviewEvents(bullet, 1, events, out count), world.Neighbors(place, 99, 1, found, out count));
        GC.KeepAlive(floor);
        Say("queries", body.Velocity.Y, events[0].Time, found[0].Distance);
        float[] positions = new float[48], velocities = new float[48];
        var labels = new Label[16];
        var handles = new ProjectileHandle[16];
        Ok(world.Positions(positions, out count), world.Velocities(velocities, out count), world.Labels(labels, out count), world.Handles(handles, out count));
        Say("arrays", positions[0], velocities[1], labels[0].Owner, handles[0].Generation);
        Console.WriteLine("hash " + hash.ToString("x16"));

        Protocol server, client;
        var agreed = ProtocolOptions.Default; agreed.Seed = 9;
        var bytes = new byte[512];
        Ok(Protocol.Create(ProtocolOptions.Default, out client), Protocol.Create(agreed, out server), server.AddWeapon(weapon), server.EncodeHandshake(bytes, out count));
        Say(bytes, count);
        var update = new SnapshotMessage { Id = 3, Snapshot = new Snapshot { Time = 1, Position = place, HasVelocity = true, Velocity = pace } };
        Ok(client.DecodeHandshake(bytes), client.EncodeSnapshot(update, bytes, out count), server.DecodeSnapshot(bytes, out update));
        Say(bytes, count);
        Say("snapshot", update.Snapshot.Position);
        var message = new ShotMessage { Event = shots[1], ViewDelay = 0.1 };
        Ok(client.EncodeShot(message, bytes, out count), server.DecodeShot(bytes, false, out message));
        Ok(client.Weapon(message.Weapon, out weapon), weapon.Pellet(message.Event, 7, out pellet), Api.PeekMessage(bytes, out MessageHeader header));
        Say(bytes, count);
        Say("pellet", pellet.Velocity);
        Ok(client.AgreedOptions(out agreed), client.WeaponCount(out uint weapons));
        Say("agreed", agreed.Seed, weapons);
        Say("peek", header.Kind == MessageKind.Shot ? 1 : 0, header.Size);
    }

    static void Main()
    {
        request.Target.Position = place; request.Target.Velocity = pace; request.Speed = 35;
        request.Flight.Gravity = gravity; request.Flight.Damping = 0.1; request.Flight.Drag = 0.002; request.Flight.Wind = new Vec3(1, 2); request.Flight.Engine = Engine.Godot;
        Aiming(); Batches(); Tracking(); Shooting();
        ulong hash;
        Console.WriteLine("selfcheck " + Api.StatusName(Api.Selfcheck(Simd.Automatic, out hash)) + " " + Api.SimulationVersion());
    }
}
