#include "world/solid.hpp"

namespace deadeye::detail {
namespace {

constexpr std::array coordinates{&Vec3::x, &Vec3::y, &Vec3::z};
constexpr double never = infinity;

Vec3 sizes(const Vec3& v) { return {abs(v.x), abs(v.y), abs(v.z)}; }

// Going by the line's nearest point keeps a small sphere from being lost in the square of a long distance.
double sphere_entry(const Vec3& from, const Vec3& move, double radius) {
    const double pace = dot(move, move), nearest = -dot(from, move) / pace;
    const Vec3 miss = from + move * nearest;
    const double depth = radius * radius - dot(miss, miss);
    return depth >= 0 ? nearest - sqrt(depth / pace) : never;
}

double capsule_entry(const Vec3& from, const Vec3& move, const Vec3& extent, double radius) {
    const double squared = dot(extent, extent);
    if (squared == 0) return sphere_entry(from, move, radius);
    const double along = dot(from, extent) / squared, rate = dot(move, extent) / squared;
    const double tube = sphere_entry(from - extent * along, move - extent * rate, radius);
    if (tube < never && abs(along + rate * tube) <= 1) return tube;
    return smaller(sphere_entry(from - extent, move, radius), sphere_entry(from + extent, move, radius));
}

double box_entry(const Vec3& from, const Vec3& move, const Vec3& half) {
    double enter = -infinity, leave = infinity;
    for (const auto axis : coordinates) {
        if (move.*axis == 0) {
            if (abs(from.*axis) > half.*axis) return never;
            continue;
        }
        const double one = (-(half.*axis) - from.*axis) / move.*axis, other = (half.*axis - from.*axis) / move.*axis;
        enter = larger(enter, smaller(one, other));
        leave = smaller(leave, larger(one, other));
    }
    return enter <= leave ? enter : never;
}

// A padded box is three boxes, each grown along one axis, and a capsule on each of the twelve edges.
double padded_box_entry(const Vec3& from, const Vec3& move, const Vec3& half, double padding) {
    const double outer = box_entry(from, move, half + Vec3{padding, padding, padding});
    if (outer == never || padding == 0) return outer;
    const Vec3 beyond = sizes(from + move * outer) - half;
    if ((beyond.x > 0 ? 1 : 0) + (beyond.y > 0 ? 1 : 0) + (beyond.z > 0 ? 1 : 0) < 2) return outer;

    double first = never;
    for (std::size_t i = 0; i < 3; ++i) {
        Vec3 grown = half, edge;
        grown.*coordinates[i] += padding;
        edge.*coordinates[i] = half.*coordinates[i];
        first = smaller(first, box_entry(from, move, grown));
        for (unsigned corner = 0; corner < 4; ++corner) {
            Vec3 centre = half - edge;
            if (corner & 1U) centre.*coordinates[(i + 1) % 3] *= -1;
            if (corner & 2U) centre.*coordinates[(i + 2) % 3] *= -1;
            first = smaller(first, capsule_entry(from - centre, move, edge, padding));
        }
    }
    return first;
}

Solid::Nearest nearest_on_box(const Vec3& point, const Vec3& half) {
    const Vec3 beyond = sizes(point) - half;
    Vec3 out{larger(beyond.x, 0.0), larger(beyond.y, 0.0), larger(beyond.z, 0.0)};
    double distance = norm(out);
    if (distance == 0) {
        const auto face = *std::ranges::max_element(coordinates, {}, [&](auto axis) { return beyond.*axis; });
        distance = beyond.*face;
        out.*face = 1;
    }
    for (const auto axis : coordinates) out.*axis *= point.*axis < 0 ? -1 : 1;
    return {distance, unit_or(out, {1})};
}

}  // namespace

Solid Solid::of(const Collider& collider, const Quat& rotation) {
    Solid solid{collider.shape,
                rotation != Quat{},
                collider.radius,
                collider.shape == Shape::sphere ? Vec3{} : collider.extent,
                rotation,
                {},
                0};
    if (solid.shape == Shape::box) {
        const Vec3 half = solid.extent = sizes(solid.extent);
        solid.radius = 0;
        solid.reach = sizes(rotated_by_unit({half.x, 0, 0}, rotation)) +
                      sizes(rotated_by_unit({0, half.y, 0}, rotation)) +
                      sizes(rotated_by_unit({0, 0, half.z}, rotation));
    } else {
        solid.extent =
            rotated_by_unit(solid.shape == Shape::plane ? unit_or(solid.extent, {}) : solid.extent, rotation);
        solid.reach = sizes(solid.extent) + Vec3{solid.radius, solid.radius, solid.radius};
    }
    solid.bound = norm(solid.extent) + solid.radius;
    return solid;
}

Solid::Nearest Solid::nearest(const Vec3& point) const {
    if (shape == Shape::plane) return {dot(point, extent), extent};
    if (shape == Shape::box) {
        if (!is_turned) return nearest_on_box(point, extent);
        const Nearest local = nearest_on_box(rotated_by_unit(point, inverse(rotation)), extent);
        return {local.distance, rotated_by_unit(local.normal, rotation)};
    }
    const double squared = dot(extent, extent);
    const Vec3 out = squared > 0 ? point - extent * std::clamp(dot(point, extent) / squared, -1.0, 1.0) : point;
    const double distance = norm(out);
    return {distance - radius, distance > 0 ? out * (1 / distance) : Vec3{1}};
}

std::optional<double> Solid::entry(const Vec3& from, const Vec3& move, double padding) const {
    double fraction = never;
    if (shape == Shape::plane) {
        if (dot(move, extent) < 0) fraction = (padding - dot(from, extent)) / dot(move, extent);
    } else if (shape != Shape::box) {
        fraction = capsule_entry(from, move, extent, radius + padding);
    } else if (move != Vec3{}) {
        const Quat back = inverse(rotation);
        fraction = is_turned
                       ? padded_box_entry(rotated_by_unit(from, back), rotated_by_unit(move, back), extent, padding)
                       : padded_box_entry(from, move, extent, padding);
    }
    return is_finite(fraction) ? std::optional(fraction) : std::nullopt;
}

}  // namespace deadeye::detail
