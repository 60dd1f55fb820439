// A sphere first touches a triangle either on its flat, where it is one radius from the plane, or on an edge, which is
// a ray against a capsule. Levels hold slivers, so each test is written to stay accurate for those.

#include "scene/triangle.hpp"

namespace deadeye::detail {
namespace {

double squared_length(const Vec3& v) { return dot(v, v); }

Vec3 offset_from_edge(const Vec3& start, const Vec3& end, const Vec3& point) {
    const Vec3 edge = end - start;
    const Vec3 offset = point - start;
    return offset - edge * std::clamp(dot(offset, edge) / dot(edge, edge), 0.0, 1.0);
}

double edge_entry(const Vec3& start, const Vec3& end, const Sweep& sweep) {
    const Vec3 half = (end - start) * 0.5;
    return capsule_entry(sweep.from - start - half, sweep.move, half, sweep.radius);
}

}  // namespace

Triangle Triangle::of(const Vec3& first, const Vec3& second, const Vec3& third) {
    const double first_edge = squared_length(second - first);
    const double second_edge = squared_length(third - second);
    const double third_edge = squared_length(first - third);
    if (first_edge >= second_edge && first_edge >= third_edge) return {first, second, third};
    return second_edge >= third_edge ? Triangle{second, third, first} : Triangle{third, first, second};
}

bool Triangle::has_area() const {
    // This is 128 times the rounding of a double.
    constexpr double least_width_for_length = 0x1p-46;
    // The normal takes a length to the eighth power, which must not underflow.
    constexpr double least_length = 1e-30;
    const double squared = squared_length(b - a);
    return squared > square(least_length) &&
           squared_length(cross(b - a, c - a)) > square(least_width_for_length * squared);
}

bool Triangle::is_under(const Vec3& point, const Vec3& normal) const {
    const Vec3 edge = b - a;
    // Past a sliver's sharp corners, the sides of its edges are lost in rounding. Its length is not.
    return within(dot(point - a, edge), 0, dot(edge, edge)) && dot(cross(edge, point - a), normal) >= 0 &&
           dot(cross(c - b, point - b), normal) >= 0 && dot(cross(a - c, point - c), normal) >= 0;
}

Vec3 Triangle::offset_to(const Vec3& point, const Vec3& normal) const {
    if (is_under(point, normal)) return normal * dot(point - a, normal);
    Vec3 shortest = offset_from_edge(a, b, point);
    for (const Vec3& offset : {offset_from_edge(b, c, point), offset_from_edge(c, a, point)}) {
        if (squared_length(offset) < squared_length(shortest)) shortest = offset;
    }
    return shortest;
}

Triangle::Entry Triangle::entry(const Sweep& sweep, const Vec3& normal) const {
    if (const double rate = dot(sweep.move, normal); rate != 0) {
        const double touching_height = rate < 0 ? sweep.radius : -sweep.radius;
        const double fraction = (touching_height - dot(sweep.from - a, normal)) / rate;
        if (is_under(sweep.at(fraction), normal)) return {.fraction = fraction, .is_on_rim = false};
    }
    const double on_rim = min(edge_entry(a, b, sweep), min(edge_entry(b, c, sweep), edge_entry(c, a, sweep)));
    return {.fraction = on_rim, .is_on_rim = true};
}

}  // namespace deadeye::detail
