// Whole battles: rifle bullets over terrain among animated players, and grenades in a level.

#include <memory>

#include "bench.hpp"
#include "embree_shapes.hpp"
#include "support/bullet_level.hpp"
#include "support/embree_level.hpp"
#include "support/runners.hpp"
#include "support/sight_lines.hpp"
#include "ticks.hpp"

namespace deadeye::bench::battle {
namespace {

using testing::Runner;

constexpr double tick = 1. / 64;
constexpr std::size_t timed_ticks = 256, live_count = 10'000, player_count = 64;
/// Long enough for the first bullets to have gone, and for those in flight to be of every age.
constexpr std::size_t ticks_before = 256;
constexpr ProjectileType bullet{.flight = {.gravity = {0, 0, -9.81}, .drag = 1e-3}, .lifetime = 3};

/// What both sides are given.
struct Field {
    cli::LevelModel terrain = testing::model_of(testing::terrain(708, 2000. / 708));
    std::vector<Runner> players;
    /// For each tick, each player's bones.
    std::vector<std::array<Transform, Runner::part_count>> bones;
    std::vector<Body> launches;

    Field() {
        Random random(1);
        const auto over_ground = [&](double height) {
            const Vec3 place{random.between(-900, 900), random.between(-900, 900)};
            return place + Vec3{0, 0, testing::hill_height(place.x, place.y) + height};
        };
        for (std::size_t i = 0; i < player_count; ++i) players.push_back({over_ground(1.4), 1, random.between(0, 6)});
        for (std::size_t i = 0; i < ticks_before + timed_ticks; ++i) {
            for (const Runner& player : players) bones.push_back(player.bones(static_cast<double>(i) * tick));
        }
        // Half are fired level, in any direction. Half are fired at a player who is within 300 m.
        while (launches.size() < 100'000) {
            const Vec3 from = over_ground(random.between(2, 22));
            Vec3 way = random.level_direction();
            if (launches.size() % 2 == 1) {
                way = players[static_cast<std::size_t>(random.below(player_count))].home + random.in_box(2) - from;
                if (length(way) > 300) continue;
            }
            launches.push_back({from, normalized(way) * random.between(400, 900)});
        }
    }
};

const Field& field() {
    static const Field made;
    return made;
}

struct Tally {
    std::size_t launched = 0, on_players = 0, on_ground = 0;
};

/// The battle in a World. Each tick poses the players, and replaces the bullets that have gone.
class Ours {
public:
    explicit Ours(double lateness) : lateness_(lateness) {
        start_.add_mesh(field().terrain.mesh);
        for (const Runner& player : field().players)
            rigs_.push_back(*start_.add_rig({player.parts()}, {player.bones(0), player.root(0)}));
        for (std::size_t i = 0; i < ticks_before; ++i) play(start_, i);
        launched_before_ = tally.launched;
    }
    void restore() {
        world_.copy_from(start_);
        tally = {launched_before_};
    }
    void run() {
        times.run(timed_ticks, [&](std::size_t i) { play(world_, ticks_before + i); });
    }

    Tally tally;
    TickTimes times;

private:
    static World make_world() {
        return *World::create(
            {.types = {&bullet, 1}, .max_projectiles = live_count, .max_parts = player_count * Runner::part_count});
    }

    void play(World& world, std::size_t i) {
        const double now = world.time();
        for (std::size_t k = 0; k < player_count; ++k) {
            const Runner& player = field().players[k];
            world.pose(rigs_[k], {field().bones[i * player_count + k], player.root(now), player.velocity(now)});
        }
        for (std::size_t live = world.projectiles().handle.size(); live < live_count; ++live) {
            const Body& launch = field().launches[tally.launched++ % field().launches.size()];
            world.spawn({launch.position, launch.velocity, now - lateness_});
        }
        for (const Event& event : world.advance(now + tick, events_)) {
            tally.on_players += event.kind == EventKind::hit ? 1 : 0;
            tally.on_ground += event.kind == EventKind::wall ? 1 : 0;
        }
    }

