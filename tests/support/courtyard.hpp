#pragma once

// Players who run and jump about a yard of boxes, with collisions of their own that owe nothing to a Scene.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "support/meshes.hpp"

namespace deadeye::testing {

/// Lengths are in metres, with z up. A position is at the feet, and so is usually right on the floor.
struct Courtyard {
    static constexpr double half_width = 12, radius = 0.4, speed = 7, gravity = 20, jump_speed = 6, tick = 1. / 60;

    struct Box {
        Vec3 low, high;

        /// Whether a point is inside it, once it has been made wider by `margin`.
        [[nodiscard]] bool holds(const Vec3& p, double margin = 0) const {
            return p.x > low.x - margin && p.x < high.x + margin && p.y > low.y - margin && p.y < high.y + margin &&
                   p.z > low.z && p.z < high.z;
        }
    };
    struct Player {
        Body body;
        std::array<double, 2> view{};  ///< Yaw and pitch. It speeds up along its yaw.
    };

    std::vector<Box> boxes;
    std::vector<Player> players;
    Random random;

    /// Each seed has other pillars.
    explicit Courtyard(std::size_t count, std::uint64_t seed = 1) : random(seed) {
        constexpr double w = half_width, outer = half_width + 50;
        boxes = {{{-outer, -outer, -50}, {outer, outer, 0}},
                 {{-outer, -outer, -1}, {-w, outer, 50}},
                 {{w, -outer, -1}, {outer, outer, 50}},
                 {{-outer, -outer, -1}, {outer, -w, 50}},
                 {{-outer, w, -1}, {outer, outer, 50}}};
        for (int i = 0; i < 12; ++i) {
            const Vec3 corner{random.between(-w, w - 3), random.between(-w, w - 3), -1};
            boxes.push_back({corner, corner + Vec3{random.between(0.5, 4), random.between(0.5, 4), 51}});
        }
        while (players.size() < count) {
            const Vec3 place{random.between(-w, w), random.between(-w, w), 0};
            if (!is_solid(place, radius)) players.push_back({{place, {}}, {random.between(-pi, pi), 0}});
        }
    }

    [[nodiscard]] bool is_solid(const Vec3& point, double margin = 0) const {
        return std::ranges::any_of(boxes, [&](const Box& box) { return box.holds(point, margin); });
    }

    [[nodiscard]] Mesh mesh() const {
        Triangles faces;
        for (const Box& box : boxes) faces.add_box(box.low, box.high);
        return faces.mesh();
    }

    void play(double seconds) {
        for (int i = 0; i < std::lround(seconds / tick); ++i) {
            for (Player& player : players) move(player);
        }
    }

private:
    void move(Player& player) {
        auto& [position, velocity] = player.body;
        if (random.chance(tick)) player.view[0] += random.between(-2, 2);
        const Vec3 wish{speed * std::cos(player.view[0]), speed * std::sin(player.view[0]), velocity.z};
        velocity += (wish - velocity) * (4 * tick);
        velocity.z = position.z == 0 && random.chance(tick / 3) ? jump_speed : velocity.z - gravity * tick;
        for (double Vec3::* axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
            Vec3 next = position;
            next.*axis += velocity.*axis * tick;
            if (!is_solid(next, radius)) {
                position = next;
                continue;
            }
            velocity.*axis = 0;
            if (axis == &Vec3::z) position.z = 0;
        }
    }
};

}  // namespace deadeye::testing
