#pragma once

// What drawing remembers of each projectile, by the index of its handle.
//
// Each tick and each frame go through all of it with cold caches. So it is kept in several small arrays, and a pass
// touches only those that it needs.

#include <bit>
#include <deadeye/world.hpp>
#include <vector>

#include "engine/frame.hpp"

namespace deadeye::godot {

template <Vector V>
FloatVector<V> item_of(const Columns<const double>& columns, std::size_t i) {
    FloatVector<V> item{static_cast<float>(columns.x[i]), static_cast<float>(columns.y[i])};
    if constexpr (is_3d<V>) item.z = static_cast<float>(columns.z[i]);
    return item;
}

template <Vector V>
class Trails {
public:
    /// Notes where each projectile is, before a tick.
    void start_tick(const BasicWorld<V>& world) {
        tick_start_ = world.time();
        const ProjectileArrays live = world.projectiles();
        for (std::size_t i = 0; i < live.handle.size(); ++i) {
            const ProjectileHandle handle = live.handle[i];
            if (!has_flown(handle)) begin(handle, live.label[i].type);
            last_positions_[handle.index] = item_of<V>(live.position, i);
        }
        std::erase_if(stuck_, [&](ProjectileHandle handle) {
            const Result<ProjectileInfo> info = world.info(handle);
            if (info && info->phase == ProjectilePhase::stuck) return false;
            if (has_flown(handle)) identities_[handle.index].is_stuck = false;
            return true;
        });
    }

    /// One that has stuck keeps the heading that it came with.
    void note_stuck(const BasicEvent<V>& event) {
        if (!has_flown(event.projectile) || event.velocity == V{}) return;
        if (!std::exchange(identities_[event.projectile.index].is_stuck, true)) stuck_.push_back(event.projectile);
        headings_[event.projectile.index] = vec_cast<FloatVector<V>>(normalized(event.velocity));
    }

    /// When the last tick began.
    [[nodiscard]] double tick_start() const { return tick_start_; }
    /// False for one that has been fired since then. The calls below are not for such a one.
    [[nodiscard]] bool has_flown(ProjectileHandle handle) const {
        return handle.index < identities_.size() && identities_[handle.index].generation == handle.generation;
    }

    [[nodiscard]] std::uint16_t type_of(ProjectileHandle handle) const { return identities_[handle.index].type; }
    /// These two are as of the start of the last tick.
    [[nodiscard]] FloatVector<V> last_position(ProjectileHandle handle) const { return last_positions_[handle.index]; }
    [[nodiscard]] float age(ProjectileHandle handle) const {
        return static_cast<float>(tick_start_ - first_ticks_[handle.index]);
    }

    /// Along its velocity, or as it last was if it has none or is stuck. Threads may ask for different projectiles.
    FloatVector<V> follow_heading(ProjectileHandle handle, const FloatVector<V>& velocity) {
        const float speed_squared = dot(velocity, velocity);
        if (!(speed_squared > 0) || identities_[handle.index].is_stuck) return headings_[handle.index];
        const FloatVector<V> heading = velocity * (1 / std::sqrt(speed_squared));
        headings_[handle.index] = heading;
        return heading;
    }

private:
    struct Identity {
        std::uint32_t generation = 0;
        std::uint16_t type = 0;
        bool is_stuck = false;
    };

    void begin(ProjectileHandle handle, std::uint16_t type) {
        if (handle.index >= identities_.size()) {
            const std::size_t size = std::bit_ceil(handle.index + std::size_t{1});
            identities_.resize(size);
            last_positions_.resize(size);
            headings_.resize(size);
            first_ticks_.resize(size);
        }
        identities_[handle.index] = {.generation = handle.generation, .type = type};
        headings_[handle.index] = {1};
        first_ticks_[handle.index] = tick_start_;
    }

    std::vector<Identity> identities_;
    std::vector<FloatVector<V>> last_positions_;
    std::vector<FloatVector<V>> headings_;
    std::vector<double> first_ticks_;  ///< When the first that it flew in began.
    std::vector<ProjectileHandle> stuck_;
    double tick_start_ = 0;
};

}  // namespace deadeye::godot
