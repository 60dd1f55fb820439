#pragma once

// Animated players of 16 capsules, for benchmarks.

#include <array>
#include <cmath>

#include "deadeye/rig.hpp"
#include "support/random.hpp"

namespace deadeye::testing {

/// A player who runs in a circle and swings every limb. Lengths are in `metre`s, with z up.
struct Runner {
    static constexpr std::size_t part_count = 16;
    static constexpr double circle_radius = 3, speed = 8;

    Vec3 home;  ///< The circle's centre, at the height of the player's middle.
    double metre = 1;
    double phase = 0;

    [[nodiscard]] std::array<Part, part_count> parts() const {
        std::array<Part, part_count> all;
        for (std::size_t i = 0; i < part_count; ++i)
            all[i] = {.shape = Shape::capsule, .radius = (i < 4 ? 0.15 : 0.07) * metre, .extent = {0, 0, 0.12 * metre}};
        return all;
    }

    /// Four parts for the trunk and head, and three for each limb. Relative to the root.
    [[nodiscard]] std::array<Transform, part_count> bones(double time) const {
        std::array<Transform, part_count> all;
        for (int i = 0; i < 4; ++i) all[i].position = {0, 0, 0.22 * i * metre};
        for (int limb = 0; limb < 4; ++limb) {
            const double side = limb % 2 == 0 ? 1 : -1;
            Vec3 joint = Vec3{0, side * (limb < 2 ? 0.1 : 0.24), limb < 2 ? -0.1 : 0.5} * metre;
            for (int link = 0; link < 3; ++link) {
                const double angle = side * 0.7 * std::sin(10 * time + phase + 0.4 * link + (limb < 2 ? 0 : pi));
                const Vec3 half = Vec3{std::sin(angle), 0, std::cos(angle)} * (-0.13 * metre);
                all[4 + 3 * limb + link] = {joint + half, {0, std::sin(angle / 2), 0, std::cos(angle / 2)}};
                joint += half * 2;
            }
        }
        return all;
    }

    [[nodiscard]] Transform root(double time) const {
        const double turn = phase + time * speed / circle_radius;
        return {home + Vec3{std::sin(turn), -std::cos(turn)} * (circle_radius * metre),
                {0, 0, std::sin(turn / 2), std::cos(turn / 2)}};
    }
    [[nodiscard]] Vec3 velocity(double time) const { return rotated({speed * metre}, root(time).rotation); }
};

}  // namespace deadeye::testing
