#include <cstdio>
#include <cstdlib>
#include <memory>

#include "bench.hpp"
#include "support/bullet_level.hpp"
#include "support/embree_level.hpp"
#include "support/runners.hpp"
#include "support/sight_lines.hpp"

namespace deadeye::bench::scene {
namespace {

using testing::MatchInLevel;
using testing::Runner;

const MatchInLevel& match() {
    static const MatchInLevel found = [] {
        if (std::optional<MatchInLevel> real = testing::real_match("quake_dm2")) return std::move(*real);
        std::puts("Without ../shared/data, the level and its sight lines are generated.");
        return testing::generated_match();
    }();
    return found;
}

/// A sight line as a game has it. Both sides read the same array of these.
struct FloatRay {
    Vec3f from, move;

    [[nodiscard]] Cast cast(double radius) const {
        return {vec_cast<Vec3>(from), vec_cast<Vec3>(from) + vec_cast<Vec3>(move), radius};
    }
};

/// Both sides' answers to each sight line. A side is a function of one ray.
template <class Ours, class Baseline>
Case on_sight_lines(
    const Ours& ours, const Baseline& baseline, double tolerance,
    const std::function<bool()>& also_check = [] { return true; }) {
    struct Work {
        std::vector<FloatRay> rays;
        std::vector<float> ours, theirs;
    };
    const auto work = std::make_shared<Work>();
    for (const Cast& line : match().sight_lines)
        work->rays.push_back({vec_cast<Vec3f>(line.from), vec_cast<Vec3f>(line.to - line.from)});
    work->ours = work->theirs = std::vector<float>(work->rays.size());
    const auto check = [=] {
        std::size_t agreed = 0;
        for (std::size_t i = 0; i < work->rays.size(); ++i)
            agreed += std::abs(work->ours[i] - work->theirs[i]) <= tolerance ? 1 : 0;
        return also_check() && static_cast<double>(agreed) > 0.98 * static_cast<double>(work->rays.size());
    };
    return {work->rays.size(), [=] { std::ranges::transform(work->rays, work->ours.begin(), std::cref(ours)); },
            [=] { std::ranges::transform(work->rays, work->theirs.begin(), std::cref(baseline)); }, check};
}

auto first_contact(double radius) {
    const auto level = std::make_shared<Scene>(*Scene::create());
    level->add_mesh(match().level.mesh);
    return [=](const FloatRay& ray) {
        const Result<Contact> contact = level->cast(ray.cast(radius));
        return static_cast<float>(contact ? contact->entry : 1);
    };
}

Case level_ray() {
    const auto embree = std::make_shared<testing::EmbreeLevel>(match().level);
    return on_sight_lines(
        first_contact(0), [=](const FloatRay& ray) { return embree->first(ray.from, ray.move); }, 1e-4);
}

Case level_sweep() {
    constexpr double radius = 4;
    const auto bullet = std::make_shared<testing::BulletLevel>(match().level);
    return on_sight_lines(
        first_contact(radius), [=](const FloatRay& ray) { return static_cast<float>(bullet->first(ray.cast(radius))); },
        1e-4);
}

Case level_build() {
    constexpr std::size_t most_bytes_a_triangle = 100;
    const auto hills = std::make_shared<cli::LevelModel>(testing::model_of(testing::terrain(708, 2000. / 708)));
    const auto embree = std::make_shared<std::optional<testing::EmbreeLevel>>();
    const auto check = [=] {
        const Mesh& real = match().level.mesh;
        std::printf("Bytes a triangle: %zu in the terrain, and %zu in the level\n",
                    hills->mesh.bytes() / hills->mesh.face_count(), real.bytes() / real.face_count());
        Scene level = *Scene::create();
        level.add_mesh(hills->mesh);
        const Cast down{{3, 4, 50}, {300, 40, -50}};
        return hills->mesh.bytes() <= most_bytes_a_triangle * hills->mesh.face_count() &&
               real.bytes() <= most_bytes_a_triangle * real.face_count() &&
               std::abs(level.cast(down)->entry - (*embree)->first(down)) < 1e-5;
    };
    return {.ours = [=] { hills->mesh = *Mesh::create(hills->vertices, hills->indices); },
            .baseline = [=] { embree->emplace(*hills, RTC_SCENE_FLAG_NONE); },
            .check = check,
            .before_ours = [=] { hills->mesh = {}; },
            .before_baseline = [=] { embree->reset(); }};
}

constexpr std::size_t player_count = 64;
constexpr int ticks_kept = 32;
constexpr double tick_length = 1. / 64;

/// Lag compensation as a game would write it, in floats: a ring of poses, with a bounding sphere for each player.
class PoseRing {
public:
    void record(int tick, std::size_t player, const Runner& runner) {
        const Transform root = runner.root(tick * tick_length);
        const auto parts = runner.parts();
        const auto bones = runner.bones(tick * tick_length);
        Ball& bound = bounds_[tick % ticks_kept][player] = {vec_cast<Vec3f>(root.position), 0};
        for (std::size_t i = 0; i < parts.size(); ++i) {
            const Vec3 centre = rotated(bones[i].position, root.rotation);
            const Vec3 half = rotated(rotated(parts[i].extent, bones[i].rotation), root.rotation);
            limbs_[tick % ticks_kept][player][i] = {vec_cast<Vec3f>(root.position + centre - half),
                                                    vec_cast<Vec3f>(half * 2), static_cast<float>(parts[i].radius)};
            bound.radius = std::max(bound.radius, static_cast<float>(length(centre) + length(half) + parts[i].radius));
        }
    }

