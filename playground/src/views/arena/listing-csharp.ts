// The shot as a C# program.
import type { Vec3 } from 'deadeye';
import { csharp } from '../../code';
import { coordinates, floatLiteral, inComment, levelArrays, lineForEach, wrapped, type Listing } from './listing';
import { bodyParts, patrolSeconds, strideSeconds } from './rig';
import { placementOf, sheetThickness } from './setup';
import * as weapons from './weapons';

const vector = (value: Vec3) => `new Vec3(${coordinates(value)})`;
const capitalised = (word: string) => word[0].toUpperCase() + word.slice(1);

function aiming({ shot, launch }: Listing): string {
  if (launch) return `shot.Velocity = ${vector(launch.velocity)};\n        shot.Lifetime = ${launch.lifetime};`;
  return `var request = BankRequest.Default;
        request.Shooter.Position = shot.Position;
        request.Target.Position = ${vector(shot.aim)};
        request.Speed = ${weapons.speeds.grenade};
        request.MaxBounces = ${weapons.bankSearch.maxBounces};
        request.Within = ${weapons.bankSearch.within};
        world.AimBank(request, out BankShot bank).OrThrow();
        shot.Velocity = bank.Shot.Velocity;
        shot.Lifetime = bank.Shot.Time + ${weapons.fuseDelay};  // The fuse ends as it gets there.`;
}

function firing({ shot }: Listing): string {
  if (shot.weapon === 'rifle') {
    return `world.Hitscan(shot, ${weapons.rifleRange}, events, out count).OrThrow();
        for (int i = 0; i < count; i++) Print(events[i]);`;
  }
  return `world.Spawn(shot, out ProjectileHandle handle).OrThrow();
        var victims = new Victim[Players.Length];
        while (true) {
            world.Advance(++tick / ${weapons.tickRate}.0, events, out count).OrThrow();
            for (int i = 0; i < count; i++) Print(events[i]);
            if (count > 0 && events[count - 1].IsFinal) break;
            PosePlayers(world, rigs, tick / ${weapons.tickRate}.0);
        }
        var blast = Splash.Default;
        blast.Centre = events[count - 1].Point;
        blast.Normal = events[count - 1].Normal;
        blast.Time = events[count - 1].Time;
        blast.Radius = ${shot.blastRadius};
        world.Splash(blast, victims, out count).OrThrow();
        for (int i = 0; i < count; i++) {
            Victim victim = victims[i];
            int cover = (int)Math.Floor(100 * victim.Cover + 0.5);
            Console.WriteLine($"splash {Millimetres(victim.Point)} player {victim.Id} {Limbs[victim.Part].Name} cover {cover}");
        }`;
}

