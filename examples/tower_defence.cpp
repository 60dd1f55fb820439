// Creeps walk a winding road, past a slow-turning cannon with a wall in its way and a mortar with splash.

#include <cstdio>
#include <deadeye/deadeye.hpp>
#include <utility>
#include <vector>

using namespace deadeye;

namespace {

constexpr double tick = 1. / 30;
const std::array<Vec3, 4> road{{{-40, 10, 0.5}, {0, 10, 0.5}, {0, -10, 0.5}, {40, -10, 0.5}}};
const Flight falling{.gravity = {0, 0, -9.81}};
enum Ammunition : std::uint16_t { ball, shell };
const std::array types{ProjectileType{.flight = falling, .radius = 0.1},
                       ProjectileType{.flight = falling, .radius = 0.2}};

struct Creep {
    Route route;
    ColliderHandle collider;
    double health = 10;
};

struct Game {
    World world = *World::create({.types = types});
    std::vector<Creep> creeps;  ///< By id.
    Turret cannon{.barrel_length = 1, .direction = {1, 0, 0}, .turn_rate = 1.5, .turn_tolerance = 0.01};
    double cannon_ready = 0;  ///< The time at which it has reloaded.
    double mortar_ready = 0;
    int balls_fired = 0;
    int balls_hit = 0;
    int balls_blocked = 0;

    [[nodiscard]] const Creep* nearest_creep(const Vec3& tower, double range) const {
        std::array<Neighbor, 32> room;
        const Written<Neighbor> found = world.neighbors(tower, range, room);
        return found.empty() ? nullptr : &creeps[found[0].id];
    }

    [[nodiscard]] bool clears_walls(const Shot& shot) const {
        std::array<Event, 1> room;
        const Written<Event> events = world.preview_events({shot.muzzle, shot.velocity}, shot.time, room);
        return events.empty() || events[0].kind != EventKind::wall;
    }

    void work_cannon(const Vec3& pivot) {
        const Creep* creep = nearest_creep(pivot, 30);
        if (!creep) return;
        const Shot shot = aim({.shooter = {pivot},
                               .target = {.path = creep->route},
                               .speed = 40,
                               .flight = falling,
                               .max_time = 2,
                               .turret = &cannon,
                               .line_of_fire = [this](const Shot& offered) { return clears_walls(offered); }});
        if (!shot) return;
        cannon.direction = turn_towards(cannon.direction, shot.direction, cannon.turn_rate * tick);
        if (shot.fire_time > 0 || world.time() < cannon_ready) return;
        world.spawn({.position = shot.muzzle, .velocity = shot.velocity, .label = {.type = ball}});
        cannon_ready = world.time() + 0.6;
        ++balls_fired;
    }

    void work_mortar(const Vec3& position) {
        const Creep* creep = nearest_creep(position, 40);
        if (!creep || world.time() < mortar_ready) return;
        const Shot lob = aim({.shooter = {position},
                              .target = {.path = creep->route},
                              .flight = falling,
                              .goal = {GoalKind::apex_height, 12}});
        if (lob) world.spawn({.position = lob.muzzle, .velocity = lob.velocity, .label = {.type = shell}});
        mortar_ready = world.time() + 2;
    }

    void play_tick() {
        for (EntityId id = 0; id < creeps.size(); ++id) {
            const Route& route = creeps[id].route;
            world.update(creeps[id].collider,
                         {.position = route(0), .velocity = (route(tick) - route(0)) / tick, .radius = 0.5, .id = id});
        }
        work_cannon({10, 0, 2});
        work_mortar({10, 3, 1});

        std::array<Event, 16> events;
        std::array<Neighbor, 32> splashed;
        for (const Event& event : world.advance(world.time() + tick, events)) {
            if (event.label.type == shell) {
                for (const Neighbor& n : world.neighbors(event.point, 4, splashed))
                    creeps[n.id].health -= 4 - n.distance;
            } else if (event.kind == EventKind::hit) {
                creeps[event.id].health -= 2;
                ++balls_hit;
            } else if (event.point.z > 0.01) {
                ++balls_blocked;
            }
        }
        for (Creep& creep : creeps) {
            creep.route.travelled += creep.route.speed * tick;
            if (creep.health <= 0) world.remove(std::exchange(creep.collider, {}));
        }
    }
};

}  // namespace

int main() {
    Game game;
    game.world.add(plane_wall({0, 0, 0}, {0, 0, 1}));
    game.world.add(box_wall({3, -2, 0}, {4, 8, 4}));
    for (int i = 0; i < 10; ++i) game.creeps.push_back({{road, 3, 3.0 * i}, *game.world.add({})});
    while (game.world.time() < 40) game.play_tick();

    int alive = 0;
    for (const Creep& creep : game.creeps) alive += creep.health > 0 ? 1 : 0;
    std::printf("%d creeps got through. Of %d cannon balls, %d hit a creep and %d the wall.\n", alive, game.balls_fired,
                game.balls_hit, game.balls_blocked);
    return alive == 0 && game.balls_blocked == 0 && 4 * game.balls_hit > 3 * game.balls_fired ? 0 : 1;
}
