// A convex shape is only its points, and the engine does not give out the faces that it makes of them.
//
// The hull grows a point at a time: the faces that the point sees go, and their rim is joined to it. Which side of a
// face a point is on is decided exactly, on a grid of integers, so that the many coplanar points of a game's shapes
// cannot make the answers contradict each other. The faces then use the points as they were given.

#include <algorithm>
#include <cmath>
#include <set>

#include "level/form.hpp"

namespace deadeye::godot {
namespace {

using GridPoint = std::array<std::int64_t, 3>;
using Triangle = std::array<std::uint32_t, 3>;

/// Six times the volume of any tetrahedron in a grid of this size fits in 63 bits.
constexpr double grid_size = 1 << 20;

GridPoint difference(const GridPoint& a, const GridPoint& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

std::vector<GridPoint> on_grid(std::span<const Vec3> points) {
    Vec3 low = points[0];
    Vec3 high = points[0];
    for (const Vec3& p : points) {
        low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
        high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
    }
    // Scaling one axis changes no point's side of any face, so each axis gets the whole grid.
    const auto step = [](double x, double from, double to) -> std::int64_t {
        return to > from ? std::llround((x - from) / (to - from) * grid_size) : 0;
    };
    std::vector<GridPoint> grid;
    grid.reserve(points.size() + 1);
    for (const Vec3& p : points)
        grid.push_back({step(p.x, low.x, high.x), step(p.y, low.y, high.y), step(p.z, low.z, high.z)});
    return grid;
}

class Hull {
public:
    explicit Hull(std::span<const Vec3> points) : points_(on_grid(points)), given_(points.size()) {
        if (!start()) return;
        for (std::uint32_t i = 0; i < given_; ++i) add(i);
        // Flat points were given a tip. Without the faces that meet there, the polygon is left.
        std::erase_if(faces_, [&](const Triangle& face) { return std::ranges::max(face) >= given_; });
    }

    [[nodiscard]] const std::vector<Triangle>& faces() const { return faces_; }

private:
    [[nodiscard]] GridPoint normal_of(const Triangle& face) const {
        const GridPoint u = difference(points_[face[1]], points_[face[0]]);
        const GridPoint v = difference(points_[face[2]], points_[face[0]]);
        return {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]};
    }

    /// Positive in front of the face.
    [[nodiscard]] std::int64_t height_over(const Triangle& face, std::uint32_t point) const {
        const GridPoint normal = normal_of(face);
        const GridPoint offset = difference(points_[point], points_[face[0]]);
        return normal[0] * offset[0] + normal[1] * offset[1] + normal[2] * offset[2];
    }

    template <class Test>
    [[nodiscard]] std::optional<std::uint32_t> first_that(const Test& passes) const {
        for (std::uint32_t i = 0; i < given_; ++i) {
            if (passes(i)) return i;
        }
        return std::nullopt;
    }

    /// Makes a first tetrahedron. False if all the points are on a line.
    bool start() {
        const auto second = first_that([&](std::uint32_t i) { return points_[i] != points_[0]; });
        if (!second) return false;
        const auto third = first_that([&](std::uint32_t i) { return normal_of({0, *second, i}) != GridPoint{}; });
        if (!third) return false;

        Triangle base{0, *second, *third};
        const auto fourth = first_that([&](std::uint32_t i) { return height_over(base, i) != 0; });
        const std::uint32_t tip = fourth ? *fourth : add_tip_over(base);
        if (height_over(base, tip) > 0) std::swap(base[1], base[2]);
        faces_ = {base, {base[1], base[0], tip}, {base[2], base[1], tip}, {base[0], base[2], tip}};
        return true;
    }

    std::uint32_t add_tip_over(const Triangle& base) {
        const GridPoint normal = normal_of(base);
        const auto across = std::ranges::find_if(normal, [](std::int64_t part) { return part != 0; });
        GridPoint tip = points_[0];
        ++tip[static_cast<std::size_t>(across - normal.begin())];
        points_.push_back(tip);
        return static_cast<std::uint32_t>(given_);
    }

    void add(std::uint32_t point) {
        std::set<std::pair<std::uint32_t, std::uint32_t>> seen_edges;
        std::erase_if(faces_, [&](const Triangle& face) {
            if (height_over(face, point) <= 0) return false;
            seen_edges.insert({{face[0], face[1]}, {face[1], face[2]}, {face[2], face[0]}});
            return true;
        });
        for (const auto& [from, to] : seen_edges) {
            if (!seen_edges.contains({to, from})) faces_.push_back({from, to, point});
        }
    }

    std::vector<GridPoint> points_;
    std::size_t given_;
    std::vector<Triangle> faces_;
};

}  // namespace

Faces<Vec3> convex_hull(std::span<const Vec3> points) {
    const bool is_finite = std::ranges::all_of(points, is_finite_vector<Vec3>);
    Faces<Vec3> faces{.vertices = {points.begin(), points.end()}};
    if (points.empty() || !is_finite) return faces;
    const Hull hull(points);
    for (const Triangle& face : hull.faces()) faces.indices.insert(faces.indices.end(), face.begin(), face.end());
    return faces;
}

}  // namespace deadeye::godot
