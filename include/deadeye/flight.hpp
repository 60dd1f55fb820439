#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "deadeye/status.hpp"
#include "deadeye/vec.hpp"

namespace deadeye {

/// Whose stepping a flight follows. With step h, damping c and acceleration g, each sets v as below, then x += h v.
/// A preset chooses the formula only: pass your project's damping, tick rate and speed cap beside it.
enum class Engine : std::int32_t {
    exact,   ///< dv/dt = g - c v, without ticks.
    godot,   ///< v (1 - c h) + g h
    physx,   ///< (v + g h) (1 - c h)
    unity,   ///< As `physx`.
    jolt,    ///< As `physx`.
    box2d2,  ///< (v + g h) / (1 + c h)
    box2d3,  ///< v / (1 + c h) + g h
    bullet,  ///< v (1 - c)^h + g h
    torque,  ///< v + g h, whatever the damping.
    rapier,  ///< v + g h at each of 4 sub-steps. The tick ends with v / (1 + c tick).
    havok,   ///< v + g h at each of up to 8 sub-steps of about 1/240 s. The tick ends with v (1 - c tick).
    phaser,  ///< (v + g h) (1 - c)^h, where c is 1 less the drag of an arcade body with `useDamping`.
    unreal,  ///< As `exact`: its projectile component.
    source,  ///< As `exact`: its grenades.
};

/// The preset's name as written above.
const char* to_string(Engine engine);
/// The preset of that name, or `bad_engine`.
Result<Engine> engine_named(std::string_view name);

/// How a projectile flies. One description serves aiming, the preview line and the flown projectile.
template <Vector V>
struct BasicFlight {
    V gravity{};         ///< Lengths a second squared. Its direction is what "down" means.
    double damping = 0;  ///< Linear damping per second, 0 or more, as the engine means it.
    double drag = 0;     ///< k, per unit of length: it adds -k |v - wind| (v - wind) to gravity, once a tick.
    V wind{};            ///< Lengths a second. It acts through drag alone.
    Engine engine = Engine::exact;  ///< Whose stepping it follows.
    double tick_rate = 60;          ///< Ticks a second, up to 10,000. Between ticks the body is on a straight line.
    std::int32_t substeps = 1;      ///< Steps a tick, 1 to 64. For `rapier` and `havok`, 1 means the engine's own.
    double max_speed = detail::infinity;  ///< The engine's speed cap, above 0, applied at each step.
    /// A rocket's acceleration along its velocity, up to `max_speed`, in lengths a second squared. It does nothing to a
    /// body that stands still.
    double thrust = 0;
};
using Flight = BasicFlight<Vec3>;
using Flight2 = BasicFlight<Vec2>;

/// The body `time` seconds after it was launched at the start of a tick. The velocity is that of the path itself, so
/// with a stepped preset it is constant over each tick. With drag, thrust or a cap, `too_long` past about 4 million
/// steps.
template <class V = Vec3>
Result<BasicBody<V>> fly(const BasicFlight<V>& flight, const BasicBody<V>& launch, double time);

/// Positions at even times from the launch to `duration`, both included, for a preview line. A single point is the
/// launch. It refuses what `fly` would, and then writes nothing.
template <class V = Vec3>
Status sample_flight(const BasicFlight<V>& flight, const BasicBody<V>& launch, double duration,
                     std::type_identity_t<std::span<V>> points);

}  // namespace deadeye
