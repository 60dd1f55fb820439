#include "cli/level_shot.hpp"

#include <cmath>

#include "deadeye/bank_shot.hpp"
#include "deadeye/line_of_fire.hpp"

namespace deadeye::cli {
namespace {

BankShot bank_shot(const World& world, const AimRequest& request, const ProjectileType& type) {
    BankRequest bank{.shooter = request.shooter,
                     .target = request.target,
                     .speed = request.speed,
                     .inherit = request.inherit,
                     .max_bounces = type.bounces,
                     .within = request.tolerance};
    if (request.turret) {
        // A turret that turns at once stops short only at its limits.
        bank.may_throw = [&](const Vec3& direction) {
            return length(*turn_turret(*request.turret, direction, 0, type.flight.gravity) - direction) < 1e-12;
        };
    }
    const BankShot centred = aim_bank(world, bank);
    // A target that lies on a surface can only be touched.
    const double touching = type.radius + 2 * type.tolerance;
    if (centred || touching <= bank.within || centred.miss > 4 * touching) return centred;
    bank.within = touching;
    return aim_bank(world, bank);
}

/// A target that lies on a surface can only be touched, so the shot goes a radius above it.
Shot clear_shot(const Scene& scene, const AimRequest& request, double radius) {
    const ClearShot centred = aim_clear(scene, request, {.radius = radius});
    const double height = dot(centred.point - centred.blocker.point, centred.blocker.normal);
    if (centred.status != Status::blocked || height < -LineOfFire{}.tolerance || height >= radius) return centred;
    AimRequest raised = request;
    raised.target.position += centred.blocker.normal * std::min(radius - height, radius);
    const Shot touching = aim_clear(scene, raised, {.radius = radius});
    return touching ? touching : centred;
}

}  // namespace

LevelShot aim_in_level(const Mesh& level, const AimRequest& request, const Bouncing& bouncing) {
    ProjectileType type{.flight = request.flight,
                        .radius = bouncing.radius,
                        .bounces = bouncing.most_bounces,
                        .restitution = bouncing.restitution,
                        .friction = bouncing.friction};
    if (std::isfinite(request.max_time)) type.lifetime = request.max_time;
    Result<World> world = World::create({.types = {&type, 1}, .max_projectiles = 1, .max_colliders = 1, .history = 0});
    if (!world) return {{world.status}};
    if (const Result<ColliderHandle> placed = world->add_mesh(level); !placed) return {{placed.status}};

    const Shot direct = clear_shot(world->scene(), request, type.radius);
    if (direct || !is_answer(direct.status) || type.bounces == 0 || request.speed == 0) return {direct};
    const BankShot bank = bank_shot(*world, request, type);
    if (!bank) return {direct};
    std::vector<Vec3> path(256);
    world->preview({bank.muzzle, bank.velocity}, bank.time, path);
    return {bank, bank.bounces, path};
}

}  // namespace deadeye::cli