    /// The distance along a unit direction to the first part, or `reach`.
    [[nodiscard]] float first(const Vec3f& from, const Vec3f& direction, float reach, double time) const {
        const auto tick = static_cast<int>(time / tick_length);
        const auto share = static_cast<float>(time / tick_length - tick);
        const int before = tick % ticks_kept;
        const int after = (tick + 1) % ticks_kept;
        const auto blend = [share](const Vec3f& a, const Vec3f& b) { return a + (b - a) * share; };
        for (std::size_t player = 0; player < player_count; ++player) {
            const Vec3f apart = blend(bounds_[before][player].centre, bounds_[after][player].centre) - from;
            const float radius = std::max(bounds_[before][player].radius, bounds_[after][player].radius);
            const float along = dot(apart, direction);
            if (dot(apart, apart) - along * along > radius * radius || along < -radius || along > reach + radius)
                continue;
            for (std::size_t i = 0; i < Runner::part_count; ++i) {
                const Limb& a = limbs_[before][player][i];
                const Limb& b = limbs_[after][player][i];
                reach =
                    std::min(reach, entry({blend(a.start, b.start), blend(a.axis, b.axis), a.radius}, from, direction));
            }
        }
        return reach;
    }

private:
    struct Ball {
        Vec3f centre;
        float radius;
    };
    struct Limb {
        Vec3f start, axis;
        float radius;
    };

    static float entry(const Limb& limb, const Vec3f& from, const Vec3f& direction) {
        const Vec3f offset = from - limb.start;
        const float squared = dot(limb.axis, limb.axis);
        const float rate = dot(limb.axis, direction) / squared;
        const float height = dot(limb.axis, offset) / squared;
        const auto round_entry = [&](const Vec3f& start, const Vec3f& move) {
            const float nearest = -dot(start, move) / dot(move, move);
            const Vec3f miss = start + move * nearest;
            const float depth = limb.radius * limb.radius - dot(miss, miss);
            return depth < 0 ? INFINITY : nearest - std::sqrt(depth / dot(move, move));
        };
        float distance = round_entry(offset - limb.axis * height, direction - limb.axis * rate);
        if (distance == INFINITY) return distance;
        if (const float at = height + rate * distance; at < 0 || at > 1)
            distance = round_entry(at < 0 ? offset : offset - limb.axis, direction);
        return distance < 0 ? INFINITY : distance;
    }

    std::array<std::array<Ball, player_count>, ticks_kept> bounds_;
    std::array<std::array<std::array<Limb, Runner::part_count>, player_count>, ticks_kept> limbs_;
};

double history_bytes_a_part_and_tick() {
    const auto bytes = [](std::uint32_t history) {
        std::size_t size = 0;
        const Allocator counting{
            [](std::size_t wanted, void* user) { return std::malloc(*static_cast<std::size_t*>(user) = wanted); },
            [](void* block, std::size_t, void*) { std::free(block); }, &size};
        Scene::create({.max_colliders = player_count,
                       .max_parts = player_count * Runner::part_count,
                       .history = history,
                       .allocator = counting});
        return static_cast<double>(size);
    };
    return (bytes(128) - bytes(64)) / (64 * player_count * Runner::part_count);
}

Case hitscan_rewound() {
    constexpr int ticks = 200;
    constexpr double rewound = ticks * tick_length - 0.15;
    const ProjectileType rifle{.hits_from_inside = false};
    const auto world =
        std::make_shared<World>(*World::create({.types = {&rifle, 1}, .max_parts = player_count * Runner::part_count}));
    world->add_mesh(match().level.mesh);
    const auto ring = std::make_shared<PoseRing>();

    // The players run where the match's people have been.
    std::vector<std::pair<Runner, ColliderHandle>> players;
    for (EntityId id = 0; id < player_count; ++id) {
        const Runner runner{match().places[id * match().places.size() / player_count], 32, 1.0 * id};
        players.emplace_back(runner, *world->add_rig({runner.parts(), id}, {runner.bones(0), runner.root(0)}));
    }
    for (int tick = 1; tick <= ticks; ++tick) {
        const double time = tick * tick_length;
        world->advance(time, {});
        for (std::size_t i = 0; i < player_count; ++i) {
            const auto& [runner, rig] = players[i];
            world->pose(rig, {runner.bones(time), runner.root(time), runner.velocity(time)});
            ring->record(tick, i, runner);
        }
    }

    // Each side gives the x at which the shot stops.
    const auto ours = [=, room = std::make_shared<Event>()](const FloatRay& ray) {
        const Projectile shot{vec_cast<Vec3>(ray.from), vec_cast<Vec3>(ray.move), rewound};
        return world->hitscan(shot, MatchInLevel::sight_range, {room.get(), 1}).empty()
                   ? ray.from.x + ray.move.x
                   : static_cast<float>(room->point.x);
    };
    const auto baseline = [=, embree = std::make_shared<testing::EmbreeLevel>(match().level)](const FloatRay& ray) {
        constexpr auto range = static_cast<float>(MatchInLevel::sight_range);
        const Vec3f direction = ray.move * (1 / range);
        return ray.from.x +
               direction.x * ring->first(ray.from, direction, range * embree->first(ray.from, ray.move), rewound);
    };
    return on_sight_lines(ours, baseline, 0.1, [] {
        std::printf("Bytes a part and tick of history: %.1f\n", history_bytes_a_part_and_tick());
        return history_bytes_a_part_and_tick() <= 64;
    });
}

const bool added = add("level_ray", level_ray) && add("level_sweep", level_sweep) && add("level_build", level_build) &&
                   add("hitscan_rewound", hitscan_rewound);

}  // namespace
}  // namespace deadeye::bench::scene