export function csharpProgram(listing: Listing): string {
  const { setup, shot, levelNote } = listing;
  const { vertices, indices, materials } = levelArrays(setup);
  const { position, rotation } = placementOf(setup);
  const indent = '        ';
  const surfaces = lineForEach(setup.level.materialNames, indent, (name, i) => {
    return `Resisting(${setup.resistances[i]}),  // ${inComment(name)}`;
  });
  const limbs = lineForEach(bodyParts, indent, ({ name, joint, swing, box }) => {
    const part = `Box(Shape.${capitalised(box.shape)}, ${vector(box.position)}, ${box.radius}, ${vector(box.extent)})`;
    return `new Limb { Name = "${name}", Joint = ${joint}, Swing = ${swing}, Part = ${part} },`;
  });
  const players = lineForEach(setup.players, indent, ({ position: start, velocity, heading }) => {
    return `new Player { Position = ${vector(start)}, Velocity = ${vector(velocity)}, Heading = ${heading} },`;
  });
  return `using System;
using Deadeye.Gameplay;

class Arena {
    // ${levelNote}
    static readonly float[] Vertices = {\n${wrapped(vertices.flat().map(floatLiteral), indent)}\n    };
    static readonly uint[] Indices = {\n${wrapped(indices, indent)}\n    };
    static readonly ushort[] FaceMaterials = {\n${wrapped(materials, indent)}\n    };
    static readonly SurfaceMaterial[] Materials = {\n${surfaces}\n    };

    // Each hit box hangs from a joint at some height, and swings by some degrees.
    struct Limb { public string Name; public double Joint, Swing; public Part Part; }
    static readonly Limb[] Limbs = {\n${limbs}\n    };
    struct Player { public Vec3 Position, Velocity; public double Heading; }
    static readonly Player[] Players = {\n${players}\n    };

    static SurfaceMaterial Resisting(double resistance) {
        var material = SurfaceMaterial.Default;
        material.Resistance = resistance;
        material.SheetThickness = ${sheetThickness};
        return material;
    }

    static Part Box(Shape shape, Vec3 position, double radius, Vec3 extent) {
        var part = Part.Default;
        part.Shape = shape;
        part.Position = position;
        part.Radius = radius;
        part.Extent = extent;
        return part;
    }

    // A walk to and fro, in place of your game's animation.
    static RigPose PoseAt(Player player, double time, out BoneTransform[] bones) {
        const double patrol = ${patrolSeconds}, stride = ${strideSeconds};
        double intoTrip = time % (2 * patrol);
        bool isReturning = intoTrip >= patrol;
        Vec3 feet = player.Position + player.Velocity * (isReturning ? 2 * patrol - intoTrip : intoTrip);
        double halfYaw = (player.Heading + (isReturning ? Math.PI : 0)) / 2;
        bones = new BoneTransform[Limbs.Length];
        for (int i = 0; i < bones.Length; i++) {
            double halfPitch = Limbs[i].Swing * (Math.PI / 180) * Math.Sin(2 * Math.PI * (time / stride)) / 2;
            bones[i].Position = feet + new Vec3(0, 0, Limbs[i].Joint);
            bones[i].Rotation = new Quat(-Math.Sin(halfYaw) * Math.Sin(halfPitch), Math.Cos(halfYaw) * Math.Sin(halfPitch),
                                         Math.Sin(halfYaw) * Math.Cos(halfPitch), Math.Cos(halfYaw) * Math.Cos(halfPitch));
        }
        var pose = RigPose.Default;
        pose.Velocity = isReturning ? -player.Velocity : player.Velocity;
        return pose;
    }

    static void PosePlayers(ProjectileWorld world, ColliderHandle[] rigs, double time) {
        for (int i = 0; i < rigs.Length; i++) {
            RigPose pose = PoseAt(Players[i], time, out BoneTransform[] bones);
            world.Pose(rigs[i], pose, bones).OrThrow();
        }
    }

    static string Millimetres(Vec3 point) {
        Func<double, long> whole = metres => (long)Math.Floor(1000 * metres + 0.5);
        return FormattableString.Invariant($"{whole(point.X)} {whole(point.Y)} {whole(point.Z)}");
    }

    static void Print(ShotEvent met) {
        string victim = met.Kind == EventKind.Hit ? $" player {met.Id} {Limbs[met.Part].Name}" : "";
        Console.WriteLine($"{met.Kind.ToString().ToLowerInvariant()} {Millimetres(met.Point)}{victim}");
    }

    static void Main() {
        var type = ProjectileType.Default;
        ${csharp('type', weapons.projectileType(shot)).replaceAll('\n', `\n${indent}`)}
        var options = WorldOptions.Default;
        options.MaxRewind = ${weapons.maxRewind};
        options.MaxParts = ${setup.players.length * bodyParts.length};
        ProjectileWorld.Create(options, new[] { type }, out ProjectileWorld world, Materials).OrThrow();
        LevelMesh.Create(Vertices, Indices, MeshOptions.Default, out LevelMesh level, FaceMaterials).OrThrow();
        var placement = Placement.Default;
        placement.Position = ${vector(position)};
        placement.Rotation = new Quat(${Object.values(rotation).join(', ')});
        world.AddMesh(level, out ColliderHandle placed, placement).OrThrow();
        var shot = Projectile.Default;
        shot.Position = ${vector(weapons.muzzle)};
        ${aiming(listing)}

        Part[] parts = Array.ConvertAll(Limbs, limb => limb.Part);
        var rigs = new ColliderHandle[Players.Length];
        for (uint i = 0; i < rigs.Length; i++) {
            RigPose pose = PoseAt(Players[i], 0, out BoneTransform[] bones);
            world.AddRig(new HitRig { Id = i + 1 }, parts, pose, bones, out rigs[i]).OrThrow();
        }

        var events = new ShotEvent[4096];
        int tick = 0, count;
        while (tick < ${shot.tick}) {
            world.Advance(++tick / ${weapons.tickRate}.0, events, out count).OrThrow();
            PosePlayers(world, rigs, tick / ${weapons.tickRate}.0);
        }
        shot.Time = tick / ${weapons.tickRate}.0 - ${shot.latency};  // The server rewinds by this much.
        ${firing(listing)}
    }
}
`;
}
