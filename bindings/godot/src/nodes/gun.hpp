#pragma once

#include "nodes/ballistics.hpp"
#include "nodes/world_node.hpp"
#include "resources/weapon_resource.hpp"

namespace deadeye::godot {

/// The way that a node faces, and its right and up. In 2D its +y is its right, as the screen shows it.
template <Vector V>
BasicFacing<V> facing_of(const Frame<V>& frame) {
    if constexpr (is_3d<V>)
        return {.forward = frame.forward(), .up = frame.axes[1], .right = frame.axes[0]};
    else
        return {.forward = frame.forward(), .right = frame.axes[1]};
}

struct Ammunition {
    std::uint32_t loaded = 0;
    std::uint32_t reserve = 0;  ///< Or `unlimited`.
    bool operator==(const Ammunition&) const = default;
};

/// What scripts see of a gun, in gun_class.cpp.
template <Vector V>
struct GunClass;
template <Vector V>
void describe_gun();

template <Vector V>
class GunNode : public Listed<GunNode<V>, V> {
public:
    static constexpr const char* class_name = GunName<V>::class_name;

    using Instance::self;

    /// Of a projectile whose label names this node, which may be a gun or a shooter.
    static Origin origin_of(const Object& node);

    [[nodiscard]] const Ref<WeaponResource>& weapon() const { return weapon_; }
    [[nodiscard]] const Object& eye() const { return eye_; }
    [[nodiscard]] double stance() const { return stance_; }
    [[nodiscard]] Object shooter() const;
    /// Absent, with a warning outside the editor, if it cannot fire. Without a stage the type has no index.
    [[nodiscard]] std::optional<Ballistics<V>> ballistics(Stage<V>* stage) const;

    [[nodiscard]] bool is_reloading() const { return state_ && state_->reloading; }
    /// From 0 to 1 during a reload, and otherwise 0.
    [[nodiscard]] double reload_progress() const;
    /// Seconds from the world's time until it could fire. Infinite if it is empty, or its holder may not fire.
    [[nodiscard]] double wait(WorldNode<V>& world);
    /// Pulls the trigger for the next tick alone. A turret says what its projectiles home on.
    void pull(const Object& homing_target);
    [[nodiscard]] bool has_work() const;
    /// Drops a pull or a reload that no tick has taken.
    void forget_inputs();
    /// Runs the weapon through the tick that starts at the world's time.
    void run(WorldNode<V>& world, double delta);

    /// More rounds, or without a number a weapon that is as new. It does not check who may.
    void take_supply(std::optional<std::uint32_t> rounds);
    /// As new, but with so many rounds in the magazine and the reserve together.
    void start_with(std::uint32_t rounds);
    [[nodiscard]] Ammunition ammunition() { return {state().loaded, state().reserve}; }
    /// For a gun that another peer works: it has what that peer claims, but at most so many rounds in all.
    void show_ammunition(const Ammunition& claimed, std::uint32_t most);
    /// For a gun that another peer works: a step of its reload.
    void show_reload(WorldNode<V>& world, WeaponEventKind step);
    void number_shots_from(std::uint32_t first) { state().next_shot = first; }

    void notify(Notification what) override;
    [[nodiscard]] std::vector<std::string> configuration_warnings() const override;

private:
    friend GunClass<V>;

    /// During a networked game, its weapon as that began with it. Otherwise null.
    [[nodiscard]] const Armament<V>* agreed_armament() const;
    /// The agreed weapon if there is one, or else the resource's. It must have a resource.
    [[nodiscard]] Weapon weapon_in_force() const;
    void apply_overrides(Ballistics<V>& found, const WeaponRules& rules) const;
    void check_for_world();
    WeaponState& state();
    void keep_time_with(const WorldNode<V>& world);
    void tell_of_dropped_reload(WorldNode<V>& world, Control control);
    std::vector<WeaponInput> take_inputs(double time, FireMode mode);

    void set_weapon(const Ref<WeaponResource>& weapon);
    void set_trigger(bool is_held);
    void fire();

    Ref<WeaponResource> weapon_;
    Connection on_weapon_change_;
    NodeRef shooter_;
    SpatialRef<V> eye_;
    NodeRef homing_target_;
    double stance_ = 1;
    double launch_speed_ = 0;
    double launch_lifetime_ = 0;
    double rewind_ = 0;

    bool is_held_ = false;
    bool is_pulled_ = false;
    Object turret_target_;
    std::optional<WeaponInputKind> reload_input_;
    bool has_dropped_reload_ = false;  ///< And has not yet said so.

    /// Made when it is first needed, so that a script may set the weapon up after it has given it to the gun.
    std::optional<WeaponState> state_;
    std::uint32_t first_shot_ = 0;
    std::uint64_t stage_number_ = 0;
    double run_until_ = -detail::infinity;
};

/// The gun's methods that solve a shot, in gun_aiming.cpp.
template <Vector V>
void add_aiming_methods(Class<GunNode<V>>& to);

}  // namespace deadeye::godot
