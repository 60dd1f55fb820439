#include "scene/casts.hpp"

namespace deadeye::detail {
namespace {

/// How far short of a point a sight line stops, so that a wall that the point lies on does not hide it.
Vec3 sight_margin(const Vec3& from, const Vec3& to) {
    // Far from the origin, the rounding of the coordinates themselves is the larger error.
    constexpr double position_rounding = 0x1p-36;
    const double length = norm(to - from);
    const double margin = float_margin * length + position_rounding * max(max_norm(from), max_norm(to));
    return length > 2 * margin ? (to - from) * (margin / length) : (to - from) * 0.5;
}

}  // namespace

Status validate_times(const SceneCore& scene, std::span<const LayerTime> layer_times) {
    for (const LayerTime& each : layer_times) DEADEYE_TRY(scene.validate_time(each.time));
    return Status::ok;
}

Status validate_cast(const SceneCore& scene, const Cast& cast) {
    DEADEYE_TRY(require(is_in_range(cast.from) && is_in_range(cast.to), Status::bad_position));
    DEADEYE_TRY(require(within(cast.radius, 0, largest_size), Status::bad_radius));
    DEADEYE_TRY(validate_times(scene, cast.layer_times));
    return cast.time ? scene.validate_time(*cast.time) : Status::ok;
}

bool is_hidden(const SceneCore& scene, const Vec3& from, const Vec3& to, double time, std::uint32_t mask) {
    const Sweep sweep{from, to - from - sight_margin(from, to), 0};
    const Query query{.sweep = sweep,
                      .time = time,
                      .filter = {.mask = mask, .targets = false},
                      .surface_depth = on_surface(sweep),
                      .takes_any = true};
    return static_cast<bool>(Search(scene, query).next());
}

Status line_of_sight(const SceneCore& scene, const Vec3& from, const Vec3& to, std::optional<double> time,
                     std::uint32_t mask) {
    DEADEYE_TRY(require(is_in_range(from) && is_in_range(to), Status::bad_position));
    if (time) DEADEYE_TRY(scene.validate_time(*time));
    const Vec3 start = from + sight_margin(from, to);
    return is_hidden(scene, start, to, time.value_or(scene.clock().now()), mask) ? Status::blocked : Status::ok;
}

}  // namespace deadeye::detail
