using System;
using Deadeye.Gameplay;
using UnityEngine;

namespace DeadeyeSamples
{
    /// <summary>Turns to lead a moving target, and fires whenever the shot has a clear path through the level.</summary>
    public sealed class SentryTurret : MonoBehaviour
    {
        private const int MaxProjectiles = 256;

        [SerializeField] private Transform target = null;
        [SerializeField] private float targetRadius = 0.5f;
        [SerializeField, Tooltip("What stops shots. Each mesh needs Read/Write on.")]
        private MeshFilter[] level = new MeshFilter[0];
        [SerializeField] private WeaponDefinition gun = DefaultGun();
        [SerializeField] private ProjectileType shell = DefaultShell();
        [SerializeField] private Turret mount = DefaultMount();

        private Weapon weapon;
        private WeaponState weaponState;
        private ProjectileWorld world;
        private HitCollider targetShape;
        private ColliderHandle targetHandle;
        private double now;

        // Made once, so that a tick makes no garbage.
        private readonly WeaponInput[] trigger = new WeaponInput[1];
        private readonly WeaponEvent[] weaponEvents = new WeaponEvent[16];
        private readonly Vector3[] positions = new Vector3[MaxProjectiles];
        private ShotEvent[] events = new ShotEvent[16];

        public int Shots { get; private set; }
        public int Hits { get; private set; }

        private static WeaponDefinition DefaultGun()
        {
            WeaponDefinition definition = WeaponDefinition.Default;
            definition.Speed = 40;
            definition.Interval = 0.25;
            return definition;
        }

        private static ProjectileType DefaultShell()
        {
            ProjectileType type = ProjectileType.Default;
            type.Flight.Gravity = new Vec3(0, -9.81, 0);
            type.Radius = 0.05;
            return type;
        }

        private static Turret DefaultMount()
        {
            Turret turret = Turret.Default;
            turret.Up = Vector3.up;
            turret.TurnRate = 120 * Mathf.Deg2Rad;
            turret.TurnTolerance = 1 * Mathf.Deg2Rad;
            turret.MaxPitch = 30 * Mathf.Deg2Rad;
            return turret;
        }

        // Native objects are made here and freed in OnDisable, which also serves when the editor reloads scripts.
        private void OnEnable()
        {
            Weapon.Create(gun, Array.Empty<Vec2>(), Array.Empty<Vec2>(), out weapon).OrThrow();
            weapon.InitialState(out weaponState).OrThrow();

            WorldOptions options = WorldOptions.Default;
            options.MaxProjectiles = MaxProjectiles;
            options.StartTime = now;
            ProjectileWorld.Create(options, new[] { shell }, out world).OrThrow();
            foreach (MeshFilter piece in level)
            {
                LevelMesh.Create(piece.sharedMesh, piece.transform, out LevelMesh mesh).OrThrow();
                using (mesh) world.AddMesh(mesh, out ColliderHandle _).OrThrow();
            }

            targetShape = HitCollider.Default;
            targetShape.Position = target.position;
            targetShape.Radius = targetRadius;
            world.AddCollider(targetShape, out targetHandle).OrThrow();
        }

        private void OnDisable()
        {
            world?.Dispose();
            weapon?.Dispose();
            world = null;
        }

        private void FixedUpdate()
        {
            double step = Time.fixedDeltaTime;
            FollowTarget(step);
            bool isOnTarget = Aim(step, out Shot shot);
            Operate(isOnTarget, shot, step);
            now += step;
            FlyProjectiles();
        }

        private void FollowTarget(double step)
        {
            Vec3 position = target.position;
            targetShape.Velocity = (position - targetShape.Position) / step;
            targetShape.Position = position;
            world.UpdateCollider(targetHandle, targetShape).OrThrow();
        }

        /// <summary>Turns towards the shot, if there is one, and says whether it can be fired now.</summary>
        private bool Aim(double step, out Shot shot)
        {
            Turret turret = mount;
            turret.Direction = transform.forward;

            AimRequest request = AimRequest.Default;
            request.Shooter.Position = transform.position;
            request.Target.Position = targetShape.Position;
            request.Target.Velocity = targetShape.Velocity;
            request.Speed = gun.Speed;
            request.Flight = shell.Flight;
            request.Turret = turret;

            LineOfFire line = LineOfFire.Default;
            line.Target = targetHandle;
            line.Radius = shell.Radius;
            Status status = world.AimClear(request, out ClearShot clear, line);
            shot = clear.Shot;
            if (status != Status.Ok) return false;

            Api.TurnTurret(turret, shot.Direction, step, request.Flight.Gravity, out Vec3 direction).OrThrow();
            transform.rotation = Quaternion.LookRotation((Vector3)direction);
            return shot.FireTime <= step;
        }

        private void Operate(bool isOnTarget, Shot shot, double step)
        {
            WeaponTick tick = WeaponTick.Default;
            tick.Start = now;
            tick.End = now + step;
            tick.Muzzle = Muzzle.Of(transform);
            if (isOnTarget) tick.Muzzle.Position = shot.Muzzle;

            trigger[0] = new WeaponInput { Time = now, Kind = isOnTarget ? WeaponInputKind.Press : WeaponInputKind.Release };
            weapon.Operate(ref weaponState, tick, trigger, weaponEvents, out int count).OrThrow();
            for (int i = 0; i < count; i++)
            {
                if (weaponEvents[i].Kind != WeaponEventKind.Shot) continue;
                world.Fire(weapon, weaponEvents[i]).OrThrow();
                Shots++;
            }
        }

        private void FlyProjectiles()
        {
            Status status = world.Advance(now, events, out int count);
            if (status == Status.Full)
            {
                // The world has not moved, and the count is the room that it needs.
                events = new ShotEvent[2 * count];
                status = world.Advance(now, events, out count);
            }
            status.OrThrow();
            for (int i = 0; i < count; i++)
            {
                if (events[i].Kind != EventKind.Hit) continue;
                Hits++;
                Debug.Log("Hit!", this);
            }
        }

        private void OnDrawGizmos()
        {
            if (world == null) return;
            world.Positions(positions, out int count).OrThrow();
            for (int i = 0; i < count; i++) Gizmos.DrawSphere(positions[i], 0.1f);
        }
    }
}
