#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "deadeye/simd.hpp"
#include "deadeye/status.hpp"
#include "deadeye/vec.hpp"

namespace deadeye {

/// How pellets fall inside the cone. In 2D the cone is an arc.
enum class Pattern : std::int32_t {
    uniform,   ///< Evenly over the solid angle.
    centered,  ///< The classic disc: a uniform distance from its centre. The half-angle must be under 90 degrees.
    gaussian,  ///< Normal, with a deviation of a third of the half-angle, and cut off at the cone.
    ring,      ///< Evenly spaced on the rim, turned at random for each shot. In 2D, on the two edges by turns.
    fan,       ///< Evenly spaced from the left edge to the right, with no chance in it.
    fixed,     ///< At the caller's `points`.
};

/// The cone that shots leave in.
struct Spread {
    Pattern pattern = Pattern::uniform;  ///< How pellets fall inside it.
    /// Radians from the axis to the edge, 0 to pi. `half_angle_at` gives it from a radius at a range.
    double half_angle = 0;
    /// The same along the muzzle's up, for an elliptical cone. Absent for a round one.
    std::optional<double> vertical_half_angle{};
    /// For `fixed`: (right, up) of each pellet, as shares of the half-angles, inside the unit circle. Used in a cycle.
    std::span<const Vec2> points{};
};

/// The half-angle of a circle of `radius` at `range`. For a negative radius, or a range that is not positive, the
/// result is one that every call refuses as `bad_angle`.
double half_angle_at(double radius, double range);

/// Which way a muzzle points. Any lengths will do, and `forward` alone is enough.
template <Vector V>
struct BasicFacing {
    V forward{};  ///< The way that shots leave. It must not be zero.
    /// Orients fans, fixed patterns and ellipses. When zero it is +z, and +y for a muzzle along z. Unused in 2D.
    V up{};
    /// When zero it is forward x up, and in 2D a quarter turn clockwise. Set it in a left-handed game.
    V right{};
};
using Facing = BasicFacing<Vec3>;
using Facing2 = BasicFacing<Vec2>;

/// The same facing as three unit axes at right angles, which patterns are laid out along. In 2D, `up` is zero.
template <class V = Vec3>
Result<BasicFacing<V>> unit_axes(const BasicFacing<V>& facing);

/// Names one pellet. Its direction is a pure function of this, so machines that share a seed agree on it.
struct Pellet {
    std::uint64_t seed = 0;   ///< Any number that the machines share.
    std::uint32_t shot = 0;   ///< Counts the shots, so that each has its own pattern.
    std::uint32_t index = 0;  ///< Which pellet of the shot.
    std::uint32_t count = 1;  ///< Pellets in the shot. Only `ring` and `fan` read it, and need index < count.
};

namespace detail {
/// Not part of the API. A Result of floats would come back packed in registers, and packing it stalls the processor.
template <class V>
Status write_spread_direction(const Spread& spread, const BasicFacing<V>& facing, const Pellet& pellet, V& direction);
}  // namespace detail

/// The unit direction of one pellet. A `forward` that is zero, or an axis that is not finite, is `bad_direction`.
template <class V = Vec3>
DEADEYE_INLINE Result<V> spread_direction(const Spread& spread, const BasicFacing<V>& facing, const Pellet& pellet) {
    Result<V> direction;
    direction.status = detail::write_spread_direction(spread, facing, pellet, direction.value);
    return direction;
}

/// The pellets of consecutive shots: item i is pellet `i % pellets` of shot `first_shot + i / pellets`.
template <class T>
struct SpreadBatch {
    Spread spread{};                     ///< The cone.
    BasicFacing<BasicVec3<T>> facing{};  ///< In 2D its z components are ignored.
    std::uint64_t seed = 0;              ///< Any number that the machines share.
    std::uint32_t first_shot = 0;        ///< The number of the shot that the first item belongs to.
    std::uint32_t pellets = 1;           ///< In each shot. It must be at least 1.
    Columns<const T> forward{};          ///< Optional: an aim for each item, in place of `facing.forward`.
    std::span<const T> half_angle{};     ///< Optional: a half-angle for each item, in place of `spread.half_angle`.
    Columns<T> direction{};              ///< Output. Its length is the number of items, and an empty `z` means 2D.
    Simd simd = Simd::automatic;         ///< The instructions to run on.
};

/// Fills `batch.direction` with the bits that `spread_direction` gives, or writes nothing and says why.
template <class T = double>
Status spread_directions(const SpreadBatch<T>& batch);

/// The muzzle speed of a hitscan weapon.
inline constexpr double instant = detail::infinity;

/// A projectile's first state: at the muzzle, moving at `direction * speed + muzzle.velocity * inherit`.
/// The direction may have any length. An `instant` shot inherits nothing, and its velocity is its unit direction.
template <class V = Vec3>
Result<BasicBody<V>> launch(const BasicBody<V>& muzzle, const V& direction, ScalarOf<V> speed, ScalarOf<V> inherit = 1);

}  // namespace deadeye
