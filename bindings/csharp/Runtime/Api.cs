// Generated from deadeye.h by `make bindings`.
using System;
using System.Runtime.InteropServices;

namespace Deadeye
{
    /// <summary>How a call ended.</summary>
    public enum Status
    {
        Ok,
        Unreachable,
        Blocked,
        OutsidePitchLimits,
        SpeedCapped,
        Empty,
        TimeNotLater,
        TooLong,
        OutOfMemory,
        UnsupportedSimd,
        BadLength,
        BadPosition,
        BadVelocity,
        BadAcceleration,
        BadOrientation,
        BadDirection,
        BadSpeed,
        BadTime,
        BadAngle,
        BadRadius,
        BadInherit,
        BadGravity,
        BadWind,
        BadDrag,
        BadDamping,
        BadEngine,
        BadTickRate,
        BadSubsteps,
        BadMaxSpeed,
        BadTolerance,
        BadGoal,
        BadTurret,
        BadPattern,
        BadPellet,
        BadOption,
        BadCapacity,
        NotCreated,
        Full,
        UnknownId,
        BadFireMode,
        BadAmmunition,
        BadShape,
        BadBounce,
        BadProjectileType,
        StaleHandle,
        TooManyProjectiles,
        TooManyColliders,
        Truncated,
        Malformed,
        WrongVersion,
        OutOfBounds,
        NullPointer,
        FlushesDenormals,
        WrongRounding,
        ResultsDiffer,
        NoContact,
        WrongKind,
        NoPellets,
        BadIndex,
        NoFaces,
        TooManyFaces,
        BadPartCount,
        BadPoseCount,
        TooManyParts,
        HistoryTooShort,
        BadThrust,
        BadPenetration,
        BadGuidance,
        BadSpeedCurve,
        Damaged,
        MissingMesh,
        DoesNotFit,
        BadGameValue,
        BadGroup,
        BadStep,
        DuplicateId,
        WrongFormat,
        MissingBaseline,
        OutsideYawLimits,
        Undecided,
    }

    /// <summary>The instructions that a batch runs on.</summary>
    public enum Simd
    {
        Automatic,
        Scalar,
        Sse2,
        Avx2,
        Neon,
        Wasm,
    }

    /// <summary>Whose stepping a flight follows.</summary>
    public enum Engine
    {
        Exact,
        Godot,
        Physx,
        Unity,
        Jolt,
        Box2d2,
        Box2d3,
        Bullet,
        Torque,
        Rapier,
        Havok,
        Phaser,
        Unreal,
        Source,
    }

    /// <summary>Which meeting to choose.</summary>
    public enum Arc
    {
        Low,
        High,
    }

    /// <summary>What a shot must achieve when its speed is free.</summary>
    public enum GoalKind
    {
        FixedSpeed,
        FlightTime,
        ApexHeight,
        LaunchAngle,
        HorizontalSpeed,
        LeastSpeed,
    }

    /// <summary>How pellets fall inside the cone.</summary>
    public enum Pattern
    {
        Uniform,
        Centered,
        Gaussian,
        Ring,
        Fan,
        Fixed,
    }

    /// <summary>Where a time lies on a trajectory.</summary>
    public enum Phase
    {
        Before,
        Inside,
        After,
    }

    /// <summary>How a trajectory turns.</summary>
    public enum Orientation
    {
        WrappedAngles,
        PlainAngles,
        Quaternion,
    }

    /// <summary>How a snapshot is carried forward.</summary>
    public enum Model
    {
        Hold,
        Linear,
        Quadratic,
        Learned,
        Turning,
    }

    /// <summary>How corrections are blended in.</summary>
    public enum Blend
    {
        Fade,
        Projective,
        Hermite,
        Snap,
    }

    /// <summary>What holding the trigger does.</summary>
    public enum FireMode
    {
        Automatic,
        SemiAutomatic,
        Burst,
    }

    /// <summary>What the player did.</summary>
    public enum WeaponInputKind
    {
        Press,
        Release,
        Reload,
    }

    /// <summary>What a weapon did.</summary>
    public enum WeaponEventKind
    {
        Shot,
        DryFire,
        ReloadStarted,
        Reloaded,
    }

    /// <summary>A collider's shape.</summary>
    public enum Shape
    {
        Sphere,
        Capsule,
        Box,
        Plane,
    }

    /// <summary>What happened to a projectile.</summary>
    public enum EventKind
    {
        Hit,
        Wall,
        Bounce,
        Rest,
        Expire,
    }

    /// <summary>Which decoder a message needs.</summary>
    public enum MessageKind
    {
        Handshake,
        Snapshot,
        Shot,
        Stream,
        Acknowledgement,
        Claim,
        Notice,
    }

    /// <summary>A point of a pattern.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Vec2
    {
        public double X;
        public double Y;
    }

    /// <summary>A point or a direction.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Vec3
    {
        public double X;
        public double Y;
        public double Z;
    }

    /// <summary>A rotation.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Quat
    {
        public double X;
        public double Y;
        public double Z;
        public double W;
    }

    /// <summary>A position and a velocity.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Body
    {
        public Vec3 Position;
        public Vec3 Velocity;
    }

    /// <summary>Motion under constant acceleration.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Motion
    {
        public Vec3 Position;
        public Vec3 Velocity;
        public Vec3 Acceleration;
    }

    /// <summary>The top of an arc.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Apex
    {
        public double Time;
        public double Height;
        public Vec3 Position;
    }

    /// <summary>The host's memory, or all null for malloc.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Allocator
    {
        public IntPtr Allocate;
        public IntPtr Release;
        public IntPtr User;
    }

