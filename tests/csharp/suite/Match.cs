using System;
using Deadeye.Gameplay;

/// <summary>A server and one client, who has a hitscan rifle and sees the target of <see cref="Given.World"/>.</summary>
sealed class Match : IDisposable
{
    const uint Player = 1;

    public readonly ProjectileWorld ServerWorld, ClientWorld = Given.World();
    public readonly Tracker Tracker;
    public readonly int[] Updates = new int[Enum.GetValues(typeof(ShotUpdateKind)).Length];
    public int Rulings, Refusals, RuledHits;

    /// <summary>Each is called at the end of that callback.</summary>
    public Action InRuling, InSend, InUpdate, InPriority;

    readonly Weapon rifle;
    readonly Protocol protocol;
    readonly Referee referee;
    readonly Reconciler reconciler;
    readonly StreamSender sender;
    readonly StreamReceiver receiver;
    readonly byte[] packet = new byte[1200], notices = new byte[4096];
    readonly ShotEvent[] events = new ShotEvent[16];
    readonly SnapshotMessage[] entities = new SnapshotMessage[1];
    int noticeBytes;
    uint nextShot;
    double now;

    public Match(WorldCallbacks onServer = null)
    {
        ServerWorld = Given.World(onServer);
        WeaponDefinition definition = WeaponDefinition.Default;
        definition.Speed = Api.Instant;
        definition.Interval = 0.01;
        Weapon.Create(definition, new Vec2[0], new Vec2[0], out rifle).OrThrow();
        Protocol.Create(ProtocolOptions.Default, out protocol).OrThrow();
        protocol.AddWeapon(rifle).OrThrow();

        Referee.Create(protocol, RefereeOptions.Default, out referee,
            callbacks: new RefereeCallbacks { OnRuling = OnRuling, Send = Send }).OrThrow();
        referee.AddShooter(Player).OrThrow();
        referee.Arm(Player, 0, 0).OrThrow();
        StreamSender.Create(StreamOptions.Default, out sender, callbacks: new StreamCallbacks { Priority = Priority }).OrThrow();
        sender.AddClient(Player).OrThrow();

        ReconcilerOptions options = ReconcilerOptions.Default;
        options.Shooter = Player;
        Reconciler.Create(protocol, options, out reconciler, callbacks: new ReconcilerCallbacks { OnUpdate = OnUpdate }).OrThrow();
        StreamReceiver.Create(StreamFormat.Default, out receiver).OrThrow();
        Tracker.Create(TrackerOptions.Default, out Tracker).OrThrow();
        for (int i = 0; i < 20; i++) Tick();
    }

    void OnRuling(Ruling ruling, ReadOnlySpan<ShotEvent> met, ReadOnlySpan<ProjectileHandle> projectiles)
    {
        Rulings++;
        if (ruling.Refusal != Refusal.None) Refusals++;
        met.CopyTo(events);
        if (met.Length > 0 && events[0].Kind == EventKind.Hit && events[0].Id == Given.TargetId) RuledHits++;
        InRuling?.Invoke();
    }

    void Send(RefereeNotice notice, ReadOnlySpan<byte> bytes)
    {
        bytes.CopyTo(new Span<byte>(notices).Slice(noticeBytes));
        noticeBytes += bytes.Length;
        InSend?.Invoke();
    }

    void OnUpdate(ShotUpdate update)
    {
        Updates[(int)update.Kind]++;
        InUpdate?.Invoke();
    }

    double Priority(uint client, uint entity)
    {
        InPriority?.Invoke();
        return 1;
    }

    /// <summary>Moves both clocks on, and sends a snapshot and its acknowledgement.</summary>
    public void Tick()
    {
        now += 1.0 / 64;
        ServerWorld.Advance(now, events, out int count).OrThrow();
        ClientWorld.Advance(now, events, out count).OrThrow();
        ShooterState state = ShooterState.Default;
        state.Time = now;
        referee.Record(Player, state).OrThrow();

        entities[0].Id = Given.TargetId;
        entities[0].Snapshot.Time = now;
        entities[0].Snapshot.Position = new Vec3(10, 0, 0);
        sender.Publish(now, entities).OrThrow();
        sender.Write(Player, packet, out count).OrThrow();
        receiver.Read(new ReadOnlySpan<byte>(packet, 0, count), now, out StreamDelivery delivery, Tracker).OrThrow();
        Tracker.Advance(now).OrThrow();
        receiver.WriteAcknowledgement(packet, out count).OrThrow();
        sender.ReadAcknowledgement(Player, new ReadOnlySpan<byte>(packet, 0, count), out double acknowledged).OrThrow();
        referee.NoteRoundTrip(Player, acknowledged, now).OrThrow();
    }

    public void Fire()
    {
        WeaponEvent shot = WeaponEvent.Default;
        shot.Time = now;
        shot.Owner = Player;
        shot.Shot = nextShot++;
        reconciler.Fire(0, shot, new Vec3(), Tracker, ClientWorld, events, out int count).OrThrow();
    }

    public void SendClaims()
    {
        reconciler.Write(packet, out int count).OrThrow();
        referee.Receive(Player, new ReadOnlySpan<byte>(packet, 0, count), ServerWorld).OrThrow();
    }

    public void SendNotices()
    {
        int count = noticeBytes;
        noticeBytes = 0;
        reconciler.Read(new ReadOnlySpan<byte>(notices, 0, count), ClientWorld).OrThrow();
    }

    /// <summary>So that the next packet has two claims.</summary>
    public void FireTwice()
    {
        Fire();
        Tick();
        Fire();
    }

    public void Dispose()
    {
        NativeObject[] all = { rifle, protocol, ServerWorld, ClientWorld, Tracker, referee, reconciler, sender, receiver };
        foreach (NativeObject one in all) one.Dispose();
    }
}
