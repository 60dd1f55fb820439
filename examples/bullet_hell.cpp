// A boss fires a spiral at a circling player. Half way, the game rolls back a second and plays it again.

#include <cmath>
#include <cstdio>
#include <deadeye/deadeye.hpp>

using namespace deadeye;

namespace {

const Weapon spiral = spiral_emitter(6, 0.13, 4, 0.02);

struct Game {
    World2 world = *World2::create({.max_projectiles = 8192});
    ColliderHandle player = *world.add({});
    WeaponState boss = initial_state(spiral);
    int tick = 0;
    int hits = 0;

    void play(int ticks) {
        const auto place = [](double time) { return Vec2{std::cos(time), std::sin(time)} * 8; };
        std::array<WeaponEvent2, 4> shots;
        std::array<Event2, 64> events;
        for (const int last = tick + ticks; tick < last; ++tick) {
            const double start = tick / 60.0;
            const double end = (tick + 1) / 60.0;
            world.update(player,
                         {.position = place(start), .velocity = (place(end) - place(start)) * 60, .radius = 0.2});
            const WeaponInput trigger{start, WeaponInputKind::press};
            for (const WeaponEvent2& shot :
                 operate<Vec2>(spiral, boss, {.start = start, .end = end, .inputs = {&trigger, 1}}, shots))
                world.fire(spiral, shot);
            for (const Event2& event : world.advance(end, events)) hits += event.kind == EventKind::hit ? 1 : 0;
            if (tick % 300 == 20) turn_on_player(place(end));
        }
    }

    /// Bullets that have left the screen go, and the rest all turn towards the player.
    void turn_on_player(const Vec2& at) {
        for (const ProjectileHandle bullet : world.projectiles().handle) {
            const Vec2 position = world.body(bullet)->position;
            if (length(position) > 12)
                world.remove(bullet);
            else
                world.update(bullet, {position, normalized(at - position) * spiral.speed});
        }
    }

    void copy_from(const Game& other) {
        world.copy_from(other.world);
        boss = other.boss;
        tick = other.tick;
        hits = other.hits;
    }
};

}  // namespace

int main() {
    Game game;
    Game saved;
    game.play(600);
    saved.copy_from(game);
    game.play(60);
    const std::uint64_t first = game.world.hash();
    game.copy_from(saved);
    game.play(60);
    std::printf("%zu bullets to draw, %d hits; the replay %s.\n", game.world.projectiles().position.x.size(), game.hits,
                game.world.hash() == first ? "matches" : "differs");
    return game.hits > 0 && game.world.hash() == first ? 0 : 1;
}
