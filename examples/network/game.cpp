#include "game.hpp"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

using namespace deadeye;

namespace game {
namespace {

// The level is a hall with a grid of pillars. Everyone runs round one of them.
constexpr int pillars_across = 6;
constexpr double pillar_spacing = 12, hall_size = pillars_across * pillar_spacing, hall_height = 6;

Vec3 pillar_foot(std::uint32_t pillar) {
    const std::uint32_t column = pillar % pillars_across, row = pillar / pillars_across % pillars_across;
    return Vec3{column + 0.5, row + 0.5} * pillar_spacing;
}

struct Triangles {
    std::vector<Vec3> vertices;
    std::vector<std::uint32_t> indices;

    void add_box(const Vec3& low, const Vec3& high) {
        const auto first = static_cast<std::uint32_t>(vertices.size());
        for (unsigned corner = 0; corner < 8; ++corner)
            vertices.push_back(
                {corner & 1U ? high.x : low.x, corner & 2U ? high.y : low.y, corner & 4U ? high.z : low.z});
        constexpr std::array<std::array<std::uint32_t, 4>, 6> faces{
            {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}}};
        for (const auto& face : faces) {
            for (const std::size_t corner : {0, 1, 2, 0, 2, 3}) indices.push_back(first + face[corner]);
        }
    }
};

constexpr std::size_t part_count = 6;

Part limb(double radius, double length) {
    return {.shape = Shape::capsule,
            .position = {0, 0, -length / 2},
            .radius = radius,
            .extent = {0, 0, length / 2},
            .layers = player_layer};
}

Quat turn_about(const Vec3& axis, double angle) {
    const Vec3 part = axis * std::sin(angle / 2);
    return {part.x, part.y, part.z, std::cos(angle / 2)};
}

/// The head, the trunk, the arms and the legs. Each hangs from its joint, and x is ahead.
std::array<Transform, part_count> bones_of(const Stance& stance) {
    const double drop = 0.5 * stance.values[Value::crouch];
    const double swing = 0.6 * std::sin(stance.values[Value::stride]);
    const Quat arms = turn_about({0, 1, 0}, -std::numbers::pi / 2 - stance.values[Value::pitch]);
    return {{{{0, 0, 1.7 - drop}},
             {{0, 0, 1.35 - drop}},
             {{0, 0.28, 1.4 - drop}, arms},
             {{0, -0.28, 1.4 - drop}, arms},
             {{0, 0.12, 0.85 - drop}, turn_about({0, 1, 0}, swing)},
             {{0, -0.12, 0.85 - drop}, turn_about({0, 1, 0}, -swing)}}};
}

Transform root_of(const Stance& stance) { return {stance.position, turn_about({0, 0, 1}, stance.values[Value::yaw])}; }

}  // namespace

void check(Status status) {
    if (status == Status::ok) return;
    std::puts(describe(status));
    std::exit(1);
}

Mesh build_level() {
    Triangles level;
    level.add_box({0, 0, 0}, {hall_size, hall_size, hall_height});
    for (std::uint32_t pillar = 0; pillar < pillars_across * pillars_across; ++pillar)
        level.add_box(pillar_foot(pillar) - Vec3{1, 1, 0}, pillar_foot(pillar) + Vec3{1, 1, hall_height});
    return checked(Mesh::create(level.vertices, level.indices));
}

ShotRules shot_rules(const Protocol& protocol) { return {.protocol = protocol, .range = 100, .wall_mask = wall_layer}; }

World create_world(std::uint32_t history) {
    const std::array types{ProjectileType{}, ProjectileType{.radius = 0.1, .lifetime = 5}};
    return checked(World::create({.types = types, .history = history, .max_parts = 2 * max_players * part_count}));
}

Vec3 Stance::eye() const { return position + Vec3{0, 0, 1.7 - 0.5 * values[Value::crouch]}; }

Muzzle Stance::muzzle(const Vec3& towards) const {
    const Vec3 forward = (towards - eye()) / length(towards - eye());
    return {.position = eye() + forward * 0.6, .velocity = velocity, .facing = {forward}};
}

Stance stance_at(EntityId id, std::uint32_t life, double time) {
    const double radius = 3 + 0.4 * (id % 5), speed = id % 2 == 0 ? 6 : -5;
    const double angle = id + time * speed / radius;
    const Vec3 outward{std::cos(angle), std::sin(angle)};
    return {.position = pillar_foot(7 * id + 11 * life) + outward * radius,
            .velocity = Vec3{-outward.y, outward.x} * speed,
            .values = {angle + std::sin(2 * time), 0.3 * std::sin(time + id), std::fmax(std::sin(time + 2.0 * id), 0),
                       9 * time + id}};
}

ColliderHandle add_player(World& world, EntityId id, const Stance& stance) {
    const std::array parts{limb(0.13, 0),    limb(0.2, 0.4),  limb(0.07, 0.55),
                           limb(0.07, 0.55), limb(0.1, 0.75), limb(0.1, 0.75)};
    return checked(world.add_rig({parts, id}, {bones_of(stance), root_of(stance), stance.velocity}));
}

void pose_player(World& world, ColliderHandle rig, const Stance& stance, bool teleport) {
    check(world.pose(rig, {bones_of(stance), root_of(stance), stance.velocity}, teleport));
}

}  // namespace game
