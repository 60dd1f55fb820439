#include "c_api/aiming.hpp"

#include "aim/clear_aim.hpp"

namespace deadeye::c {

Callback<Vec3(double)> path_by(const deadeye_target_path* target_path, deadeye_path_fn path, void* user, bool is_flat) {
    if (target_path && !is_flat) return path_of(*target_path);
    if (target_path)
        return [target_path](double ahead) { return detail::on_plane(true, path_of(*target_path)(ahead)); };
    if (!path) return {};
    return [path, user, is_flat](double ahead) {
        deadeye_vec3 position{};
        path(ahead, &position, user);
        return in(&position, is_flat);
    };
}

Callback<bool(const Shot&)> line_of_fire_by(deadeye_line_of_fire_fn is_clear, void* user) {
    return [is_clear, user](const Shot& shot) {
        deadeye_shot offered;
        put(&offered, shot);
        return is_clear(&offered, user) != 0;
    };
}

// The likeliest path depends on when the shot arrives, which a first shot at the expected path tells.
Shot aim_at_entity(const Tracker& tracker, EntityId id, double now, double radius, Request&& request) {
    DEADEYE_MASK_TRAPS(aim_at_entity(tracker, id, now, radius, std::move(request)));
    Result<Prediction> prediction = tracker.expected(id);
    if (prediction && radius != 0) {
        const Shot first = request.aim_along(prediction->path_from(now));
        prediction = tracker.likeliest(id, now + first.fire_time + first.time, radius);
    }
    return prediction ? request.aim_along(prediction->path_from(now)) : Shot{prediction.status};
}

deadeye_status aim_all_at(const Request& request, std::span<deadeye_shot> shots, std::size_t* out_count) {
    if (shots.empty()) return DEADEYE_STATUS_BAD_LENGTH;
    std::size_t count = 0;
    const auto keep = [&](const Shot& shot) {
        put(&shots[count], shot);
        return ++count < shots.size();
    };
    return give_count(out_count, detail::aim_all_in_general(request.general(), keep));
}

ClearShot aim_clear_of(const Scene& scene, const Request& request, LineOfFire line,
                       std::span<const std::uint32_t> parts) {
    line.parts = parts;
    return detail::aim_clear_in_general(*scene.core(), request.general(), line);
}

SplashShot aim_splash_in(const Scene& scene, const Request& request, SplashAim splash,
                         std::span<const std::uint32_t> parts) {
    splash.line.parts = parts;
    return detail::aim_splash_in_general(*scene.core(), request.general(), splash);
}

deadeye_status aim_bank_in(const deadeye_world& world, const deadeye_bank_request* request,
                           const deadeye_target_path* target_path, deadeye_bank_shot* out_shot,
                           std::span<deadeye_event> bounces, std::size_t* out_count) {
    BankRequest twin = in(request, world.is_flat);
    twin.target.path = path_by(target_path, request->path, request->user, world.is_flat);
    if (request->may_throw) {
        twin.may_throw = [request](const Vec3& direction) {
            const auto offered = vec_cast<deadeye_vec3>(direction);
            return request->may_throw(&offered, request->user) != 0;
        };
    }
    const InPlace room(bounces.data(), bounces.size());
    const BankShot shot = aim_bank(value_of(world), twin, room.span());
    room.finish(out_count,
                detail::written(room.span(), shot ? std::min<std::size_t>(shot.bounces, bounces.size()) : 0));
    return give(out_shot, shot);
}

}  // namespace deadeye::c
