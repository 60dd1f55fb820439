#include "engine/frame.hpp"

namespace deadeye::godot {
namespace {

/// Shepperd's method: each row is the quaternion times four of one of its parts, and the longest row is the safest.
Quat rotation_of(const Frame<Vec3>& turn) {
    const auto& [x, y, z] = turn.axes;
    const double trace = x.x + y.y + z.z;
    Quat q;
    if (trace > 0)
        q = {y.z - z.y, z.x - x.z, x.y - y.x, 1 + trace};
    else if (x.x >= y.y && x.x >= z.z)
        q = {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y};
    else if (y.y >= z.z)
        q = {x.y + y.x, 1 + y.y - x.x - z.z, y.z + z.y, z.x - x.z};
    else
        q = {z.x + x.z, y.z + z.y, 1 + z.z - x.x - y.y, x.y - y.x};
    const double size = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return {q.x / size, q.y / size, q.z / size, q.w / size};
}

double rotation_of(const Frame<Vec2>& turn) { return std::atan2(turn.axes[0].y, turn.axes[0].x); }

/// Godot's floats cannot overflow or underflow when they are squared in double.
template <Vector V>
V unit_along(const V& v) {
    return v / std::sqrt(dot(v, v));
}

}  // namespace

template <Vector V>
std::optional<SplitFrame<V>> split(const Frame<V>& frame) {
    const double volume = frame.determinant();
    if (volume == 0 || !std::isfinite(volume + dot(frame.origin, frame.origin))) return std::nullopt;

    // Gram and Schmidt's method, with the last axis made right-handed.
    Frame<V> turn;
    turn.axes[0] = unit_along(frame.axes[0]);
    if constexpr (is_3d<V>) {
        turn.axes[1] = unit_along(frame.axes[1] - turn.axes[0] * dot(turn.axes[0], frame.axes[1]));
        turn.axes[2] = cross(turn.axes[0], turn.axes[1]);
    } else {
        turn.axes[1] = perpendicular(turn.axes[0]);
    }

    SplitFrame<V> parts{.rigid = {frame.origin, rotation_of(turn)}};
    for (std::size_t i = 0; i < frame.axes.size(); ++i) parts.stretch.axes[i] = turn.components(frame.axes[i]);
    return parts;
}

template <Vector V>
Frame<V> frame_of(const BasicTransform<V>& rigid) {
    Frame<V> frame{.origin = rigid.position};
    if constexpr (is_3d<V>) {
        for (V& axis : frame.axes) axis = rotated(axis, rigid.rotation);
    } else {
        frame.axes[0] = {std::cos(rigid.rotation), std::sin(rigid.rotation)};
        frame.axes[1] = perpendicular(frame.axes[0]);
    }
    return frame;
}

template <Vector V>
bool is_same_stretch(const Frame<V>& a, const Frame<V>& b) {
    constexpr double share = 2e-5;  // Some hundred roundings of a float.
    for (std::size_t i = 0; i < a.axes.size(); ++i) {
        const V gap = a.axes[i] - b.axes[i];
        if (dot(gap, gap) > share * share * dot(a.axes[i], a.axes[i])) return false;
    }
    return true;
}

template <Vector V>
Frame<V> inverse(const Frame<V>& frame) {
    Frame<V> rows;
    if constexpr (is_3d<V>) {
        const auto& [x, y, z] = frame.axes;
        rows.axes = {cross(y, z), cross(z, x), cross(x, y)};
    } else {
        rows.axes = {-perpendicular(frame.axes[1]), perpendicular(frame.axes[0])};
    }
    Frame<V> result;
    for (V& axis : result.axes) axis = rows.components(axis) / frame.determinant();
    result.origin = -result.vector(frame.origin);
    return result;
}

#define DEADEYE_GODOT_INSTANTIATE(V)                                 \
    template std::optional<SplitFrame<V>> split(const Frame<V>&);    \
    template Frame<V> frame_of(const BasicTransform<V>&);            \
    template bool is_same_stretch(const Frame<V>&, const Frame<V>&); \
    template Frame<V> inverse(const Frame<V>&);
DEADEYE_GODOT_INSTANTIATE(Vec2)
DEADEYE_GODOT_INSTANTIATE(Vec3)
#undef DEADEYE_GODOT_INSTANTIATE

}  // namespace deadeye::godot
