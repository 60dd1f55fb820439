// The game of scenario.cpp, in C#.
using System;
using System.Collections.Generic;
using Deadeye.Gameplay;

static class Scenario
{
    const uint Players = 3, Client = 9;
    static readonly Vec3 gravity = new Vec3(0, 0, -9.81);

    sealed class Digest
    {
        uint value = 2166136261;
        public void Add(params double[] numbers)
        {
            foreach (double number in numbers)
                foreach (byte one in BitConverter.GetBytes(number)) value = (value ^ one) * 16777619;
        }
        public override string ToString() => value.ToString("x8");
    }

    static LevelMesh BuildLevel()
    {
        double[,] boxes = { { -30, -30, -1, 30, 30, 0 }, { 5, -4, 0, 5.125, 4, 1.5 }, { 20, -9, 0, 21, 9, 6 } };
        uint[] faces = { 0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5 };
        var vertices = new double[72];
        var indices = new uint[108];
        var materials = new ushort[36];
        for (int i = 0; i < 72; i++) vertices[i] = boxes[i / 24, i % 3 + 3 * ((i / 3 % 8 >> i % 3) & 1)];
        for (uint i = 0; i < 108; i++) indices[i] = 8 * (i / 36) + faces[i % 36];
        for (int i = 12; i < 24; i++) materials[i] = 1;
        LevelMesh.Create(vertices, indices, new MeshOptions(), out LevelMesh mesh, materials).OrThrow();
        return mesh;
    }

    static ProjectileWorld CreateWorld()
    {
        var bullet = ProjectileType.Default;
        bullet.Flight.Gravity = gravity;
        bullet.Flight.Drag = 0.001;
        var grenade = bullet;
        bullet.Lifetime = 2;
        bullet.Pierce = 1;
        bullet.Penetration = 3;
        grenade.Radius = 0.1;
        grenade.Lifetime = 1.5;
        grenade.Bounces = 5;
        grenade.SpeedCurve.Add(new SpeedKey { Time = 0, Factor = 1 });
        grenade.SpeedCurve.Add(new SpeedKey { Time = 1, Factor = 0.5 });
        SurfaceMaterial[] materials = { SurfaceMaterial.Default, SurfaceMaterial.Default };
        materials[0].Restitution = 0.25;
        materials[1].Resistance = 10;
        var options = WorldOptions.Default;
        options.MaxParts = 16;
        ProjectileWorld.Create(options, new[] { bullet, grenade }, out ProjectileWorld world, materials).OrThrow();
        return world;
    }

    static Vec3 PlaceOf(uint player, int tick) => new Vec3(10.0 + 2 * player, Math.Abs(tick % 80 - 40) / 20.0 - player * 0.5);

    static void Ask(ProjectileWorld world, ColliderHandle rig, int tick, Digest digest)
    {
        var cast = Cast.Default;
        cast.From = new Vec3(8, 0, 1);
        cast.To = new Vec3(30, 0, 1);
        cast.Time = tick / 60.0 - 0.1;
        world.Cast(cast, out Contact seen).OrThrow();
        var request = AimRequest.Default;
        request.Shooter.Position.Z = 1;
        request.Target.Position = PlaceOf(0, tick) + new Vec3(0, 0, 1);
        request.Speed = 15;
        request.Flight.Gravity = gravity;
        var line = LineOfFire.Default;
        line.Target = rig;
        world.AimClear(request, out ClearShot clear, line).OrThrow();
        digest.Add(seen.Entry, seen.Id, clear.Shot.Time, clear.Shot.Direction.Z, clear.Part);

        var blast = Splash.Default;
        blast.Centre = new Vec3(4, 0, 1);
        blast.Radius = 9;
        var victims = new Victim[Players];
        world.Splash(blast, victims, out int count).OrThrow();
        for (int i = 0; i < count; i++) digest.Add(victims[i].Distance, victims[i].Cover);
    }

    static ProjectileWorld SaveAndLoad(ProjectileWorld world, LevelMesh level, Digest digest)
    {
        world.Save(new byte[0], out int size);
        var bytes = new byte[size];
        world.Save(bytes, out size).OrThrow();
        foreach (byte one in bytes) digest.Add(one);
        world.Dispose();
        world = CreateWorld();
        world.Load(bytes, new[] { level }).OrThrow();
        return world;
    }

