#pragma once

#include <unordered_set>

#include "level/play_state.hpp"
#include "net/link.hpp"
#include "net/step_timeline.hpp"
#include "net/synced_animation.hpp"
#include "nodes/roster.hpp"
#include "simulation/session.hpp"

namespace deadeye::godot {

/// Who moves an entity that a client plays.
enum class Movement { owner, server, game };
template <>
const EnumInfo& enum_info<Movement>();

/// How a 2D entity is mirrored. Flipped in x is the same as flipped in y and turned half round, so the one is chosen
/// that keeps its rotation as it was. Otherwise it would be seen to spin.
enum class Flip { none, in_y, in_x };

template <Vector V>
class SyncNode : public Listed<SyncNode<V>, V> {
public:
    static constexpr const char* class_name = by_dimension<V>("DeadeyeSync2D", "DeadeyeSync3D");
    static void describe();

    using Instance::self;

    /// The node that it keeps in step. None if its parent is not a spatial node.
    [[nodiscard]] const Object& entity() const { return entity_; }
    [[nodiscard]] PeerId peer() const { return self().call("get_multiplayer_authority"_name).template as<PeerId>(); }
    [[nodiscard]] Movement movement() const { return movement_; }
    [[nodiscard]] bool is_in_play() const { return play_state_.is_in_play; }
    [[nodiscard]] bool is_present() const { return is_present_; }
    [[nodiscard]] std::uint32_t epoch() const { return epoch_; }
    void set_epoch(std::uint32_t epoch) { epoch_ = epoch; }
    /// How much a client needs it, whose own entity is at `viewer` if it has one.
    [[nodiscard]] double priority_for(PeerId client, const std::optional<V>& viewer) const;

    /// Notes where the server had the entity at a time.
    void set_server_place(const V& position, double time) {
        server_position_ = position;
        server_time_ = time;
    }

    /// Reads where the entity is. Call it once a tick, as the velocity is the step since the last.
    void measure(double time, double teleport_speed);
    /// As of the last `measure`. It has no values.
    [[nodiscard]] const BasicSnapshot<V>& snapshot() const { return snapshot_; }
    /// Reads the values that change in steps, and dates any step. Call it once a tick, with the time at its end. True
    /// if the entity's pose may have jumped.
    bool watch_steps(double time);
    /// The stepped ones are as of the last `watch_steps`.
    [[nodiscard]] Values read_values() const;
    /// Which of the values come from a client that moves it, in order.
    [[nodiscard]] std::vector<std::size_t> used_slots() const;

    /// Takes the values of a snapshot from another machine, to show their steps on time.
    void note_received(const BasicSnapshot<V>& snapshot, const Values& values) {
        received_.add(snapshot.time, snapshot.epoch, values);
    }
    /// Puts right the stepped ones among a tracker's values for a time.
    void correct_steps(double time, Values& values) const { received_.read(time, values); }
    /// On a client, takes the server's word. True if the entity has come into play or gone out of it.
    bool take_play_state(const Values& values);

    /// These have the entity put as another machine has it. They give true if that is a jump.
    bool show_position(const BasicView<V>& view, Chores& chores);
    bool show(const BasicView<V>& view, const Values& values, Chores& chores);
    /// True if that is a change.
    bool set_present(bool is_present, Chores& chores);

    void notify(Notification what) override;
    [[nodiscard]] std::vector<std::string> configuration_warnings() const override;

private:
    /// One of the game's values: a node, and a path to a property of it.
    struct Binding {
        std::size_t slot;
        Object node;
        Variant property;
    };

    const std::vector<Binding>& bindings() const;
    std::vector<Binding> bind(std::vector<std::string>& problems) const;
    double read_value(const Binding& binding) const;
    void changed();
    void set_can_fire(bool can_fire);
    void set_in_play(bool is_in_play);
    bool may_change_play_state(const char* property) const;
    void change_play_state(const PlayState& state);
    void tell_scene_of(const PlayState& state) const;
    RotationOf<V> rotation_to_send(const SplitFrame<V>& place);
    void teleport(const V& position);
    void set_visibility_for(PeerId client, bool is_visible);

    Movement movement_ = Movement::owner;
    PlayState play_state_;
    std::vector<std::string> numbers_;
    std::vector<std::string> angles_;
    std::vector<std::string> states_;
    Ref<Builtin<"AnimationPlayer">> animation_player_;
    double priority_ = 1;
    double visibility_range_ = detail::infinity;
    bool hides_when_absent_ = true;

    Object entity_;
    mutable std::optional<std::vector<Binding>> bindings_;
    std::unordered_set<PeerId> hidden_from_;
    BasicSnapshot<V> snapshot_{.time = -detail::infinity};
    SyncedAnimation animation_;
    Values steps_{};  ///< As of `watched_at_`. Only the stepped slots are filled in, but for the animation's.
    double watched_at_ = -detail::infinity;
    double stepped_at_ = -detail::infinity;
    StepTimeline received_;
    V velocity_{};
    V server_position_{};
    double server_time_ = 0;
    Flip flip_ = Flip::none;
    std::uint32_t epoch_ = 0;
    bool is_present_ = true;
    bool was_visible_ = true;
    bool has_been_shown_ = false;
};

}  // namespace deadeye::godot
