// Calls the C API in any order, with default arguments that the input changes a word at a time.

#include <fuzzer/FuzzedDataProvider.h>

#include <array>
#include <cstring>
#include <limits>

#include "deadeye/deadeye.h"

namespace {

class Caller {
public:
    Caller(const std::uint8_t* data, std::size_t size) : input_(data, size) {
        deadeye_tracker_options tracking;
        deadeye_tracker_options_default(&tracking);
        tracking.max_entities = 2, tracking.model = input_.ConsumeIntegral<std::uint8_t>() % 5,
        tracking.estimate_clock = input_.ConsumeBool();
        deadeye_tracker_create(&tracking, &tracker_);
        deadeye_world_options_ex options;
        deadeye_world_options_ex_default(&options);
        options.max_projectiles = 8, options.max_colliders = 4;
        options.max_parts = 4;
        options.flat = input_.ConsumeBool();
        const auto type = made(deadeye_projectile_type_ex_default);
        const auto material = made(deadeye_material_default);
        deadeye_world_create_ex(&options, &type, 1, &material, 1, &world_);
        const auto definition = made(deadeye_weapon_definition_default, offsetof(deadeye_weapon_definition, allocator));
        deadeye_weapon_create(&definition, &point_, 1, &point_, 1, &weapon_);
        const auto smoothing =
            made(deadeye_trajectory_options_default, offsetof(deadeye_trajectory_options, allocator));
        deadeye_trajectory_create(&smoothing, &path_);
    }
    Caller(const Caller&) = delete;
    Caller& operator=(const Caller&) = delete;
    ~Caller() {
        deadeye_tracker_destroy(tracker_), deadeye_world_destroy(world_), deadeye_weapon_destroy(weapon_),
            deadeye_trajectory_destroy(path_);
    }

    bool call() {
        const double a = number(), b = number();
        switch (input_.ConsumeIntegral<std::uint8_t>() % 10) {
            case 0: aim(a); break;
            case 1: track(a, b); break;
            case 2: follow(a, b); break;
            case 3: shoot(a); break;
            case 4: {
                const auto collider = made(deadeye_collider_default);
                if (deadeye_world_add_collider(world_, &collider, &collider_) != DEADEYE_STATUS_OK)
                    deadeye_world_remove_collider(world_, &collider_);
                break;
            }
            case 5: {
                const auto projectile = made(deadeye_projectile_default);
                deadeye_world_spawn(world_, &projectile, &projectile_),
                    deadeye_world_home_on(world_, &projectile_, &collider_);
                deadeye_world_hitscan(world_, &projectile, a, events_.data(), events_.size(), &count_);
                if (b > 0) query(projectile, a);
                break;
            }
            case 6: animate(); break;
            case 7: ask(); break;
            default:
                deadeye_world_advance(world_, a > 0 ? now_ += 0.03125 : a, events_.data(), events_.size(), &count_);
        }
        return input_.remaining_bytes() > 0;
    }

private:
    double number() {
        const auto pick = input_.ConsumeIntegral<std::uint8_t>();
        constexpr std::array odd{0.0,
                                 1e-300,
                                 1e-9,
                                 1e9,
                                 1e300,
                                 -1e14,
                                 std::numeric_limits<double>::infinity(),
                                 std::numeric_limits<double>::quiet_NaN()};
        return pick < odd.size() ? odd[pick] : (pick - 100) / 8.0;
    }

    /// Pointers, which start at `limit`, are left alone.
    template <class T>
    T changed(T value, std::size_t limit = sizeof(T)) {
        for (int changes = input_.ConsumeIntegral<std::uint8_t>() % 12; changes > 0; --changes) {
            const std::size_t offset = input_.ConsumeIntegral<std::uint8_t>() % (limit / 4) * 4;
            const double real = number();
            const std::int32_t whole = input_.ConsumeIntegral<std::uint8_t>() % 12 - 1;
            if (offset % 8 == 0 && whole > 4)
                std::memcpy(reinterpret_cast<char*>(&value) + offset, &real, 8);
            else
                std::memcpy(reinterpret_cast<char*>(&value) + offset, &whole, 4);
        }
        return value;
    }

    template <class T>
    T made(void (*fill)(T*), std::size_t limit = sizeof(T)) {
        T value;
        fill(&value);
        return changed(value, limit);
    }