    static void Main()
    {
        LevelMesh level = BuildLevel();
        ProjectileWorld world = CreateWorld();
        world.AddMesh(level, out ColliderHandle ground).OrThrow();
        Part[] parts = { Part.Default, Part.Default };
        parts[0].Shape = Shape.Capsule;
        parts[0].Radius = 0.3;
        parts[0].Extent.Z = 0.5;
        parts[1].Radius = 0.2;
        parts[1].Material = 2;
        BoneTransform[] bones = { BoneTransform.Default, BoneTransform.Default };
        bones[0].Position.Z = 0.8;
        bones[1].Position.Z = 1.75;
        var pose = RigPose.Default;
        var rigs = new ColliderHandle[Players];
        for (uint p = 0; p < Players; p++)
        {
            pose.Root.Position = PlaceOf(p, 0);
            world.AddRig(new HitRig { Id = p }, parts, pose, bones, out rigs[p]).OrThrow();
        }

        var definition = WeaponDefinition.Default;
        definition.Speed = 80;
        definition.Pellets = 4;
        definition.Spread.HalfAngle = 0.05;
        definition.Seed = 7;
        Weapon.Create(definition, new Vec2[0], new Vec2[0], out Weapon shotgun).OrThrow();
        shotgun.InitialState(out WeaponState state).OrThrow();
        state.Held = true;
        GameValue[] health = { GameValue.Default };
        StreamSender.Create(StreamOptions.Default, out StreamSender sender, health).OrThrow();
        StreamReceiver.Create(StreamFormat.Default, out StreamReceiver receiver, health).OrThrow();
        Tracker.Create(TrackerOptions.Default, out Tracker tracker, health).OrThrow();
        sender.AddClient(Client).OrThrow();

        Digest events = new Digest(), queries = new Digest(), stream = new Digest(), saved = new Digest();
        var counts = new Dictionary<EventKind, int>();
        var entities = new SnapshotMessage[Players];
        var values = new double[Players];
        var shots = new WeaponEvent[4];
        var happened = new ShotEvent[64];
        var packet = new byte[200];
        for (int tick = 0; tick < 120; tick++)
        {
            double now = tick / 60.0, end = (tick + 1) / 60.0;
            bones[0].Rotation.X = tick / 400.0;
            for (uint p = 0; p < Players; p++)
            {
                pose.Root.Position = PlaceOf(p, tick);
                world.Pose(rigs[p], pose, bones).OrThrow();
                entities[p] = new SnapshotMessage { Id = p, Snapshot = new Snapshot { Time = now, Position = pose.Root.Position } };
                values[p] = 100 - tick * 0.25;
            }

            var played = WeaponTick.Default;
            played.Start = now;
            played.End = end;
            played.Muzzle.Position.Z = 1.25;
            played.Owner = Client;
            shotgun.Operate(ref state, played, new WeaponInput[0], shots, out int count).OrThrow();
            for (int i = 0; i < count; i++) world.Fire(shotgun, shots[i]).OrThrow();
            if (tick % 20 == 0)
            {
                var grenade = Projectile.Default;
                grenade.Position.Z = 1;
                grenade.Velocity = new Vec3(9, 1, 2);
                grenade.Label.Type = 1;
                grenade.Lifetime = 1.25;
                world.Spawn(grenade, out ProjectileHandle handle).OrThrow();
                Ask(world, rigs[0], tick, queries);
            }

            world.Advance(end, happened, out count).OrThrow();
            for (int i = 0; i < count; i++)
            {
                ShotEvent e = happened[i];
                counts.TryGetValue(e.Kind, out int before);
                counts[e.Kind] = before + 1;
                events.Add(e.Time, e.Point.X, e.Velocity.Z, e.Id, e.Part, e.Material);
            }

            sender.Publish(now, entities, values).OrThrow();
            sender.Write(Client, packet, out count).OrThrow();
            for (int i = 0; i < count; i++) stream.Add(packet[i]);
            if (tick % 5 != 4)
            {
                receiver.Read(new ReadOnlySpan<byte>(packet, 0, count), now + 0.05, out StreamDelivery delivery, tracker).OrThrow();
                receiver.WriteAcknowledgement(packet, out count).OrThrow();
                sender.ReadAcknowledgement(Client, new ReadOnlySpan<byte>(packet, 0, count), out double acknowledged).OrThrow();
            }
            tracker.Advance(now + 0.05).OrThrow();
            tracker.Delayed(1, out View view).OrThrow();
            tracker.DelayedValues(1, values, out count).OrThrow();
            stream.Add(view.Position.Y, values[0]);

            if (tick == 60) world = SaveAndLoad(world, level, saved);
        }
        level.Hash(out ulong levelHash).OrThrow();
        world.Hash(out ulong worldHash).OrThrow();
        Console.WriteLine($"hits {counts[EventKind.Hit]}, walls {counts[EventKind.Wall]}, bounces {counts[EventKind.Bounce]}, entries {counts[EventKind.Enter]}");
        Console.WriteLine($"events {events}\nqueries {queries}\nstream {stream}\nsaved {saved}\nlevel {levelHash:x16}\nworld {worldHash:x16}");
    }
}