    double lateness_;
    World start_ = make_world(), world_ = make_world();
    std::vector<ColliderHandle> rigs_;
    std::vector<Event> events_ = std::vector<Event>(live_count);
    std::size_t launched_before_ = 0;
};

/// An Euler step and two Embree rays for each bullet, in float.
class Baseline {
public:
    Baseline() {
        for (std::size_t i = 0; i < ticks_before; ++i) play(i);
        start_ = bullets_;
        launched_before_ = tally.launched;
    }
    void restore() {
        bullets_ = start_;
        tally = {launched_before_};
    }
    void run() {
        for (std::size_t i = 0; i < timed_ticks; ++i) play(ticks_before + i);
    }

    Tally tally;

private:
    struct Bullet {
        Vec3f position, velocity;
        float age;
    };

    void pose_players(std::size_t i) {
        limbs_.clear();
        for (std::size_t k = 0; k < player_count; ++k) {
            const Runner& player = field().players[k];
            const Transform root = player.root(static_cast<double>(i) * tick);
            const std::array<Part, Runner::part_count> parts = player.parts();
            for (std::size_t part = 0; part < parts.size(); ++part) {
                const Transform& bone = field().bones[i * player_count + k][part];
                limbs_.push_back({.shape = Shape::capsule,
                                  .position = root.position + rotated(bone.position, root.rotation),
                                  .radius = parts[part].radius,
                                  .extent = rotated(rotated(parts[part].extent, bone.rotation), root.rotation)});
            }
        }
    }

    void play(std::size_t i) {
        constexpr auto step = static_cast<float>(tick);
        constexpr auto drag = static_cast<float>(bullet.flight.drag);
        pose_players(i);
        const EmbreeShapes players(limbs_, 0, RTC_BUILD_QUALITY_LOW);
        while (bullets_.size() < live_count) {
            const Body& launch = field().launches[tally.launched++ % field().launches.size()];
            bullets_.push_back({vec_cast<Vec3f>(launch.position), vec_cast<Vec3f>(launch.velocity), 0});
        }
        for (std::size_t k = bullets_.size(); k-- > 0;) {
            Bullet& b = bullets_[k];
            b.velocity += (vec_cast<Vec3f>(bullet.flight.gravity) -
                           b.velocity * (drag * std::sqrt(dot(b.velocity, b.velocity)))) *
                          step;
            const Vec3f move = b.velocity * step;
            const float ground = terrain_.first(b.position, move);
            const bool is_on_player = players.meets(b.position, move, ground);
            tally.on_players += is_on_player ? 1 : 0;
            tally.on_ground += !is_on_player && ground < 1 ? 1 : 0;
            b.position += move;
            b.age += step;
            if (!is_on_player && ground == 1 && b.age < bullet.lifetime) continue;
            b = bullets_.back();
            bullets_.pop_back();
        }
    }

    testing::EmbreeLevel terrain_{field().terrain, RTC_SCENE_FLAG_NONE};
    std::vector<Collider> limbs_;
    std::vector<Bullet> bullets_, start_;
    std::size_t launched_before_ = 0;
};

/// The two sides fly a little differently, so their counts agree only statistically.
bool are_alike(std::size_t ours, std::size_t theirs, double share) {
    const auto count = static_cast<double>(ours);
    return ours > 20 && std::abs(static_cast<double>(theirs) - count) < share * count + 4 * std::sqrt(count);
}

Case battle_tick() {
    const auto ours = std::make_shared<Ours>(0);
    const auto baseline = std::make_shared<Baseline>();
    return {.items = timed_ticks,
            .ours = [=] { ours->run(); },
            .baseline = [=] { baseline->run(); },
            .check =
                [=] {
                    return are_alike(ours->tally.on_ground, baseline->tally.on_ground, 0.03) &&
                           are_alike(ours->tally.on_players, baseline->tally.on_players, 0.03);
                },
            .before_ours = [=] { ours->restore(); },
            .before_baseline = [=] { baseline->restore(); },
            .remark =
                [=] {
                    return fmt::format("{}; {} shots on players, {} on the ground", ours->times.summary(),
                                       ours->tally.on_players, ours->tally.on_ground);
                }};
}

/// A late bullet is in the world for 150 ms less, so more are launched to keep up the same number.
Case battle_late() {
    const auto late = std::make_shared<Ours>(0.15);
    const auto on_time = std::make_shared<Ours>(0);
    return {.items = timed_ticks,
            .ours = [=] { late->run(); },
            .baseline = [=] { on_time->run(); },
            .check = [=] { return are_alike(late->tally.on_ground, on_time->tally.on_ground, 0.2); },
            .before_ours = [=] { late->restore(); },
            .before_baseline = [=] { on_time->restore(); },
            .remark = [=] { return late->times.summary(); }};
}

/// In Quake's units. They are all thrown at once, by the match's players, along their views.
struct Grenades {
    static constexpr ProjectileType type{
        .flight = {{0, 0, -800}}, .radius = 2, .bounces = 0xFFFF, .restitution = 0.5, .friction = 0.5};