    void aim(double radius) {
        auto request = made(deadeye_aim_request_default, offsetof(deadeye_aim_request, path));
        request.max_time = std::min(request.max_time, 2.0),
        request.flight.tick_rate = std::min(request.flight.tick_rate, 60.0);
        const auto spread = changed(deadeye_spread{});
        deadeye_aim(&request, &shot_), deadeye_hit_chance(&request, &shot_, &spread, radius, 3, &point_, 1, &result_);
    }

    void track(double a, double b) {
        const auto snapshot = changed(deadeye_snapshot{.time = now_ += 0.05});
        deadeye_view view;
        deadeye_estimate estimate;
        deadeye_tracker_receive(tracker_, 1, &snapshot, a > 0 ? now_ : a),
            deadeye_tracker_advance(tracker_, b > 0 ? now_ : b);
        deadeye_tracker_delayed(tracker_, 1, &view), deadeye_tracker_present(tracker_, 1, &view),
            deadeye_tracker_likeliest(tracker_, 1, a, b, &estimate);
    }

    void follow(double a, double b) {
        const auto state = made(deadeye_state_default);
        deadeye_sample sample;
        deadeye_trajectory_add(path_, a, &state), deadeye_trajectory_sample(path_, b, &sample),
            deadeye_trajectory_set_start(path_, b, &state);
        deadeye_trajectory_distance(path_, a, b, 1e-3, &result_),
            deadeye_trajectory_time_at_distance(path_, a, b, 1e-3, &result_);
    }

    void query(const deadeye_projectile& projectile, double size) {
        const auto body = changed(deadeye_body{});
        std::array<deadeye_neighbor, 2> found{};
        deadeye_world_update_projectile(world_, &projectile_, &body);
        deadeye_world_neighbors(world_, &body.position, size, 1, found.data(), found.size(), &count_);
        deadeye_world_preview_events(world_, &projectile, size / 64, events_.data(), events_.size(), &count_);
    }

    void animate() {
        deadeye_scene* const scene = deadeye_world_scene(world_);
        const deadeye_rig rig{};
        const auto part = made(deadeye_part_default);
        const auto bone = made(deadeye_transform_default);
        const auto pose = made(deadeye_pose_default);
        if (deadeye_scene_pose(scene, &collider_, &pose, &bone, 1, 0) == DEADEYE_STATUS_OK)
            deadeye_scene_reshape(scene, &collider_, &part, 1);
        else
            deadeye_scene_add_rig(scene, &rig, &part, 1, &pose, &bone, 1, &collider_);
    }

    void ask() {
        const deadeye_scene* const scene = deadeye_world_scene(world_);
        const std::array casts{made(deadeye_cast_default), made(deadeye_cast_default)};
        const auto blast = made(deadeye_splash_default);
        std::array<deadeye_contact, 2> contacts{};
        std::array<deadeye_victim, 2> victims{};
        deadeye_scene_cast_many(scene, casts.data(), 2, nullptr, 0, nullptr, 0, contacts.data(), 2, &count_);
        deadeye_scene_cast_all_many(scene, casts.data(), 2, nullptr, 0, contacts.data(), 2, &count_);
        deadeye_scene_splash(scene, &blast, victims.data(), victims.size(), &count_);
    }

    void shoot(double time) {
        const auto tick = made(deadeye_weapon_tick_default);
        const deadeye_weapon_input press{time, DEADEYE_WEAPON_INPUT_KIND_PRESS};
        std::array<deadeye_weapon_event, 4> shots{};
        deadeye_weapon_state state{};
        deadeye_weapon_initial_state(weapon_, &state);
        state = changed(state);
        deadeye_weapon_operate(weapon_, &state, &tick, &press, 1, shots.data(), shots.size(), &count_),
            deadeye_world_fire(world_, weapon_, shots.data());
    }

    FuzzedDataProvider input_;
    deadeye_tracker* tracker_ = nullptr;
    deadeye_world* world_ = nullptr;
    deadeye_weapon* weapon_ = nullptr;
    deadeye_trajectory* path_ = nullptr;
    deadeye_collider_handle collider_{};
    deadeye_projectile_handle projectile_{};
    deadeye_shot shot_{};
    deadeye_vec2 point_{0.5, 0};
    std::array<deadeye_event, 16> events_{};
    std::size_t count_ = 0;
    double now_ = 0, result_ = 0;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    for (Caller caller(data, size); caller.call();) {
    }
    return 0;
}
