// Exact sweeps against the basic shapes. A sphere against a shape is a ray against that shape grown by the radius
// (their Minkowski sum), which has a closed form for each of these, so nothing iterates.

#include "scene/solid.hpp"

namespace deadeye::detail {
namespace {

/// The slab method: a line is in a box where it is between each pair of opposite faces.
double box_entry(const Vec3& from, const Vec3& move, const Vec3& half) {
    double enter = -infinity;
    double leave = infinity;
    for (const auto axis : coordinates) {
        if (move.*axis == 0) {
            if (abs(from.*axis) > half.*axis) return never;
            continue;
        }
        const double one = (-(half.*axis) - from.*axis) / move.*axis;
        const double other = (half.*axis - from.*axis) / move.*axis;
        enter = max(enter, min(one, other));
        leave = min(leave, max(one, other));
    }
    return enter <= leave ? enter : never;
}

// A padded box is three boxes, each grown along one axis, and a capsule on each of the twelve edges.
double padded_box_entry(const Vec3& from, const Vec3& move, const Vec3& half, double padding) {
    const double outer = box_entry(from, move, half + Vec3{padding, padding, padding});
    if (outer == never || padding == 0) return outer;
    const Vec3 beyond = abs_per_axis(from + move * outer) - half;
    // The padded box is rounded only at its edges and corners, where a point is beyond the box on two axes or more.
    const int axes_beyond = int{beyond.x > 0} + int{beyond.y > 0} + int{beyond.z > 0};
    if (axes_beyond < 2) return outer;

    double first = never;
    for (std::size_t i = 0; i < 3; ++i) {
        Vec3 grown = half;
        Vec3 edge;
        grown.*coordinates[i] += padding;
        edge.*coordinates[i] = half.*coordinates[i];
        first = min(first, box_entry(from, move, grown));
        for (unsigned corner = 0; corner < 4; ++corner) {
            Vec3 centre = half - edge;
            if (corner & 1U) centre.*coordinates[(i + 1) % 3] *= -1;
            if (corner & 2U) centre.*coordinates[(i + 2) % 3] *= -1;
            first = min(first, capsule_entry(from - centre, move, edge, padding));
        }
    }
    return first;
}

Solid::Nearest nearest_on_box(const Vec3& point, const Vec3& half) {
    const Vec3 beyond = abs_per_axis(point) - half;
    Vec3 out{max(beyond.x, 0.0), max(beyond.y, 0.0), max(beyond.z, 0.0)};
    double distance = norm(out);
    if (distance == 0) {
        // The point is inside, so the way out is through the nearest face.
        const auto by_nearness = by_rising([&](auto axis) { return beyond.*axis; });
        const auto face = *std::max_element(coordinates.begin(), coordinates.end(), by_nearness);
        distance = beyond.*face;
        out.*face = 1;
    }
    for (const auto axis : coordinates) out.*axis *= point.*axis < 0 ? -1 : 1;
    return {distance, unit_or(out, {1})};
}

}  // namespace

Solid Solid::of(Shape shape, double radius, const Vec3& extent, const Quat& rotation) {
    assert(is_up_to(shape, Shape::plane));
    if (shape == Shape::sphere) return {.shape = shape, .radius = radius};
    if (shape == Shape::box)
        return {.shape = shape, .is_rotated = rotation != Quat{}, .extent = abs_per_axis(extent), .rotation = rotation};
    if (shape == Shape::plane) return {.shape = shape, .extent = rotated_by_unit(unit_or(extent, {}), rotation)};
    return {.shape = shape, .radius = radius, .extent = rotated_by_unit(extent, rotation)};
}

Vec3 Solid::half_size() const {
    if (!is_rotated) return abs_per_axis(extent) + all_axes(radius);
    return abs_per_axis(to_world({extent.x, 0, 0})) + abs_per_axis(to_world({0, extent.y, 0})) +
           abs_per_axis(to_world({0, 0, extent.z}));
}

Solid::Nearest Solid::nearest(const Vec3& point) const {
    if (shape == Shape::plane) return {dot(point, extent), extent};
    if (shape == Shape::box) {
        const Nearest local = nearest_on_box(to_local(point), extent);
        return {local.distance, to_world(local.normal)};
    }
    // A sphere is a capsule with no length.
    const double squared = dot(extent, extent);
    const Vec3 out = squared > 0 ? point - extent * std::clamp(dot(point, extent) / squared, -1.0, 1.0) : point;
    const double distance = norm(out);
    return {distance - radius, distance > 0 ? out * (1 / distance) : Vec3{1}};
}

double Solid::entry(const Sweep& sweep) const {
    double fraction = never;
    if (shape == Shape::plane) {
        const double rate = dot(sweep.move, extent);
        if (rate < 0) fraction = (sweep.radius - dot(sweep.from, extent)) / rate;
    } else if (shape != Shape::box) {
        fraction = capsule_entry(sweep.from, sweep.move, extent, radius + sweep.radius);
    } else if (sweep.move != Vec3{}) {
        fraction = padded_box_entry(to_local(sweep.from), to_local(sweep.move), extent, sweep.radius);
    }
    return is_finite(fraction) ? fraction : never;
}

double Solid::exit(const Sweep& sweep, double entry) const {
    const double backwards = this->entry(sweep.reversed());
    if (backwards < never) return max(-backwards, entry);
    return shape == Shape::plane && sweep.move != Vec3{} ? never : entry;
}

}  // namespace deadeye::detail
