#include "cli/support/level_plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace deadeye::cli {
namespace {

constexpr std::size_t most_shapes = 12'000;
constexpr double finest_grid = 1024;
/// Each try has a grid this much coarser, which about halves the shapes.
constexpr double coarsening = 1.5;
/// A face that shows less than this share of its area is seen edge on.
constexpr double edge_on_share = 0.3;

/// A place on a grid over the picture.
using Snapped = std::pair<double, double>;

/// A level's faces with their corners snapped to a grid, so that many fall together.
struct Sketch {
    std::set<std::array<Snapped, 3>> areas;
    std::set<std::array<Snapped, 2>> lines;

    void add_area(std::array<Snapped, 3> corners) {
        std::ranges::sort(corners);
        const auto& [a, b, c] = corners;
        const double turn = (b.first - a.first) * (c.second - a.second) - (b.second - a.second) * (c.first - a.first);
        // With one winding for all, overlapping areas are filled as their union.
        if (turn != 0) areas.insert({a, turn > 0 ? b : c, turn > 0 ? c : b});
    }
    void add_line(const std::array<Snapped, 3>& corners) {
        const auto [first, last] = std::ranges::minmax(corners);
        if (first != last) lines.insert({first, last});
    }
    [[nodiscard]] bool is_small() const { return areas.size() + lines.size() <= most_shapes; }
};

Sketch sketch_of(const LevelModel& level, const Quat& rotation, const Projection& view, double step) {
    Sketch sketch;
    for (std::size_t face = 0; face < level.face_count() && sketch.is_small(); ++face) {
        std::array<Vec3, 3> corners;
        std::array<Snapped, 3> snapped;
        for (std::size_t i = 0; i < corners.size(); ++i) {
            corners[i] = rotated(level.corner(face, i), rotation);
            snapped[i] = {std::round(view(corners[i]).x / step), std::round(view(corners[i]).y / step)};
        }
        const Vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
        const double shown = dot(normal, normal) - dot(view(normal), view(normal));
        if (shown < edge_on_share * edge_on_share * dot(normal, normal))
            sketch.add_line(snapped);
        else
            sketch.add_area(snapped);
    }
    return sketch;
}

}  // namespace

void draw_level(const LevelModel& level, const Placement& placement, const Projection& view, Series& areas,
                Series& lines) {
    double step = length(level.mesh.high() - level.mesh.low()) / finest_grid;
    Sketch sketch = sketch_of(level, placement.rotation, view, step);
    while (!sketch.is_small()) {
        step *= coarsening;
        sketch = sketch_of(level, placement.rotation, view, step);
    }

    const auto draw = [&](const auto& shapes, Series& series) {
        for (const auto& shape : shapes) {
            for (const auto& [x, y] : shape) series.points.push_back(view(placement.position) + Vec2{x, y} * step);
            series.lift_pen();
        }
    };
    draw(sketch.areas, areas);
    draw(sketch.lines, lines);
}

}  // namespace deadeye::cli
