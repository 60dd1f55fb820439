#pragma once

#include <memory>

#include "nodes/roster.hpp"
#include "simulation/session.hpp"
#include "simulation/stage.hpp"

namespace deadeye::godot {

template <Vector V>
class WorldNode : public Listed<WorldNode<V>, V> {
public:
    static constexpr const char* class_name = by_dimension<V>("DeadeyeWorld2D", "DeadeyeWorld3D");
    static void describe();

    using Instance::self;

    /// Up to date with the nodes that have come and gone. The node must be in the tree.
    Stage<V>& stage();
    /// As the last tick or query left it. Null before the first, and outside the tree.
    [[nodiscard]] Stage<V>* stage_if_any() const { return stage_.get(); }
    /// Differs for each stage that there has ever been, and so for each clock.
    [[nodiscard]] std::uint64_t stage_number() const { return stage_number_; }
    /// Starts again with no projectiles, on another clock.
    void restart(double start_time, double max_rewind, std::optional<EntityId> local_player);
    void mark_changed(const Object& node);

    [[nodiscard]] Session<V>* session() const { return session_.get(); }
    void set_session(std::unique_ptr<Session<V>> session) { session_ = std::move(session); }
    [[nodiscard]] double max_rewind() const { return max_rewind_; }
    [[nodiscard]] double teleport_speed() const { return level_options_.teleport_speed; }

    /// False, with a warning, if so many more projectiles would be too many.
    bool make_room(std::size_t more);
    /// The same for shots that may come or not, so it says nothing and makes what room it can.
    void make_spare_room(std::size_t more);

    void notify(Notification what) override;
    [[nodiscard]] std::vector<std::string> configuration_warnings() const override;

private:
    void follow_editor();
    void leave_tree();
    void take_level_options();
    void take_max_rewind();
    [[nodiscard]] bool may_advance(double delta) const;
    void advance(double delta);
    [[nodiscard]] ParallelFor jobs() const;
    void fly(double end);
    void run_guns(double delta);
    void draw(double share);

    LevelOptions level_options_{.teleport_speed = by_dimension<V>(6000.0, 300.0)};
    double max_rewind_ = 0.4;
    std::uint32_t max_projectiles_ = 100'000;
    bool uses_threads_ = true;
    bool advances_itself_ = true;
    bool is_at_work_ = false;
    bool has_flown_ = false;  ///< In the last tick.
    std::uint64_t last_editor_frame_ = 0;

    std::uint64_t stage_number_ = 0;
    std::unique_ptr<Stage<V>> stage_;
    std::unique_ptr<Session<V>> session_;
};

/// The world's methods for single projectiles, in world_projectiles.cpp, and for questions, in world_queries.cpp.
template <Vector V>
void add_projectile_methods(Class<WorldNode<V>>& to);
template <Vector V>
void add_query_methods(Class<WorldNode<V>>& to);

/// For a script's call of a world's method. Null, with a warning, outside the tree.
template <Vector V>
Stage<V>* stage_for(WorldNode<V>& world, const char* method) {
    if (world.space() != 0) return &world.stage();
    warn(world.self(), std::string(method) + "() needs the node to be in the scene tree.");
    return nullptr;
}

/// The world of a node that needs one. Null, with a warning, if there is none.
template <Vector V>
WorldNode<V>* world_for(const Object& node, ObjectId space) {
    WorldNode<V>* const world = WorldNode<V>::first_in(space);
    if (world == nullptr)
        warn_once(node, std::string("it needs a ") + WorldNode<V>::class_name + " in the scene tree.");
    return world;
}

/// For a node that the world runs, and that would otherwise do nothing in silence. If there is still no world at the
/// end of the frame, by when the rest of its scene has entered the tree, this warns and calls `if_missing`.
template <Vector V, class Node>
void expect_world(Node& node, std::function<void()> if_missing = {}) {
    if (node.space() == 0 || WorldNode<V>::first_in(node.space()) != nullptr || is_in_editor()) return;
    const auto check = [&node, if_missing = std::move(if_missing)](const Variant&) {
        if (node.space() != 0 && world_for<V>(node.self(), node.space()) == nullptr && if_missing) if_missing();
    };
    callable(node.self(), check).call("call_deferred"_name);
}

}  // namespace deadeye::godot
