#pragma once

#include <array>
#include <deadeye/snapshot.hpp>
#include <unordered_set>

#include "net/link.hpp"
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

/// A stream has the same values for all its entities, so each gets this many of each kind. Those that an entity does
/// not use stay 0, and cost next to nothing.
namespace value_slot {
inline constexpr std::size_t numbers = 0;
inline constexpr std::size_t angles = 8;
inline constexpr std::size_t states = 12;
inline constexpr std::size_t animation = 16;
inline constexpr std::size_t animation_phase = 17;
inline constexpr std::size_t flip = 18;
inline constexpr std::size_t count = 19;
}  // namespace value_slot
using Values = std::array<double, value_slot::count>;
std::array<GameValue, value_slot::count> value_kinds();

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
    [[nodiscard]] bool can_fire() const { return can_fire_; }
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
    [[nodiscard]] Values read_values() const;
    /// Which of the values it has, in order.
    [[nodiscard]] std::vector<std::size_t> used_slots() const;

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
    void changed();
    RotationOf<V> rotation_to_send(const SplitFrame<V>& place);
    void teleport(const V& position);
    void set_visibility_for(PeerId client, bool is_visible);

    Movement movement_ = Movement::owner;
    bool can_fire_ = true;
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
