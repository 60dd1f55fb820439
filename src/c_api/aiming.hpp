#pragma once

#include "aim/problem.hpp"
#include "c_api/tracking.hpp"
#include "c_api/worlds.hpp"

namespace deadeye::c {

/// The path of a C request: its `target_path` if it has one, or else its callback, or nothing.
Callback<Vec3(double)> path_by(const deadeye_target_path* target_path, deadeye_path_fn path, void* user, bool is_flat);
Callback<bool(const Shot&)> line_of_fire_by(deadeye_line_of_fire_fn is_clear, void* user);

/// A C request, of 1.0 or later, as the C++ one, which refers to this object.
class Request {
public:
    template <class C>
    explicit Request(const C* given, const deadeye_target_path* target_path = nullptr, bool is_for_flat_object = false)
        : twin(in(given, is_for_flat_object)), is_flat_(is_flat(given) || is_for_flat_object) {
        if (given->has_turret) twin.turret = &turret_.emplace(in(&given->turret, is_for_flat_object));
        if (target_path || given->path)
            twin.target.path = path_by(target_path, given->path, given->user, is_for_flat_object);
        if (given->line_of_fire) twin.line_of_fire = line_of_fire_by(given->line_of_fire, given->user);
    }
    Request(const Request&) = delete;
    Request& operator=(const Request&) = delete;

    [[nodiscard]] detail::GeneralRequest general() const { return {twin, is_flat_, false}; }

    [[nodiscard]] Shot aim() const {
        // Only a turret tells 2D from 3D with z = 0.
        return twin.turret ? detail::aim_in_general(general()) : deadeye::aim(twin);
    }

    /// With this path in place of its own target.
    Shot aim_along(const Callback<Vec3(double)>& path) {
        twin.target.path = path;
        return aim();
    }

    AimRequest twin;

private:
    bool is_flat_;
    std::optional<Turret> turret_;
};

inline Route route_along(std::span<const Vec3> points, double speed, double travelled) {
    return {.points = points, .speed = speed, .travelled = travelled};
}

Shot aim_at_entity(const Tracker& tracker, EntityId id, double now, double radius, Request&& request);
deadeye_status aim_all_at(const Request& request, std::span<deadeye_shot> shots, std::size_t* out_count);
ClearShot aim_clear_of(const Scene& scene, const Request& request, LineOfFire line,
                       std::span<const std::uint32_t> parts);
SplashShot aim_splash_in(const Scene& scene, const Request& request, SplashAim splash,
                         std::span<const std::uint32_t> parts);
deadeye_status aim_bank_in(const deadeye_world& world, const deadeye_bank_request* request,
                           const deadeye_target_path* target_path, deadeye_bank_shot* out_shot,
                           std::span<deadeye_event> bounces, std::size_t* out_count);

}  // namespace deadeye::c
