#pragma once

#include "c_api/scenes.hpp"

/// What needs a destructor is in the base, through which a tracker may be the last to let go of it.
struct deadeye_world : deadeye_scene {
    deadeye::ParallelFor jobs;
    mutable std::atomic<bool> is_cancelled = false;
};

namespace deadeye::c {

inline const World& value_of(const deadeye_world& self) { return self.world; }
inline World& value_of(deadeye_world& self) { return self.world; }

inline void run_job(const void* job, std::size_t index) {
    (*static_cast<const Callback<void(std::size_t)>*>(job))(index);
}

/// For the options and types of 1.0, or the later ones.
template <class Options, class Type>
deadeye_status create_world(const Options* options, std::span<const Type> types,
                            std::span<const deadeye_material> materials, deadeye_world** out);

Status spawn_all(deadeye_world& self, std::span<const deadeye_projectile_ex> projectiles);
Status fire_shot(deadeye_world& self, const Weapon& weapon, const deadeye_weapon_event* shot);
Written<ProjectileHandle> fire_shot(deadeye_world& self, const Weapon& weapon, const deadeye_weapon_event* shot,
                                    std::span<ProjectileHandle> handles);
Written<Event> advance_world(deadeye_world& self, double end, std::span<Event> events);
Status cancel_tick(const deadeye_world& self);
Status load_world(deadeye_world& self, std::span<const std::uint8_t> bytes,
                  std::span<const deadeye_mesh* const> meshes);

/// The x, y and z of each vector in turn.
Written<float> copy_vectors(const Columns<const double>& from, std::span<float> to);

}  // namespace deadeye::c
