#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "deadeye/aim.hpp"
#include "deadeye/world.hpp"

namespace deadeye {

/// What a bank shot must do at its target.
enum class Arrival : std::int32_t {
    passes,  ///< It comes by, at any moment of its flight.
    ends,    ///< It comes to rest, sticks, stops or expires there: a grenade with a fuse.
};

/// A throw that may bounce on its way. Time 0 is the world's present.
template <Vector V>
struct BasicBankRequest {
    BasicBody<V> shooter{};             ///< The throw starts at its position.
    BasicTarget<V> target{};            ///< What to get to.
    double speed = 0;                   ///< Lengths a second, above 0.
    std::optional<double> min_speed{};  ///< With this, any speed from it up to `speed` may be chosen.
    double inherit = 1;                 ///< The share of the shooter's velocity that the throw gains.
    /// Its `type` says how the projectile flies and bounces, and it passes through its `owner`.
    Label label{};
    /// The most `bounce` events before it arrives. One that is to come to rest needs about ten.
    std::uint32_t max_bounces = 2;
    Arrival arrival = Arrival::passes;  ///< What the throw must do there.
    /// How near its centre must come to the target's position; at least the type's `tolerance`. The search goes for the
    /// position itself all the same.
    double within = 0;
    /// The target's own collider or rig. Hitting it counts as arriving. When it names nothing, that is so of any whose
    /// shape is around the target's position, or whose first bone is there.
    ColliderHandle collider{};
    /// The longest flight, in seconds. It is never longer than the type's lifetime, or than 60 s.
    double max_time = detail::infinity;
    /// Returns false for a unit direction that cannot be thrown in, such as one outside a turret's limits.
    Callback<bool(const V&)> may_throw{};
    /// The bound on its work: the most flights that it follows through the world. It stops early if none has come near
    /// and the target is at the end of their range.
    std::uint32_t max_throws = 4096;
};
using BankRequest = BasicBankRequest<Vec3>;
using BankRequest2 = BasicBankRequest<Vec2>;

/// An answer from `aim_bank`. It is true for a hit. Otherwise it is the nearest throw that was seen, which was only
/// flown roughly, and its status is `undecided`, or `unreachable` if no throw could get so far. `trials` counts the
/// throws.
template <Vector V>
struct [[nodiscard]] BasicBankShot : BasicShot<V> {
    std::uint32_t bounces = 0;  ///< Before it arrives. For a hit, `miss` is how far from the target it then is.
};
using BankShot = BasicBankShot<Vec3>;
using BankShot2 = BasicBankShot<Vec2>;

/// Finds a throw that gets to its target, if need be by bouncing. An arc with no bounce is tried first. The throw is
/// flown by the world's own rules, so spawning it now gives those bounces while colliders keep their velocities.
///
/// A hit's `bounce` events are written to `bounces`, as far as they fit. The answer is the same on every platform.
template <class V>
BasicBankShot<V> aim_bank(const BasicWorld<V>& world, const std::type_identity_t<BasicBankRequest<V>>& request,
                          std::type_identity_t<std::span<BasicEvent<V>>> bounces = {});

}  // namespace deadeye
