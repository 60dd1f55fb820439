// A grenade between two players who cannot see each other, with up to two bounces.

#include <algorithm>
#include <cstdio>
#include <memory>

#include "bench.hpp"
#include "support/sight_lines.hpp"

namespace deadeye::bench::bank {
namespace {

using testing::MatchInLevel;

// Quake's grenade and the half width of its players, in its units of about 3 cm.
constexpr double speed = 632, fuse = 2.5, body = 16;
constexpr ProjectileType grenade{.flight = {.gravity = {0, 0, -800}},
                                 .radius = 2,
                                 .lifetime = fuse,
                                 .bounces = 2,
                                 .restitution = 0.5,
                                 .tolerance = 0.03};

struct Pair {
    Vec3 from, to;
};

/// How near a previewed throw comes. Its points are close enough that a bounce's corner cuts off little.
double miss_of(const World& world, const Pair& pair, const Vec3& direction) {
    std::array<Vec3, 64> points;
    world.preview({pair.from, direction * speed}, fuse, points);
    double least = 1e9;
    for (std::size_t i = 1; i < points.size(); ++i) {
        const Vec3 move = points[i] - points[i - 1];
        const double share = std::clamp(dot(pair.to - points[i - 1], move) / (dot(move, move) + 1e-30), 0.0, 1.0);
        const Vec3 off = points[i - 1] + move * share - pair.to;
        least = std::min(least, dot(off, off));
    }
    return std::sqrt(least);
}

/// Previews a spiral of directions, and refines the best by a pattern search.
double least_miss_by_previews(const World& world, const Pair& pair) {
    constexpr int directions = 4096, refinements = 20;
    Vec3 best;
    double least = 1e9;
    const auto offer = [&](const Vec3& direction) {
        const double miss = miss_of(world, pair, direction);
        if (miss >= least) return false;
        least = miss;
        best = direction;
        return true;
    };
    for (int i = 0; i < directions; ++i) {
        const double z = 1 - (2 * i + 1.0) / directions;
        const double turn = i * testing::pi * (3 - std::sqrt(5.0));
        offer(Vec3{std::cos(turn), std::sin(turn)} * std::sqrt(1 - z * z) + Vec3{0, 0, z});
    }
    double step = std::sqrt(4 * testing::pi / directions) / 2;
    for (int i = 0; i < refinements; ++i) {
        const Vec3 across = cross(best, {0, 0, 1}) / length(cross(best, {0, 0, 1}));
        const Vec3 up = cross(across, best);
        const Vec3 centre = best;
        bool is_better = false;
        for (const Vec3& way : {across, -across, up, -up})
            is_better |= offer((centre + way * step) / length(centre + way * step));
        if (!is_better) step /= 2;
    }
    return least;
}

struct Work {
    World world;
    std::vector<Pair> pairs;
    std::vector<BankShot> shots;
    std::vector<double> misses;
};

/// Players of one row of the recording who are hidden from each other, however far apart.
std::shared_ptr<Work> hidden_pairs(std::size_t count) {
    const std::optional<MatchInLevel> real = testing::real_match("quake_dm2");
    if (!real) std::puts("Without ../shared/data, the level and its players are generated.");
    const MatchInLevel match = real ? *real : testing::generated_match();
    const std::array types{grenade};
    auto work = std::make_shared<Work>(
        Work{*World::create({.types = types}), {}, std::vector<BankShot>(count), std::vector<double>(count)});
    work->world.add_mesh(match.level.mesh);
    Random random(1);
    while (work->pairs.size() < count) {
        const auto row = static_cast<std::size_t>(random.below(static_cast<int>(match.places.size()) - 4));
        const Pair pair{match.sight_lines[row].from, match.places[row + 1 + random.below(3)]};
        if (work->world.scene().line_of_sight(pair.from, pair.to) == Status::blocked) work->pairs.push_back(pair);
    }
    return work;
}

Case bounces() {
    constexpr std::size_t count = 100;
    const std::shared_ptr<Work> work = hidden_pairs(count);
    const auto ours_solved = [=] { return std::ranges::count(work->shots, Status::ok, &BankShot::status); };
    const auto theirs_solved = [=] {
        return std::ranges::count_if(work->misses, [](double miss) { return miss <= body; });
    };
    const auto is_true = [=](std::size_t i) {
        return !work->shots[i] || miss_of(work->world, work->pairs[i], work->shots[i].direction) <= 1.25 * body;
    };
    return {.items = count,
            .ours =
                [=] {
                    for (std::size_t i = 0; i < count; ++i)
                        work->shots[i] = aim_bank(work->world, {.shooter = {work->pairs[i].from},
                                                                .target = {work->pairs[i].to},
                                                                .speed = speed,
                                                                .within = body});
                },
            .baseline =
                [=] {
                    for (std::size_t i = 0; i < count; ++i)
                        work->misses[i] = least_miss_by_previews(work->world, work->pairs[i]);
                },
            .check = [=] { return ours_solved() >= theirs_solved() && for_all(count, is_true); },
            .remark =
                [=] {
                    return "of " + std::to_string(count) + " pairs we solve " + std::to_string(ours_solved()) +
                           ", and the baseline " + std::to_string(theirs_solved());
                }};
}

const bool added = add("aim_bounces", bounces);

}  // namespace
}  // namespace deadeye::bench::bank
