#pragma once

#include <deadeye/projectile.hpp>
#include <map>
#include <optional>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "simulation/results.hpp"

namespace deadeye::godot {

/// What names one pellet on every peer: its owner, slot, shot and number in the shot.
using PelletKey = std::tuple<EntityId, std::uint8_t, std::uint32_t, std::uint16_t>;
inline PelletKey key_of(const Label& label) { return {label.owner, label.slot, label.shot, label.pellet}; }

/// Scripts know a networked projectile by the handle and the owner that it was fired with. But the server's news names
/// it by its label, a client's copy that had ended gets a new handle, and a parry gives it a new owner and number.
///
/// A client lists every networked projectile, and the server those that it has redirected.
class ProjectileLedger {
public:
    struct Entry {
        ProjectileHandle first_handle{};
        ProjectileHandle handle{};
        EntityId first_owner = no_entity;
        std::uint32_t first_shot = 0;
        bool was_gone = false;                 ///< At the last sweep.
        double rest_time = -detail::infinity;  ///< Of the last rest that scripts were told of.
        Vec3 rest_point{};
    };

    void add(const Label& label, ProjectileHandle handle) {
        erase(label);
        entries_[key_of(label)] = {
            .first_handle = handle, .handle = handle, .first_owner = label.owner, .first_shot = label.shot};
    }

    /// The projectile that had this label now has another, and this handle.
    void follow(const Label& label, const Label& new_label, ProjectileHandle handle) {
        Entry entry =
            find(label).value_or(Entry{.first_handle = handle, .first_owner = label.owner, .first_shot = label.shot});
        entries_.erase(key_of(label));
        entry.handle = handle;
        entries_[key_of(new_label)] = entry;
        if (handle != entry.first_handle) new_handles_[projectile_id(entry.first_handle)] = handle;
    }

    void erase(const Label& label) {
        if (const auto erased = entries_.extract(key_of(label)))
            new_handles_.erase(projectile_id(erased.mapped().first_handle));
    }

    [[nodiscard]] std::optional<Entry> find(const Label& label) const {
        const auto found = entries_.find(key_of(label));
        return found != entries_.end() ? std::optional(found->second) : std::nullopt;
    }

    /// Takes each event of a client's copies. True for one that only repeats a rest: the server's last corrections wake
    /// a copy that already lies still, and it then settles again where it was.
    template <Vector V>
    bool is_repeated_rest(const BasicEvent<V>& event) {
        constexpr double same_place = 0.05 * metre<V>;  // Well above what a correction's rounding moves it by.
        constexpr double slowest_news = 1;              // Seconds.
        const auto found = entries_.find(key_of(event.label));
        if (found == entries_.end() || (event.kind != EventKind::rest && event.kind != EventKind::bounce)) return false;
        Entry& entry = found->second;
        if (event.time < entry.rest_time + slowest_news &&
            length(vec_cast<V>(entry.rest_point) - event.point) < same_place)
            return true;
        if (event.kind == EventKind::rest) {
            entry.rest_time = event.time;
            entry.rest_point = vec_cast<Vec3>(event.point);
        }
        return false;
    }

    /// The labels of the listed pellets of one shot, in order.
    [[nodiscard]] std::vector<Label> pellets_of(Label shot) const {
        std::vector<Label> pellets;
        shot.pellet = 0;
        for (auto entry = entries_.lower_bound(key_of(shot)); entry != entries_.end(); ++entry) {
            shot.pellet = std::get<std::uint16_t>(entry->first);
            if (entry->first != key_of(shot)) break;
            pellets.push_back(shot);
        }
        return pellets;
    }

    /// The present handle of the projectile that scripts know by this id.
    [[nodiscard]] ProjectileHandle handle_of(std::int64_t id) const {
        const auto found = new_handles_.find(id);
        return found != new_handles_.end() ? found->second : projectile_handle(id);
    }

    /// The handle that scripts know a projectile by, which now has this label and handle.
    [[nodiscard]] ProjectileHandle first_handle_of(const Label& label, ProjectileHandle handle) const {
        const std::optional<Entry> entry = find(label);
        return entry && entry->handle == handle ? entry->first_handle : handle;
    }

    /// Forgets what has been gone from the world for two sweeps. No end is told of a projectile whose shooter has
    /// since been hidden.
    template <class World>
    void sweep(const World& world) {
        for (auto next = entries_.begin(); next != entries_.end();) {
            Entry& entry = next->second;
            const bool is_gone = !world.body(entry.handle);
            if (std::exchange(entry.was_gone, is_gone) && is_gone) {
                new_handles_.erase(projectile_id(entry.first_handle));
                next = entries_.erase(next);
            } else {
                ++next;
            }
        }
    }

private:
    std::map<PelletKey, Entry> entries_;
    std::unordered_map<std::int64_t, ProjectileHandle> new_handles_;  ///< By id.
};

}  // namespace deadeye::godot
