#pragma once

// The referee and the reconciler.

#include "c_api/messages.hpp"
#include "c_api/worlds.hpp"

namespace deadeye::c {

/// What the two have in common. Its copies of the rules' arrays follow it in the same block.
struct ShotKeeper : Opaque {
    void* user = nullptr;
    bool is_flat = false;  ///< Whether the world of the call under way is, for the shots that callbacks are given.
    Scratch reported;
};

}  // namespace deadeye::c

struct deadeye_referee : deadeye::c::ShotKeeper {
    deadeye::Referee value;
    deadeye_on_ruling_fn on_ruling = nullptr;
    deadeye::c::Scratch ruled;
    std::span<deadeye_event> ruled_events;  ///< Room for those of one ruling.
};

struct deadeye_reconciler : deadeye::c::ShotKeeper {
    deadeye::Reconciler value;
    deadeye_on_update_fn on_update = nullptr;
};

namespace deadeye::c {

/// The C++ object, for a call on this world.
template <class Keeper>
auto& in_world(Keeper& self, const deadeye_world& world) {
    self.is_flat = world.is_flat;
    return self.value;
}

inline ShotOverrides overrides_of(const deadeye_shot_overrides* given) { return given ? in(given) : ShotOverrides{}; }

deadeye_status create_referee(const Protocol& protocol, const deadeye_referee_options* options,
                              std::span<const TargetGroup> groups, deadeye_referee** out);
Status report_to(deadeye_referee& self, std::span<const deadeye_event> events, deadeye_world& world);

deadeye_status create_reconciler(const Protocol& protocol, const deadeye_reconciler_options* options,
                                 std::span<const TargetGroup> groups, deadeye_reconciler** out);
Status report_to(deadeye_reconciler& self, std::span<const deadeye_event> events, deadeye_world& world);

}  // namespace deadeye::c