    testing::MatchInLevel match = testing::real_match("quake_dm2").value_or(testing::generated_match());
    World start = make_world(), world = make_world();
    testing::BulletLevel bullet_level{match.level};
    std::vector<Body> throws, bodies;
    std::vector<Event> events = std::vector<Event>(16 * live_count);
    TickTimes times;

    Grenades() {
        start.add_mesh(match.level.mesh);
        for (std::size_t i = 0; i < live_count; ++i) {
            const Cast& view = match.sight_lines[i * match.sight_lines.size() / live_count];
            throws.push_back({view.from, normalized(view.to - view.from) * 600 + Vec3{0, 0, 200}});
            start.spawn({throws.back().position, throws.back().velocity});
        }
        bodies = throws;
    }
    static World make_world() { return *World::create({.types = {&type, 1}, .max_projectiles = live_count}); }

    void play_in_world() {
        times.run(timed_ticks, [&](std::size_t) { world.advance(world.time() + tick, events); });
    }

    void play_in_bullet() {
        // It is left this far from a wall, so that its next sweep does not start in that.
        constexpr double skin = 0.05;
        for (std::size_t i = 0; i < timed_ticks; ++i) {
            for (Body& body : bodies) {
                body.velocity += type.flight.gravity * tick;
                const Vec3 move = body.velocity * tick;
                const auto [fraction, normal] =
                    bullet_level.first_touch({body.position, body.position + move, type.radius});
                body.position += move * fraction;
                const double closing = -dot(body.velocity, normal);
                if (fraction == 1 || closing <= 0) continue;
                const Vec3 along = body.velocity + normal * closing;
                const double kept =
                    std::max(1 - type.friction * (1 + type.restitution) * closing / (length(along) + 1e-9), 0.0);
                body.velocity = along * kept + normal * (type.restitution * closing);
                body.position += normal * skin;
            }
        }
    }

    /// Both sides' grenades end up at about the same mean height, and most of ours are at rest.
    [[nodiscard]] bool is_right() const {
        const ProjectileArrays live = world.projectiles();
        double difference = 0;
        for (std::size_t i = 0; i < live.handle.size(); ++i)
            difference += live.position.z[i] - bodies[live.handle[i].index].position.z;
        return live.handle.size() > live_count * 99 / 100 && std::abs(difference) < 10.0 * live_count &&
               resting() > live_count / 2;
    }
    [[nodiscard]] std::size_t resting() const {
        const auto rests = [&](ProjectileHandle handle) {
            return world.info(handle)->phase == ProjectilePhase::resting;
        };
        return static_cast<std::size_t>(std::ranges::count_if(world.projectiles().handle, rests));
    }
};

Case battle_grenades() {
    const auto both = std::make_shared<Grenades>();
    return {
        .items = timed_ticks,
        .ours = [=] { both->play_in_world(); },
        .baseline = [=] { both->play_in_bullet(); },
        .check = [=] { return both->is_right(); },
        .before_ours = [=] { both->world.copy_from(both->start); },
        .before_baseline = [=] { both->bodies = both->throws; },
        .remark = [=] { return fmt::format("{}; {} are at rest by the end", both->times.summary(), both->resting()); }};
}

const bool added =
    add("battle_tick", battle_tick) && add("battle_late", battle_late) && add("battle_grenades", battle_grenades);

}  // namespace
}  // namespace deadeye::bench::battle
