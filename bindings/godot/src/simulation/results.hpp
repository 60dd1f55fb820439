#pragma once

// What signals and queries hand to scripts. They can only be read.

#include <deadeye/aim.hpp>
#include <deadeye/event.hpp>

#include "engine/tree.hpp"
#include "level/tracked_body.hpp"
#include "resources/material_resource.hpp"
#include "resources/projectile_resource.hpp"

namespace deadeye::godot {

/// A projectile's handle as one number for scripts. It is 0 for none.
inline std::int64_t projectile_id(ProjectileHandle handle) {
    return static_cast<std::int64_t>(std::uint64_t{handle.generation} << 32U | handle.index);
}
inline ProjectileHandle projectile_handle(std::int64_t id) {
    const auto bits = static_cast<std::uint64_t>(id);
    return {.index = static_cast<std::uint32_t>(bits), .generation = static_cast<std::uint32_t>(bits >> 32U)};
}

template <>
const EnumInfo& enum_info<EventKind>();

/// The answers of aiming, as scripts see them. All the core's other statuses are `bad_input`.
enum class AimStatus {
    ok,
    unreachable,
    blocked,
    outside_pitch_limits,
    outside_yaw_limits,
    speed_capped,
    undecided,
    empty,
    bad_input
};
template <>
const EnumInfo& enum_info<AimStatus>();
AimStatus aim_status(Status status);

/// Stands for the gun's class in a Ref, where its definition is not at hand.
template <Vector V>
struct GunName {
    static constexpr const char* class_name = by_dimension<V>("DeadeyeGun2D", "DeadeyeGun3D");
};

template <Vector V>
struct Impact : Instance {
    static constexpr const char* class_name = by_dimension<V>("DeadeyeImpact2D", "DeadeyeImpact3D");
    static void describe();

    BasicEvent<V> event{};
    Touch<V> touch{};
    Ref<MaterialResource> material{};
    Ref<ProjectileResource<V>> type{};
    Ref<GunName<V>> gun{};
    NodeRef shooter{};
    std::int32_t shooter_peer = 0;
    double strength = 1;
};

template <Vector V>
struct BlastVictim : Instance {
    static constexpr const char* class_name = by_dimension<V>("DeadeyeVictim2D", "DeadeyeVictim3D");
    static void describe();

    BasicVictim<V> victim{};
    Touch<V> touch{};
    double strength = 0;
};

template <Vector V>
struct FiredShot : Instance {
    static constexpr const char* class_name = by_dimension<V>("DeadeyeShot2D", "DeadeyeShot3D");
    static void describe();

    V position{};
    V direction{};
    std::uint32_t number = 0;
    std::vector<V> ends{};
    std::vector<std::int64_t> projectiles{};
};

/// Warns of a status from aiming, unless it is an answer: a hit, or one of the reasons why there is none.
void warn_of_bad_input(const Object& about, const char* call, Status status);

template <Vector V>
struct AimResult : Instance {
    static constexpr const char* class_name = by_dimension<V>("DeadeyeAim2D", "DeadeyeAim3D");
    static void describe();
    static Ref<AimResult> of(const BasicShot<V>& shot, const Object& blocker = {});

    BasicShot<V> shot{.status = Status::empty};
    NodeRef blocker{};
};

}  // namespace deadeye::godot
