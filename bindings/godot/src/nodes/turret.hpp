#pragma once

#include <numbers>

#include "nodes/gun.hpp"
#include "nodes/target_motion.hpp"

namespace deadeye::godot {

enum class Lead { none, velocity, acceleration };
template <>
const EnumInfo& enum_info<Lead>();

/// In turret_class.cpp.
template <Vector V>
void describe_turret();

template <Vector V>
class TurretNode : public Listed<TurretNode<V>, V> {
public:
    static constexpr const char* class_name = by_dimension<V>("DeadeyeTurret2D", "DeadeyeTurret3D");

    using Instance::self;

    /// Aims, turns, and pulls the trigger for the tick that starts at the world's time.
    void run(WorldNode<V>& world, double delta);

    void notify(Notification what) override;
    [[nodiscard]] std::vector<std::string> configuration_warnings() const override;

private:
    friend void describe_turret<V>();

    /// The turret as it stands at one moment.
    struct Stance {
        Ballistics<V> ballistics;
        Frame<V> gun;  ///< Only its axes, without scale or mirroring.
        V pivot;
        BasicTurret<V> turret;

        /// The most by which the two put the muzzle apart, when they point the same way.
        [[nodiscard]] double shift_from(const Stance& other) const;
    };

    [[nodiscard]] Ref<GunNode<V>> gun() const;
    [[nodiscard]] Object barrel() const;
    [[nodiscard]] std::optional<Stance> stance_of(Stage<V>& stage) const;
    [[nodiscard]] BasicTurret<V> limits_on(const Frame<V>& mount) const;

    [[nodiscard]] bool is_in_range(const Object& node, const V& pivot) const;
    void keep_answer(const Stage<V>& stage, const BasicClearShot<V>& shot);
    void check_target(Stage<V>& stage, const Stance& stance);
    void search(Stage<V>& stage, const Stance& stance);
    void take_target(Stage<V>& stage, const Object& node);
    void set_target(const SpatialRef<V>& node);

    /// For a shot that leaves after `delay`. The motion is that of the node's origin.
    BasicClearShot<V> solve(Stage<V>& stage, const Stance& stance, const Object& node, const BasicMotion<V>& motion,
                            std::optional<double> progress_rate, double delay) const;
    /// True if the barrel got there.
    bool turn(const Stance& stance, const V& towards, double delta) const;

    Ref<GunNode<V>> chosen_gun_;
    SpatialRef<V> barrel_;
    SpatialRef<V> base_;
    SpatialRef<V> target_;
    std::string target_group_;
    double range_ = detail::infinity;
    bool fires_itself_ = true;
    Lead lead_ = Lead::velocity;
    bool prefers_high_arc_ = false;
    bool avoids_walls_ = true;
    bool avoids_other_targets_ = false;
    double min_yaw_ = -std::numbers::pi;
    double max_yaw_ = std::numbers::pi;
    double min_pitch_ = -std::numbers::pi / 2;
    double max_pitch_ = std::numbers::pi / 2;
    double yaw_speed_ = std::numbers::pi;
    double pitch_speed_ = std::numbers::pi;

    mutable Ref<GunNode<V>> found_gun_;
    bool is_target_from_group_ = false;
    std::uint32_t target_jumps_ = 0;
    double next_search_ = -detail::infinity;
    std::size_t candidates_passed_over_ = 0;
    TargetMotion<V> motion_;
    PathProgress<V> progress_;
    BasicShot<V> last_shot_{.status = Status::empty};
    Object blocker_;
    bool is_on_target_ = false;
};

}  // namespace deadeye::godot
