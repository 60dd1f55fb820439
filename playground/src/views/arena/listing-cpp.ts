// The shot as a C++ program.
import type { Vec3 } from 'deadeye';
import { cpp } from '../../code';
import { coordinates, floatLiteral, inComment, levelArrays, lineForEach, wrapped, type Listing } from './listing';
import { bodyParts, patrolSeconds, strideSeconds } from './rig';
import { placementOf, sheetThickness } from './setup';
import * as weapons from './weapons';

const vector = (value: Vec3) => `{${coordinates(value)}}`;

function aiming({ shot, launch }: Listing): string {
  const start = `Projectile shot{.position = ${vector(weapons.muzzle)}`;
  if (launch) return `${start}, .velocity = ${vector(launch.velocity)}, .lifetime = ${launch.lifetime}};`;
  const { maxBounces, within } = weapons.bankSearch;
  return `${start}};
    const BankShot bank = aim_bank(*world, {.shooter = {shot.position}, .target = {${vector(shot.aim)}},
                                            .speed = ${weapons.speeds.grenade}, .max_bounces = ${maxBounces}, .within = ${within}});
    shot.velocity = bank.velocity;
    shot.lifetime = bank.time + ${weapons.fuseDelay};  // The fuse ends as it gets there.`;
}

function firing({ shot }: Listing): string {
  if (shot.weapon === 'rifle') {
    return `for (const Event& event : world->hitscan(shot, ${weapons.rifleRange}, events)) print(event);`;
  }
  return `(void)world->spawn(shot);
    std::vector<Victim> victims(players.size());
    while (!world->projectiles().handle.empty()) {
        for (const Event& event : world->advance(++tick / ${weapons.tickRate}.0, events)) {
            print(event);
            if (!event.is_final) continue;
            const Splash blast{.centre = event.point, .radius = ${shot.blastRadius}, .time = event.time, .normal = event.normal};
            for (const Victim& victim : world->scene().splash(blast, victims)) {
                print_point("splash", victim.point);
                std::printf(" player %u %s cover %.0f\\n", victim.id, limbs[victim.part].name, std::floor(100 * victim.cover + 0.5));
            }
        }
        pose_players();
    }`;
}

export function cppProgram(listing: Listing): string {
  const { setup, shot, levelNote } = listing;
  const { vertices, indices, materials } = levelArrays(setup);
  const { position, rotation } = placementOf(setup);
  const indent = '    ';
  const points = vertices.map((vertex) => `{${vertex.map(floatLiteral).join(', ')}}`);
  const surfaces = lineForEach(setup.level.materialNames, indent, (name, i) => {
    return `{.resistance = ${setup.resistances[i]}, .sheet_thickness = ${sheetThickness}},  // ${inComment(name)}`;
  });
  const limbs = lineForEach(bodyParts, indent, ({ name, joint, swing, box }) => {
    const part = `{Shape::${box.shape}, ${vector(box.position)}, ${box.radius}, ${vector(box.extent)}}`;
    return `{"${name}", ${joint}, ${swing}, ${part}},`;
  });
  const players = lineForEach(setup.players, indent, (player) => {
    return `{${vector(player.position)}, ${vector(player.velocity)}, ${player.heading}},`;
  });
  return `#include <cmath>
#include <cstdio>
#include <deadeye/deadeye.hpp>
#include <numbers>
#include <vector>
using namespace deadeye;

// ${levelNote}
const std::vector<Vec3f> vertices{\n${wrapped(points, indent)}\n};
const std::vector<std::uint32_t> indices{\n${wrapped(indices, indent)}\n};
const std::vector<MaterialId> face_materials{\n${wrapped(materials, indent)}\n};
const std::vector<Material> materials{\n${surfaces}\n};

// Each hit box hangs from a joint at some height, and swings by some degrees.
struct Limb { const char* name; double joint, swing; Part part; };
const std::vector<Limb> limbs{\n${limbs}\n};
struct Player { Vec3 position, velocity; double heading; };
const std::vector<Player> players{\n${players}\n};

// A walk to and fro, in place of your game's animation. The pose refers to \`bones\`.
Pose pose_at(const Player& player, double time, std::vector<Transform>& bones) {
    constexpr double pi = std::numbers::pi, patrol = ${patrolSeconds}, stride = ${strideSeconds};
    const double into_trip = std::fmod(time, 2 * patrol);
    const bool is_returning = into_trip >= patrol;
    const Vec3 feet = player.position + player.velocity * (is_returning ? 2 * patrol - into_trip : into_trip);
    const double half_yaw = (player.heading + (is_returning ? pi : 0)) / 2;
    bones.clear();
    for (const Limb& limb : limbs) {
        const double half_pitch = limb.swing * (pi / 180) * std::sin(2 * pi * (time / stride)) / 2;
        const Quat rotation{-std::sin(half_yaw) * std::sin(half_pitch), std::cos(half_yaw) * std::sin(half_pitch),
                            std::sin(half_yaw) * std::cos(half_pitch), std::cos(half_yaw) * std::cos(half_pitch)};
        bones.push_back({feet + Vec3{0, 0, limb.joint}, rotation});
    }
    return {.bones = bones, .velocity = is_returning ? -player.velocity : player.velocity};
}

void print_point(const char* kind, const Vec3& point) {
    const auto millimetres = [](double metres) { return std::floor(1000 * metres + 0.5); };
    std::printf("%s %.0f %.0f %.0f", kind, millimetres(point.x), millimetres(point.y), millimetres(point.z));
}

void print(const Event& event) {
    print_point(to_string(event.kind), event.point);
    if (event.kind == EventKind::hit) std::printf(" player %u %s", event.id, limbs[event.part].name);
    std::printf("\\n");
}

int main() {
    const ProjectileType type${cpp(weapons.projectileType(shot))};
    Result<World> world = World::create({.types = {&type, 1}, .max_rewind = ${weapons.maxRewind}, .max_parts = ${setup.players.length * bodyParts.length}, .materials = materials});
    const Result<Mesh> level = Mesh::create(vertices, indices, {.materials = face_materials});
    (void)world->add_mesh(*level, {.position = ${vector(position)}, .rotation = {${Object.values(rotation).join(', ')}}});
    ${aiming(listing)}

    std::vector<Part> parts;
    for (const Limb& limb : limbs) parts.push_back(limb.part);
    std::vector<Transform> bones;
    std::vector<ColliderHandle> rigs;
    for (EntityId i = 0; i < players.size(); ++i) rigs.push_back(*world->add_rig({parts, i + 1}, pose_at(players[i], 0, bones)));
    const auto pose_players = [&] {
        for (std::size_t i = 0; i < rigs.size(); ++i) world->pose(rigs[i], pose_at(players[i], world->time(), bones));
    };

    std::vector<Event> events(4096);
    int tick = 0;
    while (tick < ${shot.tick}) {
        (void)world->advance(++tick / ${weapons.tickRate}.0, events);
        pose_players();
    }
    shot.time = world->time() - ${shot.latency};  // The server rewinds by this much.
    ${firing(listing)}
}
`;
}
