#include "deadeye/reconciler.hpp"

#include "math/traps.hpp"
#include "net/reconciler_core.hpp"

namespace deadeye {
using namespace detail;

const char* to_string(ShotUpdateKind update) {
    switch (update) {
        case ShotUpdateKind::shot_confirmed: return "shot_confirmed";
        case ShotUpdateKind::shot_withdrawn: return "shot_withdrawn";
        case ShotUpdateKind::hit_predicted: return "hit_predicted";
        case ShotUpdateKind::hit_confirmed: return "hit_confirmed";
        case ShotUpdateKind::hit_corrected: return "hit_corrected";
        case ShotUpdateKind::hit_withdrawn: return "hit_withdrawn";
        case ShotUpdateKind::hit_added: return "hit_added";
        case ShotUpdateKind::remote_shot: return "remote_shot";
        case ShotUpdateKind::projectile_ended: return "projectile_ended";
        case ShotUpdateKind::remote_hit: return "remote_hit";
        case ShotUpdateKind::projectile_changed: return "projectile_changed";
        case ShotUpdateKind::projectile_removed: return "projectile_removed";
    }
    return "unknown";
}

template <Vector V>
Result<BasicReconciler<V>> BasicReconciler<V>::create(const BasicReconcilerOptions<V>& options) {
    DEADEYE_MASK_TRAPS(create(options));
    DEADEYE_TRY(check(options.rules));
    for (const Weapon& weapon : options.rules.protocol.weapons) DEADEYE_TRY(check(weapon));
    DEADEYE_TRY(require(options.shooter != no_entity, Status::unknown_id));
    DEADEYE_TRY(require(within(options.max_shots, 1, 0xFFFF) && options.max_hits <= 0xFFFF, Status::bad_capacity));
    DEADEYE_TRY(require(options.timeout > 0, Status::bad_time));
    Result<BasicReconciler> made;
    made.status = create_in_block(made->memory_, options.allocator, ReconcilerCore<V>(options));
    return made;
}

template <Vector V>
Status BasicReconciler<V>::adopt(BasicWorld<V>& world) const {
    DEADEYE_MASK_TRAPS(adopt(world));
    const auto* core = core_of<ReconcilerCore<V>>(memory_);
    return core ? core->adopt(world) : Status::not_created;
}

template <Vector V>
Written<BasicEvent<V>> BasicReconciler<V>::fire(std::uint8_t weapon, const BasicWeaponEvent<V>& shot, const V& eye,
                                                const BasicTracker<V>& tracker, BasicWorld<V>& world,
                                                std::span<BasicEvent<V>> events, const ShotOverrides& overrides) {
    DEADEYE_MASK_TRAPS(fire(weapon, shot, eye, tracker, world, events, overrides));
    auto* core = core_of<ReconcilerCore<V>>(memory_);
    DEADEYE_TRY(require(core != nullptr, Status::not_created));
    return core->fire({.weapon = weapon, .event = shot, .eye = eye, .overrides = overrides}, tracker, world, events);
}

template <Vector V>
Status BasicReconciler<V>::report(std::span<const BasicEvent<V>> events, BasicWorld<V>& world) {
    DEADEYE_MASK_TRAPS(report(events, world));
    auto* core = core_of<ReconcilerCore<V>>(memory_);
    DEADEYE_TRY(require(core != nullptr, Status::not_created));
    core->report(events, world);
    return Status::ok;
}

template <Vector V>
Written<std::uint8_t> BasicReconciler<V>::write(std::span<std::uint8_t> bytes) const {
    DEADEYE_MASK_TRAPS(write(bytes));
    const auto* core = core_of<ReconcilerCore<V>>(memory_);
    return core ? core->write(bytes) : Written<std::uint8_t>{Status::not_created};
}

template <Vector V>
Status BasicReconciler<V>::read(std::span<const std::uint8_t> packet, BasicWorld<V>& world) {
    DEADEYE_MASK_TRAPS(read(packet, world));
    auto* core = core_of<ReconcilerCore<V>>(memory_);
    return core ? core->read(packet, world) : Status::not_created;
}

template class BasicReconciler<Vec2>;
template class BasicReconciler<Vec3>;

}  // namespace deadeye
