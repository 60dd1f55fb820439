#include "c_api/shooting.hpp"

namespace deadeye::c {
namespace {

std::size_t bytes_for_copies(const ShotRules& rules) {
    std::size_t bytes = rules.groups.size_bytes() + rules.protocol.weapons.size_bytes();
    for (const Weapon& weapon : rules.protocol.weapons) bytes += points_of(weapon) * sizeof(Vec2);
    return bytes;
}

/// Copies all that the rules refer to into `room`, and points them at the copies.
void keep_rules(ShotRules& rules, void* room) {
    const std::span groups(static_cast<TargetGroup*>(room), rules.groups.size());
    const std::span weapons(reinterpret_cast<Weapon*>(groups.data() + groups.size()), rules.protocol.weapons.size());
    auto* points = reinterpret_cast<Vec2*>(weapons.data() + weapons.size());
    detail::copy_to(rules.groups, groups.begin());
    detail::copy_to(rules.protocol.weapons, weapons.begin());
    for (Weapon& weapon : weapons) {
        keep_lists(weapon, points);
        points += points_of(weapon);
    }
    rules.groups = groups;
    rules.protocol.weapons = weapons;
}

/// Null if there is no memory. Otherwise `rules` now refers to the new object.
template <class Keeper>
Keeper* make_keeper(ShotRules& rules, const Allocator& allocator, void* user) {
    auto* const self = make<Keeper>(allocator, bytes_for_copies(rules));
    if (!self) return nullptr;
    keep_rules(rules, self + 1);
    self->user = user;
    self->reported = Scratch(allocator);
    return self;
}

void tell_of_ruling(const deadeye_referee& self, const Ruling& ruling) {
    deadeye_ruling told;
    put(&told, ruling);
    told.claim.event.flat = self.is_flat;
    for (std::size_t i = 0; i < ruling.events.size(); ++i) put(&self.ruled_events[i], ruling.events[i]);
    const auto handles =
        same_layout<const deadeye_projectile_handle>(ruling.projectiles.data(), ruling.projectiles.size());
    self.on_ruling(&told, self.ruled_events.data(), ruling.events.size(), handles.data(), handles.size(), self.user);
}

}  // namespace

deadeye_status create_referee(const Protocol& protocol, const deadeye_referee_options* options,
                              std::span<const TargetGroup> groups, deadeye_referee** out) {
    *out = nullptr;
    RefereeOptions twin = in(options);
    twin.rules = whole_rules(twin.rules, protocol, groups);
    auto* const self = make_keeper<deadeye_referee>(twin.rules, twin.allocator, options->user);
    if (!self) return DEADEYE_STATUS_OUT_OF_MEMORY;
    if (options->send) {
        twin.send = [self, send = options->send](const RefereeNotice& notice) {
            deadeye_referee_notice told;
            put(&told, notice);
            const Asking asking(*self);
            send(&told, notice.bytes.data(), notice.bytes.size(), self->user);
        };
    }
    self->on_ruling = options->on_ruling;
    if (self->on_ruling) twin.on_ruling = [self](const Ruling& ruling) { tell_of_ruling(*self, ruling); };

    self->ruled = Scratch(twin.allocator);
    const auto room = self->ruled.take<deadeye_event>(self->on_ruling ? twin.max_events : 0);
    self->ruled_events = *room;
    return finish(self, room ? Referee::create(twin) : Result<Referee>{room.status}, out);
}

Status report_to(deadeye_referee& self, std::span<const deadeye_event> events, deadeye_world& world) {
    const Result<std::span<Event>> twins = self.reported.twins_of(events, false);
    return twins ? self.value.report(*twins, value_of(world)) : twins.status;
}

deadeye_status create_reconciler(const Protocol& protocol, const deadeye_reconciler_options* options,
                                 std::span<const TargetGroup> groups, deadeye_reconciler** out) {
    *out = nullptr;
    ReconcilerOptions twin = in(options);
    twin.rules = whole_rules(twin.rules, protocol, groups);
    auto* const self = make_keeper<deadeye_reconciler>(twin.rules, twin.allocator, options->user);
    if (!self) return DEADEYE_STATUS_OUT_OF_MEMORY;
    self->on_update = options->on_update;
    if (self->on_update) {
        twin.on_update = [self](const ShotUpdate& update) {
            deadeye_shot_update told;
            put(&told, update);
            told.shot.event.flat = self->is_flat;
            const Asking asking(*self);
            self->on_update(&told, self->user);
        };
    }
    return finish(self, Reconciler::create(twin), out);
}

Status report_to(deadeye_reconciler& self, std::span<const deadeye_event> events, deadeye_world& world) {
    const Result<std::span<Event>> twins = self.reported.twins_of(events, false);
    return twins ? in_world(self, world).report(*twins, value_of(world)) : twins.status;
}

}  // namespace deadeye::c