    /// <summary>How a projectile flies.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Flight
    {
        public Vec3 Gravity;
        public double Damping;
        public double Drag;
        public Vec3 Wind;
        public Engine Engine;
        public int Substeps;
        public double TickRate;
        public double MaxSpeed;
        private fixed ulong reserved[4];
        /// <summary>Start from this, and not from zeros.</summary>
        public static Flight Default { get { Flight value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_flight_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(Flight* value);
    }

    /// <summary>The cone that shots leave in. Points for the fixed pattern are passed beside it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Spread
    {
        public Pattern Pattern;
        public double HalfAngle;
        public Bool HasVerticalHalfAngle;
        public double VerticalHalfAngle;
        private fixed ulong reserved[2];
    }

    /// <summary>Which way a muzzle points.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Facing
    {
        public Vec3 Forward;
        public Vec3 Up;
        public Vec3 Right;
    }

    /// <summary>Names one pellet.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Pellet
    {
        public ulong Seed;
        public uint Shot;
        public uint Index;
        public uint Count;
        /// <summary>Start from this, and not from zeros.</summary>
        public static Pellet Default { get { Pellet value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_pellet_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(Pellet* value);
    }

    /// <summary>Consecutive shots.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct SpreadBatch
    {
        public Spread Spread;
        public Facing Facing;
        public ulong Seed;
        public uint FirstShot;
        public uint Pellets;
        public Bool Flat;
        public Simd Simd;
        private fixed ulong reserved[2];
        /// <summary>Start from this, and not from zeros.</summary>
        public static SpreadBatch Default { get { SpreadBatch value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_spread_batch_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(SpreadBatch* value);
    }

    /// <summary>A free-speed goal.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Goal
    {
        public GoalKind Kind;
        public double Value;
    }

    /// <summary>A mount that pivots at the shooter's position.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Turret
    {
        public double Delay;
        public double BarrelLength;
        public double BarrelRight;
        public double BarrelUp;
        public Vec3 Up;
        public double MinPitch;
        public double MaxPitch;
        public Vec3 Direction;
        public double TurnRate;
        public double TurnTolerance;
        private fixed ulong reserved[4];
        /// <summary>Start from this, and not from zeros.</summary>
        public static Turret Default { get { Turret value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_turret_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(Turret* value);
    }

    /// <summary>An answer from aiming.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Shot
    {
        public Status Status;
        public double Time;
        public Vec3 Point;
        public Vec3 Direction;
        public Vec3 Velocity;
        public Vec3 Muzzle;
        public double Speed;
        public double FireTime;
        public double Miss;
        private fixed ulong reserved[4];
    }

    /// <summary>One shot to solve. `path`, if set, stands in for `target`.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AimRequest
    {
        public Body Shooter;
        public Motion Target;
        public double Speed;
        public Flight Flight;
        public double Inherit;
        public Arc Arc;
        public Bool Flat;
        public double MaxTime;
        public Goal Goal;
        public Bool HasTurret;
        public Turret Turret;
        public double Tolerance;
        public IntPtr Path;
        public IntPtr LineOfFire;
        public IntPtr User;
        private fixed ulong reserved[8];
        /// <summary>Start from this, and not from zeros.</summary>
        public static AimRequest Default { get { AimRequest value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_aim_request_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(AimRequest* value);
    }

    /// <summary>What the shots of a batch share.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct AimBatch
    {
        public Flight Flight;
        public double Inherit;
        public double MaxTime;
        public Arc Arc;
        public Simd Simd;
        private fixed ulong reserved[4];
        /// <summary>Start from this, and not from zeros.</summary>
        public static AimBatch Default { get { AimBatch value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_aim_batch_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(AimBatch* value);
    }

    /// <summary>A question about maximum range.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct RangeRequest
    {
        public double Speed;
        public Flight Flight;
        public Vec3 Heading;
        public double Height;
        private fixed ulong reserved[4];
        /// <summary>Start from this, and not from zeros.</summary>
        public static RangeRequest Default { get { RangeRequest value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_range_request_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(RangeRequest* value);
    }

    /// <summary>The farthest shot.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Range
    {
        public double Distance;
        public double Time;
        public Vec3 Direction;
    }

    /// <summary>Everything about a body at one moment.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct State
    {
        public Vec3 Position;
        public Vec3 Velocity;
        public Vec3 Acceleration;
        public Vec3 Angles;
        public Vec3 AngularVelocity;
        public Vec3 AngularAcceleration;
        public Quat Rotation;
        /// <summary>Start from this, and not from zeros.</summary>
        public static State Default { get { State value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_state_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(State* value);
    }

    /// <summary>How a trajectory interpolates.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct TrajectoryOptions
    {
        public Orientation Orientation;
        public Bool LimitOvershoot;
        public double MaxExtrapolation;
        public Bool EstimateVelocity;
        public Bool EstimateAngularVelocity;
        public Allocator Allocator;
        private fixed ulong reserved[4];
        /// <summary>Start from this, and not from zeros.</summary>
        public static TrajectoryOptions Default { get { TrajectoryOptions value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_trajectory_options_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(TrajectoryOptions* value);
    }

    /// <summary>A state, and where it lies on its trajectory.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Sample
    {
        public State State;
        public Phase Phase;
    }

    /// <summary>An entity's state at one moment of the sender's clock.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Snapshot
    {
        public double Time;
        public Vec3 Position;
        public Bool HasVelocity;
        public Vec3 Velocity;
        public Bool HasAcceleration;
        public Vec3 Acceleration;
        public Bool HasRotation;
        public Quat Rotation;
        public Bool HasAngularVelocity;
        public Vec3 AngularVelocity;
        public uint Epoch;
        private fixed ulong reserved[2];
    }

    /// <summary>An entity as it should be shown or judged.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct View
    {
        public double Time;
        public Vec3 Position;
        public Vec3 Velocity;
        public Quat Rotation;
        public uint Epoch;
        public Bool Stale;
        private fixed ulong reserved[2];
    }

    /// <summary>How a tracker works.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct TrackerOptions
    {
        public uint MaxEntities;
        public uint History;
        public Model Model;
        public Blend Blend;
        public double BlendTime;
        public double MaxExtrapolation;
        public Bool EstimateClock;
        public double LeastLatency;
        public Vec3 Up;
        public Allocator Allocator;
        private fixed ulong reserved[8];
        /// <summary>Start from this, and not from zeros.</summary>
        public static TrackerOptions Default { get { TrackerOptions value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_tracker_options_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(TrackerOptions* value);
    }

    /// <summary>What a tracker makes of its sender's clock.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct ClockEstimate
    {
        public double Offset;
        public double Drift;
        public double Delay;
        public double ShownTime;
    }

    /// <summary>A predicted position, and its likely error.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Estimate
    {
        public Vec3 Position;
        public double Error;
    }

    /// <summary>How much of the past a server keeps.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct HistoryOptions
    {
        public uint MaxEntities;
        public uint History;
        public double MaxRewind;
        public Allocator Allocator;
        private fixed ulong reserved[4];
        /// <summary>Start from this, and not from zeros.</summary>
        public static HistoryOptions Default { get { HistoryOptions value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_history_options_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(HistoryOptions* value);
    }

    /// <summary>Decides when to send one entity.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct SendFilter
    {
        public double PositionThreshold;
        public double AngleThreshold;
        public double Heartbeat;
        public Model Model;
        public Bool HasLastSent;
        public Snapshot LastSent;
        private fixed ulong reserved[4];
        /// <summary>Start from this, and not from zeros.</summary>
        public static SendFilter Default { get { SendFilter value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_send_filter_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(SendFilter* value);
    }

    /// <summary>What a weapon is. Its fixed pattern and its recoil are passed beside it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct WeaponDefinition
    {
        public FireMode Mode;
        public uint BurstCount;
        public double Interval;
        public double BurstPause;
        public double MaxCatchUp;
        public double Speed;
        public double Inherit;
        public uint Pellets;
        public uint ProjectileType;
        public uint Magazine;
        public uint Reserve;
        public uint AmmoPerShot;
        public Bool AutoReload;
        public double ReloadTime;
        public Spread Spread;
        public ulong Seed;
        public double BloomPerShot;
        public double MaxBloom;
        public double BloomRecovery;
        public double RecoveryDelay;
        public double SpreadPerSpeed;
        public Bool AccurateFirstShot;
        public double StringGap;
        public double Turn;
        public double TurnPerShot;
        public Allocator Allocator;
        private fixed ulong reserved[8];
        /// <summary>Start from this, and not from zeros.</summary>
        public static WeaponDefinition Default { get { WeaponDefinition value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_weapon_definition_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(WeaponDefinition* value);
    }

    /// <summary>All that changes about a weapon.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct WeaponState
    {
        public uint Loaded;
        public uint Reserve;
        public uint NextShot;
        public uint StringLength;
        public uint BurstLeft;
        public uint Beats;
        public double BeatStart;
        public double LastShotTime;
        public double ReloadedAt;
        public double Bloom;
        public Bool Held;
        public Bool PressPending;
        public Bool Reloading;
        private fixed ulong reserved[4];
    }

    /// <summary>Something that the player did.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct WeaponInput
    {
        public double Time;
        public WeaponInputKind Kind;
    }

    /// <summary>A muzzle's pose and velocity.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Muzzle
    {
        public Vec3 Position;
        public Vec3 Velocity;
        public Facing Facing;
    }

    /// <summary>One tick in a weapon's life. Its inputs are passed beside it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct WeaponTick
    {
        public double Start;
        public double End;
        public Muzzle Muzzle;
        public Bool HasMuzzleAtEnd;
        public Muzzle MuzzleAtEnd;
        public double Stance;
        public uint Owner;
        public uint Slot;
        public ulong User;
        public Bool Flat;
        private fixed ulong reserved[4];
        /// <summary>Start from this, and not from zeros.</summary>
        public static WeaponTick Default { get { WeaponTick value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_weapon_tick_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(WeaponTick* value);
    }

    /// <summary>What a weapon did.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct WeaponEvent
    {
        public WeaponEventKind Kind;
        public Bool Flat;
        public double Time;
        public Muzzle Muzzle;
        public double HalfAngle;
        public uint Shot;
        public uint Owner;
        public uint Slot;
        public ulong User;
        public ulong Seed;
        private fixed ulong reserved[2];
        /// <summary>Start from this, and not from zeros.</summary>
        public static WeaponEvent Default { get { WeaponEvent value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_weapon_event_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(WeaponEvent* value);
    }

    /// <summary>Names a projectile. All zero names nothing.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct ProjectileHandle
    {
        public uint Index;
        public uint Generation;
    }

    /// <summary>Names a collider. All zero names nothing.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct ColliderHandle
    {
        public uint Index;
        public uint Generation;
    }

    /// <summary>Where a projectile came from.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Label
    {
        public ulong User;
        public uint Owner;
        public uint Shot;
        public uint Pellet;
        public uint Type;
        public uint Slot;
    }

    /// <summary>A projectile at its launch.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Projectile
    {
        public Vec3 Position;
        public Vec3 Velocity;
        public Bool HasTime;
        public double Time;
        public Label Label;
        public Bool HasEye;
        public Vec3 Eye;
        public ColliderHandle HomingTarget;
        private fixed ulong reserved[2];
        /// <summary>Start from this, and not from zeros.</summary>
        public static Projectile Default { get { Projectile value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_projectile_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(Projectile* value);
    }

    /// <summary>A target or a wall. In 2D, give a box any ample depth.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Collider
    {
        public Shape Shape;
        public Vec3 Position;
        public Vec3 Velocity;
        public double Radius;
        public Vec3 Extent;
        public Quat Rotation;
        public uint Id;
        public uint Layers;
        public Bool Wall;
        private fixed ulong reserved[4];
        /// <summary>Start from this, and not from zeros.</summary>
        public static Collider Default { get { Collider value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_collider_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(Collider* value);
    }

    /// <summary>How one kind of projectile flies and hits.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct ProjectileType
    {
        public Flight Flight;
        public double Radius;
        public double Lifetime;
        public double ArmingDelay;
        public uint Mask;
        public uint Pierce;
        public uint Bounces;
        public double Restitution;
        public double Friction;
        public double TurnRate;
        public Bool HitsOwner;
        public Bool HitsFromInside;
        public double Tolerance;
        private fixed ulong reserved[8];
        /// <summary>Start from this, and not from zeros.</summary>
        public static ProjectileType Default { get { ProjectileType value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_projectile_type_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(ProjectileType* value);
    }

    /// <summary>What happened to a projectile.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Event
    {
        public EventKind Kind;
        public Bool IsFinal;
        public double Time;
        public Vec3 Point;
        public Vec3 Normal;
        public Vec3 Velocity;
        public ProjectileHandle Projectile;
        public Label Label;
        public ColliderHandle Collider;
        public uint Id;
        public uint Sequence;
        private fixed ulong reserved[2];
    }

    /// <summary>A target near a point.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct Neighbor
    {
        public ColliderHandle Collider;
        public uint Id;
        public double Distance;
        public Vec3 Point;
        private fixed ulong reserved[2];
    }

    /// <summary>A question to the host's level, and its answer.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct LevelRay
    {
        public Vec3 From;
        public Vec3 To;
        public double Radius;
        public uint Mask;
        public double Fraction;
        public Vec3 Normal;
        public uint Id;
    }

    /// <summary>A world's capacities and callbacks. Its projectile types are passed beside it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct WorldOptions
    {
        public uint MaxProjectiles;
        public uint MaxColliders;
        public uint History;
        public double MaxRewind;
        public double StartTime;
        public IntPtr Level;
        public IntPtr ParallelFor;
        public IntPtr User;
        public Allocator Allocator;
        private fixed ulong reserved[8];
        /// <summary>Start from this, and not from zeros.</summary>
        public static WorldOptions Default { get { WorldOptions value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_world_options_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(WorldOptions* value);
    }

    /// <summary>What both sides agree on, apart from the weapons.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct ProtocolOptions
    {
        public Vec3 Min;
        public Vec3 Max;
        public double MaxSpeed;
        public double MaxAcceleration;
        public double StartTime;
        public ulong Seed;
        public Allocator Allocator;
        private fixed ulong reserved[4];
        /// <summary>Start from this, and not from zeros.</summary>
        public static ProtocolOptions Default { get { ProtocolOptions value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_protocol_options_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(ProtocolOptions* value);
    }

    /// <summary>A message's kind, and its size in bytes.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct MessageHeader
    {
        public MessageKind Kind;
        public uint Size;
    }

    /// <summary>A snapshot on the wire.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct SnapshotMessage
    {
        public uint Id;
        public Snapshot Snapshot;
    }

    /// <summary>A shot on the wire.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public unsafe partial struct ShotMessage
    {
        public uint Weapon;
        public WeaponEvent Event;
        public double ViewDelay;
        /// <summary>Start from this, and not from zeros.</summary>
        public static ShotMessage Default { get { ShotMessage value; Fill(&value); return value; } }
        [DllImport(Native.Library, EntryPoint = "deadeye_shot_message_default", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Fill(ShotMessage* value);
    }

    /// <summary>The calls that need no object.</summary>
    public static unsafe partial class Api
    {
        /// <summary>The library's version, such as "1.0.0".</summary>
        public static string Version()
        {
            IntPtr result;
            result = version();
            return Marshal.PtrToStringAnsi(result);
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_version", CallingConvention = CallingConvention.Cdecl)]
        private static extern IntPtr version();

        /// <summary>Machines that must compute the same bits need the same one.</summary>
        public static uint SimulationVersion()
        {
            uint result;
            result = simulation_version();
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_simulation_version", CallingConvention = CallingConvention.Cdecl)]
        private static extern uint simulation_version();

        /// <summary>The status's name, such as "bad_drag".</summary>
        public static string StatusName(Status status)
        {
            IntPtr result;
            result = status_name(status);
            return Marshal.PtrToStringAnsi(result);
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_status_name", CallingConvention = CallingConvention.Cdecl)]
        private static extern IntPtr status_name(Status status);

        /// <summary>A sentence that gives the cause.</summary>
        public static string StatusDescription(Status status)
        {
            IntPtr result;
            result = status_description(status);
            return Marshal.PtrToStringAnsi(result);
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_status_description", CallingConvention = CallingConvention.Cdecl)]
        private static extern IntPtr status_description(Status status);

        /// <summary>The instructions that batches use by default.</summary>
        public static Simd BestSimd()
        {
            Simd result;
            result = best_simd();
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_best_simd", CallingConvention = CallingConvention.Cdecl)]
        private static extern Simd best_simd();

        /// <summary>OK if this build, on this thread, computes the same bits as every other. The hash covers all modules.</summary>
        public static Status Selfcheck(Simd simd, out ulong hash)
        {
            hash = default(ulong);
            Status result;
            fixed (ulong* hashPinned = &hash)
            result = selfcheck(simd, hashPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_selfcheck", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status selfcheck(Simd simd, ulong* hash);

        /// <summary>A vector at length 1, or zero if it has no direction.</summary>
        public static Status Normalized(Vec3 vector, out Vec3 unit)
        {
            unit = default(Vec3);
            Status result;
            fixed (Vec3* unitPinned = &unit)
            result = normalized(&vector, unitPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_normalized", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status normalized(Vec3* vector, Vec3* unit);

        /// <summary>One direction, turned towards another by at most an angle.</summary>
        public static Status TurnTowards(Vec3 from, Vec3 to, double maxAngle, out Vec3 direction)
        {
            direction = default(Vec3);
            Status result;
            fixed (Vec3* directionPinned = &direction)
            result = turn_towards(&from, &to, maxAngle, directionPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_turn_towards", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status turn_towards(Vec3* from, Vec3* to, double maxAngle, Vec3* direction);

        /// <summary>A vector, turned by a rotation.</summary>
        public static Status Rotated(Vec3 vector, Quat rotation, out Vec3 turned)
        {
            turned = default(Vec3);
            Status result;
            fixed (Vec3* turnedPinned = &turned)
            result = rotated(&vector, &rotation, turnedPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_rotated", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status rotated(Vec3* vector, Quat* rotation, Vec3* turned);

        /// <summary>Seconds until a straight shot meets a target that keeps its velocity; NaN if it never does.</summary>
        public static double InterceptTime(Vec3 shooter, double speed, Vec3 target, Vec3 targetVelocity)
        {
            double result;
            result = intercept_time(&shooter, speed, &target, &targetVelocity);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_intercept_time", CallingConvention = CallingConvention.Cdecl)]
        private static extern double intercept_time(Vec3* shooter, double speed, Vec3* target, Vec3* targetVelocity);

        /// <summary>Where that meeting happens; UNREACHABLE if there is none.</summary>
        public static Status InterceptPoint(Vec3 shooter, double speed, Vec3 target, Vec3 targetVelocity, out Vec3 point)
        {
            point = default(Vec3);
            Status result;
            fixed (Vec3* pointPinned = &point)
            result = intercept_point(&shooter, speed, &target, &targetVelocity, pointPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_intercept_point", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status intercept_point(Vec3* shooter, double speed, Vec3* target, Vec3* targetVelocity, Vec3* point);

        /// <summary>The position after a time under constant acceleration.</summary>
        public static Status PositionAfter(Motion motion, double time, out Vec3 position)
        {
            position = default(Vec3);
            Status result;
            fixed (Vec3* positionPinned = &position)
            result = position_after(&motion, time, positionPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_position_after", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status position_after(Motion* motion, double time, Vec3* position);

        /// <summary>The highest point from now on.</summary>
        public static Status ApexOf(Motion motion, out Apex apex)
        {
            apex = default(Apex);
            Status result;
            fixed (Apex* apexPinned = &apex)
            result = apex_of(&motion, apexPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_apex_of", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status apex_of(Motion* motion, Apex* apex);

        /// <summary>Seconds until a body next crosses a plane.</summary>
        public static Status TimeToPlane(Motion motion, Vec3 point, Vec3 normal, out double time)
        {
            time = default(double);
            Status result;
            fixed (double* timePinned = &time)
            result = time_to_plane(&motion, &point, &normal, timePinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_time_to_plane", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status time_to_plane(Motion* motion, Vec3* point, Vec3* normal, double* time);

        /// <summary>A body some time after its launch.</summary>
        public static Status Fly(Flight flight, Body launch, double time, out Body body)
        {
            body = default(Body);
            Status result;
            fixed (Body* bodyPinned = &body)
            result = fly(&flight, &launch, time, bodyPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_fly", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status fly(Flight* flight, Body* launch, double time, Body* body);

        /// <summary>Positions at even times, for a preview line.</summary>
        public static Status SampleFlight(Flight flight, Body launch, double duration, Vec3[] points)
        {
            Status result;
            fixed (Vec3* pointsPinned = points)
            result = sample_flight(&flight, &launch, duration, pointsPinned, Native.Length(points));
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_sample_flight", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status sample_flight(Flight* flight, Body* launch, double duration, Vec3* points, UIntPtr pointsLength);

        /// <summary>Finds the shot that hits. Returns the shot's status.</summary>
        public static Status Aim(AimRequest request, out Shot shot)
        {
            shot = default(Shot);
            Status result;
            fixed (Shot* shotPinned = &shot)
            result = aim(&request, shotPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_aim", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status aim(AimRequest* request, Shot* shot);

        /// <summary>Aims at a walker on a polyline.</summary>
        public static Status AimAlongRoute(AimRequest request, Vec3[] route, double speed, double travelled, out Shot shot)
        {
            shot = default(Shot);
            Status result;
            fixed (Vec3* routePinned = route)
            fixed (Shot* shotPinned = &shot)
            result = aim_along_route(&request, routePinned, Native.Length(route), speed, travelled, shotPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_aim_along_route", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status aim_along_route(AimRequest* request, Vec3* route, UIntPtr routeLength, double speed, double travelled, Shot* shot);

        /// <summary>Every shot that hits, earliest first, as far as they fit.</summary>
        public static Status AimAll(AimRequest request, Shot[] shots, out int count)
        {
            var written = UIntPtr.Zero;
            Status result;
            fixed (Shot* shotsPinned = shots)
            result = aim_all(&request, shotsPinned, Native.Length(shots), &written);
            count = (int)written;
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_aim_all", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status aim_all(AimRequest* request, Shot* shots, UIntPtr shotsLength, UIntPtr* count);

        /// <summary>The farthest that a still shooter can land a shot.</summary>
        public static Status MaxRange(RangeRequest request, out Range range)
        {
            range = default(Range);
            Status result;
            fixed (Range* rangePinned = &range)
            result = max_range(&request, rangePinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_max_range", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status max_range(RangeRequest* request, Range* range);

        /// <summary>The chance that one pellet of a shot passes within a radius of its target.</summary>
        public static Status HitChance(AimRequest request, Shot shot, Spread spread, double radius, uint pellets, Vec2[] points, out double chance)
        {
            chance = default(double);
            Status result;
            fixed (Vec2* pointsPinned = points)
            fixed (double* chancePinned = &chance)
            result = hit_chance(&request, &shot, &spread, radius, pellets, pointsPinned, Native.Length(points), chancePinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_hit_chance", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status hit_chance(AimRequest* request, Shot* shot, Spread* spread, double radius, uint pellets, Vec2* points, UIntPtr pointsLength, double* chance);

        /// <summary>The half-angle of a circle of a radius at a range.</summary>
        public static double HalfAngleAt(double radius, double range)
        {
            double result;
            result = half_angle_at(radius, range);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_half_angle_at", CallingConvention = CallingConvention.Cdecl)]
        private static extern double half_angle_at(double radius, double range);

        /// <summary>A facing as three unit axes.</summary>
        public static Status UnitAxes(Facing facing, out Facing axes)
        {
            axes = default(Facing);
            Status result;
            fixed (Facing* axesPinned = &axes)
            result = unit_axes(&facing, axesPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_unit_axes", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status unit_axes(Facing* facing, Facing* axes);

        /// <summary>The unit direction of one pellet.</summary>
        public static Status SpreadDirection(Spread spread, Facing facing, Pellet pellet, Bool flat, Vec2[] points, out Vec3 direction)
        {
            direction = default(Vec3);
            Status result;
            fixed (Vec2* pointsPinned = points)
            fixed (Vec3* directionPinned = &direction)
            result = spread_direction(&spread, &facing, &pellet, flat, pointsPinned, Native.Length(points), directionPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_spread_direction", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status spread_direction(Spread* spread, Facing* facing, Pellet* pellet, Bool flat, Vec2* points, UIntPtr pointsLength, Vec3* direction);

        /// <summary>A projectile's first state.</summary>
        public static Status Launch(Body muzzle, Vec3 direction, double speed, double inherit, out Body body)
        {
            body = default(Body);
            Status result;
            fixed (Body* bodyPinned = &body)
            result = launch(&muzzle, &direction, speed, inherit, bodyPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_launch", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status launch(Body* muzzle, Vec3* direction, double speed, double inherit, Body* body);

        /// <summary>Many intercept times.</summary>
        public static Status InterceptTimes(double[] shooter, double[] speed, double[] target, double[] targetVelocity, double[] times, Simd simd)
        {
            Status result;
            fixed (double* shooterPinned = shooter)
            fixed (double* speedPinned = speed)
            fixed (double* targetPinned = target)
            fixed (double* targetVelocityPinned = targetVelocity)
            fixed (double* timesPinned = times)
            result = intercept_times(shooterPinned, Native.Length(shooter), speedPinned, Native.Length(speed), targetPinned, Native.Length(target), targetVelocityPinned, Native.Length(targetVelocity), timesPinned, Native.Length(times), simd);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_intercept_times", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status intercept_times(double* shooter, UIntPtr shooterLength, double* speed, UIntPtr speedLength, double* target, UIntPtr targetLength, double* targetVelocity, UIntPtr targetVelocityLength, double* times, UIntPtr timesLength, Simd simd);

        /// <summary>Many pellet directions. `forward` and `half_angle` are optional, and set each item's own.</summary>
        public static Status SpreadDirections(SpreadBatch batch, double[] directions, double[] forward, double[] halfAngle, Vec2[] points)
        {
            Status result;
            fixed (double* directionsPinned = directions)
            fixed (double* forwardPinned = forward)
            fixed (double* halfAnglePinned = halfAngle)
            fixed (Vec2* pointsPinned = points)
            result = spread_directions(&batch, directionsPinned, Native.Length(directions), forwardPinned, Native.Length(forward), halfAnglePinned, Native.Length(halfAngle), pointsPinned, Native.Length(points));
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_spread_directions", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status spread_directions(SpreadBatch* batch, double* directions, UIntPtr directionsLength, double* forward, UIntPtr forwardLength, double* halfAngle, UIntPtr halfAngleLength, Vec2* points, UIntPtr pointsLength);

        /// <summary>Many shots under one flight. `times` and `directions` may be empty.</summary>
        public static Status AimMany(AimBatch batch, double[] shooter, double[] shooterVelocity, double[] target, double[] targetVelocity, double[] targetAcceleration, double[] speed, Status[] statuses, double[] times, double[] directions)
        {
            Status result;
            fixed (double* shooterPinned = shooter)
            fixed (double* shooterVelocityPinned = shooterVelocity)
            fixed (double* targetPinned = target)
            fixed (double* targetVelocityPinned = targetVelocity)
            fixed (double* targetAccelerationPinned = targetAcceleration)
            fixed (double* speedPinned = speed)
            fixed (Status* statusesPinned = statuses)
            fixed (double* timesPinned = times)
            fixed (double* directionsPinned = directions)
            result = aim_many(&batch, shooterPinned, Native.Length(shooter), shooterVelocityPinned, Native.Length(shooterVelocity), targetPinned, Native.Length(target), targetVelocityPinned, Native.Length(targetVelocity), targetAccelerationPinned, Native.Length(targetAcceleration), speedPinned, Native.Length(speed), statusesPinned, Native.Length(statuses), timesPinned, Native.Length(times), directionsPinned, Native.Length(directions));
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_aim_many", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status aim_many(AimBatch* batch, double* shooter, UIntPtr shooterLength, double* shooterVelocity, UIntPtr shooterVelocityLength, double* target, UIntPtr targetLength, double* targetVelocity, UIntPtr targetVelocityLength, double* targetAcceleration, UIntPtr targetAccelerationLength, double* speed, UIntPtr speedLength, Status* statuses, UIntPtr statusesLength, double* times, UIntPtr timesLength, double* directions, UIntPtr directionsLength);

        /// <summary>One position from each of many Hermite segments.</summary>
        public static Status SegmentPositions(double[] startTime, double[] endTime, double[] startPosition, double[] startVelocity, double[] endPosition, double[] endVelocity, double[] time, double[] positions, Simd simd)
        {
            Status result;
            fixed (double* startTimePinned = startTime)
            fixed (double* endTimePinned = endTime)
            fixed (double* startPositionPinned = startPosition)
            fixed (double* startVelocityPinned = startVelocity)
            fixed (double* endPositionPinned = endPosition)
            fixed (double* endVelocityPinned = endVelocity)
            fixed (double* timePinned = time)
            fixed (double* positionsPinned = positions)
            result = segment_positions(startTimePinned, Native.Length(startTime), endTimePinned, Native.Length(endTime), startPositionPinned, Native.Length(startPosition), startVelocityPinned, Native.Length(startVelocity), endPositionPinned, Native.Length(endPosition), endVelocityPinned, Native.Length(endVelocity), timePinned, Native.Length(time), positionsPinned, Native.Length(positions), simd);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_segment_positions", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status segment_positions(double* startTime, UIntPtr startTimeLength, double* endTime, UIntPtr endTimeLength, double* startPosition, UIntPtr startPositionLength, double* startVelocity, UIntPtr startVelocityLength, double* endPosition, UIntPtr endPositionLength, double* endVelocity, UIntPtr endVelocityLength, double* time, UIntPtr timeLength, double* positions, UIntPtr positionsLength, Simd simd);

        /// <summary>Many intercept times.</summary>
        public static Status InterceptTimesF(float[] shooter, float[] speed, float[] target, float[] targetVelocity, float[] times, Simd simd)
        {
            Status result;
            fixed (float* shooterPinned = shooter)
            fixed (float* speedPinned = speed)
            fixed (float* targetPinned = target)
            fixed (float* targetVelocityPinned = targetVelocity)
            fixed (float* timesPinned = times)
            result = intercept_times_f(shooterPinned, Native.Length(shooter), speedPinned, Native.Length(speed), targetPinned, Native.Length(target), targetVelocityPinned, Native.Length(targetVelocity), timesPinned, Native.Length(times), simd);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_intercept_times_f", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status intercept_times_f(float* shooter, UIntPtr shooterLength, float* speed, UIntPtr speedLength, float* target, UIntPtr targetLength, float* targetVelocity, UIntPtr targetVelocityLength, float* times, UIntPtr timesLength, Simd simd);

        /// <summary>Many pellet directions. `forward` and `half_angle` are optional, and set each item's own.</summary>
        public static Status SpreadDirectionsF(SpreadBatch batch, float[] directions, float[] forward, float[] halfAngle, Vec2[] points)
        {
            Status result;
            fixed (float* directionsPinned = directions)
            fixed (float* forwardPinned = forward)
            fixed (float* halfAnglePinned = halfAngle)
            fixed (Vec2* pointsPinned = points)
            result = spread_directions_f(&batch, directionsPinned, Native.Length(directions), forwardPinned, Native.Length(forward), halfAnglePinned, Native.Length(halfAngle), pointsPinned, Native.Length(points));
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_spread_directions_f", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status spread_directions_f(SpreadBatch* batch, float* directions, UIntPtr directionsLength, float* forward, UIntPtr forwardLength, float* halfAngle, UIntPtr halfAngleLength, Vec2* points, UIntPtr pointsLength);

        /// <summary>Many shots under one flight. `times` and `directions` may be empty.</summary>
        public static Status AimManyF(AimBatch batch, float[] shooter, float[] shooterVelocity, float[] target, float[] targetVelocity, float[] targetAcceleration, float[] speed, Status[] statuses, float[] times, float[] directions)
        {
            Status result;
            fixed (float* shooterPinned = shooter)
            fixed (float* shooterVelocityPinned = shooterVelocity)
            fixed (float* targetPinned = target)
            fixed (float* targetVelocityPinned = targetVelocity)
            fixed (float* targetAccelerationPinned = targetAcceleration)
            fixed (float* speedPinned = speed)
            fixed (Status* statusesPinned = statuses)
            fixed (float* timesPinned = times)
            fixed (float* directionsPinned = directions)
            result = aim_many_f(&batch, shooterPinned, Native.Length(shooter), shooterVelocityPinned, Native.Length(shooterVelocity), targetPinned, Native.Length(target), targetVelocityPinned, Native.Length(targetVelocity), targetAccelerationPinned, Native.Length(targetAcceleration), speedPinned, Native.Length(speed), statusesPinned, Native.Length(statuses), timesPinned, Native.Length(times), directionsPinned, Native.Length(directions));
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_aim_many_f", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status aim_many_f(AimBatch* batch, float* shooter, UIntPtr shooterLength, float* shooterVelocity, UIntPtr shooterVelocityLength, float* target, UIntPtr targetLength, float* targetVelocity, UIntPtr targetVelocityLength, float* targetAcceleration, UIntPtr targetAccelerationLength, float* speed, UIntPtr speedLength, Status* statuses, UIntPtr statusesLength, float* times, UIntPtr timesLength, float* directions, UIntPtr directionsLength);

        /// <summary>One position from each of many Hermite segments.</summary>
        public static Status SegmentPositionsF(double[] startTime, double[] endTime, float[] startPosition, float[] startVelocity, float[] endPosition, float[] endVelocity, double[] time, float[] positions, Simd simd)
        {
            Status result;
            fixed (double* startTimePinned = startTime)
            fixed (double* endTimePinned = endTime)
            fixed (float* startPositionPinned = startPosition)
            fixed (float* startVelocityPinned = startVelocity)
            fixed (float* endPositionPinned = endPosition)
            fixed (float* endVelocityPinned = endVelocity)
            fixed (double* timePinned = time)
            fixed (float* positionsPinned = positions)
            result = segment_positions_f(startTimePinned, Native.Length(startTime), endTimePinned, Native.Length(endTime), startPositionPinned, Native.Length(startPosition), startVelocityPinned, Native.Length(startVelocity), endPositionPinned, Native.Length(endPosition), endVelocityPinned, Native.Length(endVelocity), timePinned, Native.Length(time), positionsPinned, Native.Length(positions), simd);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_segment_positions_f", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status segment_positions_f(double* startTime, UIntPtr startTimeLength, double* endTime, UIntPtr endTimeLength, float* startPosition, UIntPtr startPositionLength, float* startVelocity, UIntPtr startVelocityLength, float* endPosition, UIntPtr endPositionLength, float* endVelocity, UIntPtr endVelocityLength, double* time, UIntPtr timeLength, float* positions, UIntPtr positionsLength, Simd simd);

        /// <summary>Whether to send this snapshot, which the filter then takes as sent.</summary>
        public static Status ShouldSend(ref SendFilter filter, Snapshot snapshot, out Bool send)
        {
            send = default(Bool);
            Status result;
            fixed (SendFilter* filterPinned = &filter)
            fixed (Bool* sendPinned = &send)
            result = should_send(filterPinned, &snapshot, sendPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_should_send", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status should_send(SendFilter* filter, Snapshot* snapshot, Bool* send);

        /// <summary>A weapon that fires a fan of bullets.</summary>
        public static Status FanEmitter(uint bullets, double halfAngle, double speed, double interval, out WeaponDefinition definition)
        {
            definition = default(WeaponDefinition);
            Status result;
            fixed (WeaponDefinition* definitionPinned = &definition)
            result = fan_emitter(bullets, halfAngle, speed, interval, definitionPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_fan_emitter", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status fan_emitter(uint bullets, double halfAngle, double speed, double interval, WeaponDefinition* definition);

        /// <summary>A weapon that fires a ring of bullets, and turns it at each shot.</summary>
        public static Status SpiralEmitter(uint bullets, double turnPerShot, double speed, double interval, out WeaponDefinition definition)
        {
            definition = default(WeaponDefinition);
            Status result;
            fixed (WeaponDefinition* definitionPinned = &definition)
            result = spiral_emitter(bullets, turnPerShot, speed, interval, definitionPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_spiral_emitter", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status spiral_emitter(uint bullets, double turnPerShot, double speed, double interval, WeaponDefinition* definition);

        /// <summary>The kind and size of the message at the front of a packet.</summary>
        public static Status PeekMessage(byte[] bytes, out MessageHeader header)
        {
            header = default(MessageHeader);
            Status result;
            fixed (byte* bytesPinned = bytes)
            fixed (MessageHeader* headerPinned = &header)
            result = peek_message(bytesPinned, Native.Length(bytes), headerPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_peek_message", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status peek_message(byte* bytes, UIntPtr bytesLength, MessageHeader* header);

    }

    public sealed unsafe class Trajectory : SafeHandle
    {
        private Trajectory() : base(IntPtr.Zero, true) { }
        public override bool IsInvalid { get { return handle == IntPtr.Zero; } }
        protected override bool ReleaseHandle() { Destroy(handle); return true; }
        [DllImport(Native.Library, EntryPoint = "deadeye_trajectory_destroy", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Destroy(IntPtr self);

        /// <summary>An ordered list of timed states.</summary>
        public static Status Create(TrajectoryOptions options, out Trajectory created)
        {
            Status result;
            result = trajectory_create(&options, out created);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_trajectory_create", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status trajectory_create(TrajectoryOptions* options, out Trajectory created);

        /// <summary>Replaces the first state.</summary>
        public Status SetStart(double time, State state)
        {
            Status result;
            result = trajectory_set_start(this, time, &state);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_trajectory_set_start", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status trajectory_set_start(Trajectory self, double time, State* state);

        /// <summary>Replaces the last state.</summary>
        public Status SetEnd(double time, State state)
        {
            Status result;
            result = trajectory_set_end(this, time, &state);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_trajectory_set_end", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status trajectory_set_end(Trajectory self, double time, State* state);

        /// <summary>Keeps only the old last state and this one.</summary>
        public Status Update(double time, State state)
        {
            Status result;
            result = trajectory_update(this, time, &state);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_trajectory_update", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status trajectory_update(Trajectory self, double time, State* state);

        /// <summary>Appends a later state.</summary>
        public Status Add(double time, State state)
        {
            Status result;
            result = trajectory_add(this, time, &state);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_trajectory_add", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status trajectory_add(Trajectory self, double time, State* state);

        /// <summary>Drops the states that no query from this time on needs.</summary>
        public Status DropBefore(double time)
        {
            Status result;
            result = trajectory_drop_before(this, time);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_trajectory_drop_before", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status trajectory_drop_before(Trajectory self, double time);

        /// <summary>Drops all states.</summary>
        public Status Clear()
        {
            Status result;
            result = trajectory_clear(this);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_trajectory_clear", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status trajectory_clear(Trajectory self);

        /// <summary>The number of states.</summary>
        public Status Size(out uint size)
        {
            size = default(uint);
            Status result;
            fixed (uint* sizePinned = &size)
            result = trajectory_size(this, sizePinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_trajectory_size", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status trajectory_size(Trajectory self, uint* size);

        /// <summary>The whole state at a time.</summary>
        public Status Sample(double time, out Sample sample)
        {
            sample = default(Sample);
            Status result;
            fixed (Sample* samplePinned = &sample)
            result = trajectory_sample(this, time, samplePinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_trajectory_sample", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status trajectory_sample(Trajectory self, double time, Sample* sample);

        /// <summary>The position at a time.</summary>
        public Status Position(double time, out Vec3 position)
        {
            position = default(Vec3);
            Status result;
            fixed (Vec3* positionPinned = &position)
            result = trajectory_position(this, time, positionPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_trajectory_position", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status trajectory_position(Trajectory self, double time, Vec3* position);

        /// <summary>The sum of equal-time chords.</summary>
        public Status ChordDistance(double from, double to, uint chords, out double distance)
        {
            distance = default(double);
            Status result;
            fixed (double* distancePinned = &distance)
            result = trajectory_chord_distance(this, from, to, chords, distancePinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_trajectory_chord_distance", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status trajectory_chord_distance(Trajectory self, double from, double to, uint chords, double* distance);

        /// <summary>The distance travelled.</summary>
        public Status Distance(double from, double to, double tolerance, out double distance)
        {
            distance = default(double);
            Status result;
            fixed (double* distancePinned = &distance)
            result = trajectory_distance(this, from, to, tolerance, distancePinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_trajectory_distance", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status trajectory_distance(Trajectory self, double from, double to, double tolerance, double* distance);

        /// <summary>When it has gone a distance.</summary>
        public Status TimeAtDistance(double from, double distance, double tolerance, out double time)
        {
            time = default(double);
            Status result;
            fixed (double* timePinned = &time)
            result = trajectory_time_at_distance(this, from, distance, tolerance, timePinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_trajectory_time_at_distance", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status trajectory_time_at_distance(Trajectory self, double from, double distance, double tolerance, double* time);

        /// <summary>Aims at this trajectory.</summary>
        public Status Aim(double now, AimRequest request, out Shot shot)
        {
            shot = default(Shot);
            Status result;
            fixed (Shot* shotPinned = &shot)
            result = trajectory_aim(this, now, &request, shotPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_trajectory_aim", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status trajectory_aim(Trajectory self, double now, AimRequest* request, Shot* shot);

    }

    public sealed unsafe class Tracker : SafeHandle
    {
        private Tracker() : base(IntPtr.Zero, true) { }
        public override bool IsInvalid { get { return handle == IntPtr.Zero; } }
        protected override bool ReleaseHandle() { Destroy(handle); return true; }
        [DllImport(Native.Library, EntryPoint = "deadeye_tracker_destroy", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Destroy(IntPtr self);

        /// <summary>Follows one sender's entities.</summary>
        public static Status Create(TrackerOptions options, out Tracker created)
        {
            Status result;
            result = tracker_create(&options, out created);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_tracker_create", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status tracker_create(TrackerOptions* options, out Tracker created);

        /// <summary>Takes a snapshot.</summary>
        public Status Receive(uint id, Snapshot snapshot, double arrival)
        {
            Status result;
            result = tracker_receive(this, id, &snapshot, arrival);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_tracker_receive", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status tracker_receive(Tracker self, uint id, Snapshot* snapshot, double arrival);

        /// <summary>Forgets an entity.</summary>
        public Status Remove(uint id)
        {
            Status result;
            result = tracker_remove(this, id);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_tracker_remove", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status tracker_remove(Tracker self, uint id);

        /// <summary>Moves both views to the local time.</summary>
        public Status Advance(double now)
        {
            Status result;
            result = tracker_advance(this, now);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_tracker_advance", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status tracker_advance(Tracker self, double now);

        /// <summary>The entity a little in the past, interpolated.</summary>
        public Status Delayed(uint id, out View view)
        {
            view = default(View);
            Status result;
            fixed (View* viewPinned = &view)
            result = tracker_delayed(this, id, viewPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_tracker_delayed", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status tracker_delayed(Tracker self, uint id, View* view);

        /// <summary>The entity now, with corrections blended in.</summary>
        public Status Present(uint id, out View view)
        {
            view = default(View);
            Status result;
            fixed (View* viewPinned = &view)
            result = tracker_present(this, id, viewPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_tracker_present", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status tracker_present(Tracker self, uint id, View* view);

        /// <summary>The position of least error at a local time.</summary>
        public Status Expected(uint id, double at, out Estimate estimate)
        {
            estimate = default(Estimate);
            Status result;
            fixed (Estimate* estimatePinned = &estimate)
            result = tracker_expected(this, id, at, estimatePinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_tracker_expected", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status tracker_expected(Tracker self, uint id, double at, Estimate* estimate);

        /// <summary>The position most likely to be hit.</summary>
        public Status Likeliest(uint id, double at, double radius, out Estimate estimate)
        {
            estimate = default(Estimate);
            Status result;
            fixed (Estimate* estimatePinned = &estimate)
            result = tracker_likeliest(this, id, at, radius, estimatePinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_tracker_likeliest", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status tracker_likeliest(Tracker self, uint id, double at, double radius, Estimate* estimate);

        /// <summary>Aims at its likeliest path, or with a radius of 0 at its expected one.</summary>
        public Status Aim(uint id, double now, double radius, AimRequest request, out Shot shot)
        {
            shot = default(Shot);
            Status result;
            fixed (Shot* shotPinned = &shot)
            result = tracker_aim(this, id, now, radius, &request, shotPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_tracker_aim", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status tracker_aim(Tracker self, uint id, double now, double radius, AimRequest* request, Shot* shot);

        /// <summary>The sender's clock, and the moment on show.</summary>
        public Status Clock(out ClockEstimate clock)
        {
            clock = default(ClockEstimate);
            Status result;
            fixed (ClockEstimate* clockPinned = &clock)
            result = tracker_clock(this, clockPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_tracker_clock", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status tracker_clock(Tracker self, ClockEstimate* clock);

    }

    public sealed unsafe class History : SafeHandle
    {
        private History() : base(IntPtr.Zero, true) { }
        public override bool IsInvalid { get { return handle == IntPtr.Zero; } }
        protected override bool ReleaseHandle() { Destroy(handle); return true; }
        [DllImport(Native.Library, EntryPoint = "deadeye_history_destroy", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Destroy(IntPtr self);

        /// <summary>A server's record of where entities were.</summary>
        public static Status Create(HistoryOptions options, out History created)
        {
            Status result;
            result = history_create(&options, out created);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_history_create", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status history_create(HistoryOptions* options, out History created);

        /// <summary>Takes a snapshot.</summary>
        public Status Record(uint id, Snapshot snapshot)
        {
            Status result;
            result = history_record(this, id, &snapshot);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_history_record", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status history_record(History self, uint id, Snapshot* snapshot);

        /// <summary>Forgets an entity.</summary>
        public Status Remove(uint id)
        {
            Status result;
            result = history_remove(this, id);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_history_remove", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status history_remove(History self, uint id);

        /// <summary>The entity as it was.</summary>
        public Status Rewind(uint id, double time, out View view)
        {
            view = default(View);
            Status result;
            fixed (View* viewPinned = &view)
            result = history_rewind(this, id, time, viewPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_history_rewind", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status history_rewind(History self, uint id, double time, View* view);

    }

    public sealed unsafe class Weapon : SafeHandle
    {
        private Weapon() : base(IntPtr.Zero, true) { }
        public override bool IsInvalid { get { return handle == IntPtr.Zero; } }
        protected override bool ReleaseHandle() { Destroy(handle); return true; }
        [DllImport(Native.Library, EntryPoint = "deadeye_weapon_destroy", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Destroy(IntPtr self);

        /// <summary>A checked definition, with copies of its lists.</summary>
        public static Status Create(WeaponDefinition definition, Vec2[] points, Vec2[] recoil, out Weapon created)
        {
            Status result;
            fixed (Vec2* pointsPinned = points)
            fixed (Vec2* recoilPinned = recoil)
            result = weapon_create(&definition, pointsPinned, Native.Length(points), recoilPinned, Native.Length(recoil), out created);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_weapon_create", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status weapon_create(WeaponDefinition* definition, Vec2* points, UIntPtr pointsLength, Vec2* recoil, UIntPtr recoilLength, out Weapon created);

        /// <summary>A full magazine and reserve.</summary>
        public Status InitialState(out WeaponState state)
        {
            state = default(WeaponState);
            Status result;
            fixed (WeaponState* statePinned = &state)
            result = weapon_initial_state(this, statePinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_weapon_initial_state", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status weapon_initial_state(Weapon self, WeaponState* state);

        /// <summary>Runs one tick.</summary>
        public Status Operate(ref WeaponState state, WeaponTick tick, WeaponInput[] inputs, WeaponEvent[] events, out int count)
        {
            var written = UIntPtr.Zero;
            Status result;
            fixed (WeaponState* statePinned = &state)
            fixed (WeaponInput* inputsPinned = inputs)
            fixed (WeaponEvent* eventsPinned = events)
            result = weapon_operate(this, statePinned, &tick, inputsPinned, Native.Length(inputs), eventsPinned, Native.Length(events), &written);
            count = (int)written;
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_weapon_operate", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status weapon_operate(Weapon self, WeaponState* state, WeaponTick* tick, WeaponInput* inputs, UIntPtr inputsLength, WeaponEvent* events, UIntPtr eventsLength, UIntPtr* count);

        /// <summary>One pellet of a shot.</summary>
        public Status Pellet(WeaponEvent shot, uint index, out Projectile projectile)
        {
            projectile = default(Projectile);
            Status result;
            fixed (Projectile* projectilePinned = &projectile)
            result = weapon_pellet(this, &shot, index, projectilePinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_weapon_pellet", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status weapon_pellet(Weapon self, WeaponEvent* shot, uint index, Projectile* projectile);

        /// <summary>The present cone.</summary>
        public Status HalfAngle(WeaponState state, double time, double muzzleSpeed, double stance, out double halfAngle)
        {
            halfAngle = default(double);
            Status result;
            fixed (double* halfAnglePinned = &halfAngle)
            result = weapon_half_angle(this, &state, time, muzzleSpeed, stance, halfAnglePinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_weapon_half_angle", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status weapon_half_angle(Weapon self, WeaponState* state, double time, double muzzleSpeed, double stance, double* halfAngle);

    }

    public sealed unsafe class World : SafeHandle
    {
        private World() : base(IntPtr.Zero, true) { }
        public override bool IsInvalid { get { return handle == IntPtr.Zero; } }
        protected override bool ReleaseHandle() { Destroy(handle); return true; }
        [DllImport(Native.Library, EntryPoint = "deadeye_world_destroy", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Destroy(IntPtr self);

        /// <summary>Flies projectiles and sweeps them against colliders.</summary>
        public static Status Create(WorldOptions options, ProjectileType[] types, out World created)
        {
            Status result;
            fixed (ProjectileType* typesPinned = types)
            result = world_create(&options, typesPinned, Native.Length(types), out created);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_create", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_create(WorldOptions* options, ProjectileType* types, UIntPtr typesLength, out World created);

        /// <summary>Adds a target or a wall.</summary>
        public Status AddCollider(Collider collider, out ColliderHandle handle)
        {
            handle = default(ColliderHandle);
            Status result;
            fixed (ColliderHandle* handlePinned = &handle)
            result = world_add_collider(this, &collider, handlePinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_add_collider", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_add_collider(World self, Collider* collider, ColliderHandle* handle);

        /// <summary>Replaces a collider as of now.</summary>
        public Status UpdateCollider(ColliderHandle handle, Collider collider, Bool teleport)
        {
            Status result;
            result = world_update_collider(this, &handle, &collider, teleport);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_update_collider", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_update_collider(World self, ColliderHandle* handle, Collider* collider, Bool teleport);

        /// <summary>Removes a collider.</summary>
        public Status RemoveCollider(ColliderHandle handle)
        {
            Status result;
            result = world_remove_collider(this, &handle);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_remove_collider", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_remove_collider(World self, ColliderHandle* handle);

        /// <summary>A collider as it is now.</summary>
        public Status Collider(ColliderHandle handle, out Collider collider)
        {
            collider = default(Collider);
            Status result;
            fixed (Collider* colliderPinned = &collider)
            result = world_collider(this, &handle, colliderPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_collider", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_collider(World self, ColliderHandle* handle, Collider* collider);

        /// <summary>Launches a projectile.</summary>
        public Status Spawn(Projectile projectile, out ProjectileHandle handle)
        {
            handle = default(ProjectileHandle);
            Status result;
            fixed (ProjectileHandle* handlePinned = &handle)
            result = world_spawn(this, &projectile, handlePinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_spawn", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_spawn(World self, Projectile* projectile, ProjectileHandle* handle);

        /// <summary>Launches all the pellets of a shot, or none.</summary>
        public Status Fire(Weapon weapon, WeaponEvent shot)
        {
            Status result;
            result = world_fire(this, weapon, &shot);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_fire", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_fire(World self, Weapon weapon, WeaponEvent* shot);

        /// <summary>Moves or redirects a projectile.</summary>
        public Status UpdateProjectile(ProjectileHandle handle, Body body)
        {
            Status result;
            result = world_update_projectile(this, &handle, &body);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_update_projectile", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_update_projectile(World self, ProjectileHandle* handle, Body* body);

        /// <summary>Removes a projectile.</summary>
        public Status RemoveProjectile(ProjectileHandle handle)
        {
            Status result;
            result = world_remove_projectile(this, &handle);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_remove_projectile", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_remove_projectile(World self, ProjectileHandle* handle);

        /// <summary>Sets or ends a projectile's homing.</summary>
        public Status HomeOn(ProjectileHandle handle, ColliderHandle target)
        {
            Status result;
            result = world_home_on(this, &handle, &target);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_home_on", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_home_on(World self, ProjectileHandle* handle, ColliderHandle* target);

        /// <summary>A projectile as it is now.</summary>
        public Status Body(ProjectileHandle handle, out Body body)
        {
            body = default(Body);
            Status result;
            fixed (Body* bodyPinned = &body)
            result = world_body(this, &handle, bodyPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_body", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_body(World self, ProjectileHandle* handle, Body* body);

        /// <summary>How many are live.</summary>
        public Status ProjectileCount(out uint size)
        {
            size = default(uint);
            Status result;
            fixed (uint* sizePinned = &size)
            result = world_projectile_count(this, sizePinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_projectile_count", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_projectile_count(World self, uint* size);

        /// <summary>Copies x, y, z of each live projectile in turn, for a renderer.</summary>
        public Status Positions(float[] positions, out int count)
        {
            var written = UIntPtr.Zero;
            Status result;
            fixed (float* positionsPinned = positions)
            result = world_positions(this, positionsPinned, Native.Length(positions), &written);
            count = (int)written;
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_positions", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_positions(World self, float* positions, UIntPtr positionsLength, UIntPtr* count);

        /// <summary>The same for velocities.</summary>
        public Status Velocities(float[] velocities, out int count)
        {
            var written = UIntPtr.Zero;
            Status result;
            fixed (float* velocitiesPinned = velocities)
            result = world_velocities(this, velocitiesPinned, Native.Length(velocities), &written);
            count = (int)written;
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_velocities", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_velocities(World self, float* velocities, UIntPtr velocitiesLength, UIntPtr* count);

        /// <summary>Their labels, in the same order.</summary>
        public Status Labels(Label[] labels, out int count)
        {
            var written = UIntPtr.Zero;
            Status result;
            fixed (Label* labelsPinned = labels)
            result = world_labels(this, labelsPinned, Native.Length(labels), &written);
            count = (int)written;
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_labels", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_labels(World self, Label* labels, UIntPtr labelsLength, UIntPtr* count);

        /// <summary>Their handles, in the same order.</summary>
        public Status Handles(ProjectileHandle[] handles, out int count)
        {
            var written = UIntPtr.Zero;
            Status result;
            fixed (ProjectileHandle* handlesPinned = handles)
            result = world_handles(this, handlesPinned, Native.Length(handles), &written);
            count = (int)written;
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_handles", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_handles(World self, ProjectileHandle* handles, UIntPtr handlesLength, UIntPtr* count);

        /// <summary>Runs one tick to a clock time. When FULL, the count is how many events there are.</summary>
        public Status Advance(double end, Event[] events, out int count)
        {
            var written = UIntPtr.Zero;
            Status result;
            fixed (Event* eventsPinned = events)
            result = world_advance(this, end, eventsPinned, Native.Length(events), &written);
            count = (int)written;
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_advance", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_advance(World self, double end, Event* events, UIntPtr eventsLength, UIntPtr* count);

        /// <summary>Judges an instant shot against the targets at its time.</summary>
        public Status Hitscan(Projectile shot, double range, Event[] events, out int count)
        {
            var written = UIntPtr.Zero;
            Status result;
            fixed (Event* eventsPinned = events)
            result = world_hitscan(this, &shot, range, eventsPinned, Native.Length(events), &written);
            count = (int)written;
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_hitscan", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_hitscan(World self, Projectile* shot, double range, Event* events, UIntPtr eventsLength, UIntPtr* count);

        /// <summary>Where a projectile would go.</summary>
        public Status Preview(Projectile projectile, double duration, Vec3[] points)
        {
            Status result;
            fixed (Vec3* pointsPinned = points)
            result = world_preview(this, &projectile, duration, pointsPinned, Native.Length(points));
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_preview", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_preview(World self, Projectile* projectile, double duration, Vec3* points, UIntPtr pointsLength);

        /// <summary>What would happen to it.</summary>
        public Status PreviewEvents(Projectile projectile, double duration, Event[] events, out int count)
        {
            var written = UIntPtr.Zero;
            Status result;
            fixed (Event* eventsPinned = events)
            result = world_preview_events(this, &projectile, duration, eventsPinned, Native.Length(events), &written);
            count = (int)written;
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_preview_events", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_preview_events(World self, Projectile* projectile, double duration, Event* events, UIntPtr eventsLength, UIntPtr* count);

        /// <summary>The targets on any of the mask's layers within a radius of a point, nearest first.</summary>
        public Status Neighbors(Vec3 point, double radius, uint mask, Neighbor[] found, out int count)
        {
            var written = UIntPtr.Zero;
            Status result;
            fixed (Neighbor* foundPinned = found)
            result = world_neighbors(this, &point, radius, mask, foundPinned, Native.Length(found), &written);
            count = (int)written;
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_neighbors", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_neighbors(World self, Vec3* point, double radius, uint mask, Neighbor* found, UIntPtr foundLength, UIntPtr* count);

        /// <summary>Takes on another world's whole state.</summary>
        public Status CopyFrom(World other)
        {
            Status result;
            result = world_copy_from(this, other);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_copy_from", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_copy_from(World self, World other);

        /// <summary>Of the whole state.</summary>
        public Status Hash(out ulong hash)
        {
            hash = default(ulong);
            Status result;
            fixed (ulong* hashPinned = &hash)
            result = world_hash(this, hashPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_hash", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_hash(World self, ulong* hash);

        /// <summary>The present.</summary>
        public Status Time(out double time)
        {
            time = default(double);
            Status result;
            fixed (double* timePinned = &time)
            result = world_time(this, timePinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_world_time", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status world_time(World self, double* time);

    }

    public sealed unsafe class Protocol : SafeHandle
    {
        private Protocol() : base(IntPtr.Zero, true) { }
        public override bool IsInvalid { get { return handle == IntPtr.Zero; } }
        protected override bool ReleaseHandle() { Destroy(handle); return true; }
        [DllImport(Native.Library, EntryPoint = "deadeye_protocol_destroy", CallingConvention = CallingConvention.Cdecl)]
        private static extern void Destroy(IntPtr self);

        /// <summary>Encodes and decodes messages. Decoding is safe on any bytes.</summary>
        public static Status Create(ProtocolOptions options, out Protocol created)
        {
            Status result;
            result = protocol_create(&options, out created);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_protocol_create", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status protocol_create(ProtocolOptions* options, out Protocol created);

        /// <summary>Copies a weapon in. All together may have 4,096 pattern and recoil points.</summary>
        public Status AddWeapon(Weapon weapon)
        {
            Status result;
            result = protocol_add_weapon(this, weapon);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_protocol_add_weapon", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status protocol_add_weapon(Protocol self, Weapon weapon);

        /// <summary>What was agreed.</summary>
        public Status AgreedOptions(out ProtocolOptions options)
        {
            options = default(ProtocolOptions);
            Status result;
            fixed (ProtocolOptions* optionsPinned = &options)
            result = protocol_agreed_options(this, optionsPinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_protocol_agreed_options", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status protocol_agreed_options(Protocol self, ProtocolOptions* options);

        /// <summary>How many weapons were agreed.</summary>
        public Status WeaponCount(out uint size)
        {
            size = default(uint);
            Status result;
            fixed (uint* sizePinned = &size)
            result = protocol_weapon_count(this, sizePinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_protocol_weapon_count", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status protocol_weapon_count(Protocol self, uint* size);

        /// <summary>A copy of one, for the caller to destroy.</summary>
        public Status Weapon(uint index, out Weapon created)
        {
            Status result;
            result = protocol_weapon(this, index, out created);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_protocol_weapon", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status protocol_weapon(Protocol self, uint index, out Weapon created);

        /// <summary>Everything that the other side must agree on.</summary>
        public Status EncodeHandshake(byte[] bytes, out int count)
        {
            var written = UIntPtr.Zero;
            Status result;
            fixed (byte* bytesPinned = bytes)
            result = protocol_encode_handshake(this, bytesPinned, Native.Length(bytes), &written);
            count = (int)written;
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_protocol_encode_handshake", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status protocol_encode_handshake(Protocol self, byte* bytes, UIntPtr bytesLength, UIntPtr* count);

        /// <summary>Takes on the other side's options and weapons.</summary>
        public Status DecodeHandshake(byte[] bytes)
        {
            Status result;
            fixed (byte* bytesPinned = bytes)
            result = protocol_decode_handshake(this, bytesPinned, Native.Length(bytes));
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_protocol_decode_handshake", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status protocol_decode_handshake(Protocol self, byte* bytes, UIntPtr bytesLength);

        /// <summary>At most 42 bytes.</summary>
        public Status EncodeSnapshot(SnapshotMessage message, byte[] bytes, out int count)
        {
            var written = UIntPtr.Zero;
            Status result;
            fixed (byte* bytesPinned = bytes)
            result = protocol_encode_snapshot(this, &message, bytesPinned, Native.Length(bytes), &written);
            count = (int)written;
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_protocol_encode_snapshot", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status protocol_encode_snapshot(Protocol self, SnapshotMessage* message, byte* bytes, UIntPtr bytesLength, UIntPtr* count);

        /// <summary>Reads one snapshot.</summary>
        public Status DecodeSnapshot(byte[] bytes, out SnapshotMessage message)
        {
            message = default(SnapshotMessage);
            Status result;
            fixed (byte* bytesPinned = bytes)
            fixed (SnapshotMessage* messagePinned = &message)
            result = protocol_decode_snapshot(this, bytesPinned, Native.Length(bytes), messagePinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_protocol_decode_snapshot", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status protocol_decode_snapshot(Protocol self, byte* bytes, UIntPtr bytesLength, SnapshotMessage* message);

        /// <summary>40 bytes.</summary>
        public Status EncodeShot(ShotMessage message, byte[] bytes, out int count)
        {
            var written = UIntPtr.Zero;
            Status result;
            fixed (byte* bytesPinned = bytes)
            result = protocol_encode_shot(this, &message, bytesPinned, Native.Length(bytes), &written);
            count = (int)written;
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_protocol_encode_shot", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status protocol_encode_shot(Protocol self, ShotMessage* message, byte* bytes, UIntPtr bytesLength, UIntPtr* count);

        /// <summary>Reads one shot, to fire from the protocol's weapon. The sender fires from this too.</summary>
        public Status DecodeShot(byte[] bytes, Bool flat, out ShotMessage message)
        {
            message = default(ShotMessage);
            Status result;
            fixed (byte* bytesPinned = bytes)
            fixed (ShotMessage* messagePinned = &message)
            result = protocol_decode_shot(this, bytesPinned, Native.Length(bytes), flat, messagePinned);
            return result;
        }

        [DllImport(Native.Library, EntryPoint = "deadeye_protocol_decode_shot", CallingConvention = CallingConvention.Cdecl)]
        private static extern Status protocol_decode_shot(Protocol self, byte* bytes, UIntPtr bytesLength, Bool flat, ShotMessage* message);

    }

}
