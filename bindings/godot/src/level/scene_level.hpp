#pragma once

// All that shots can meet in one physics space, kept in step with the scene tree.
//
// The tree tells of nodes that come and go. It does not tell of a body that moves, changes its layers or disables a
// shape, so those are polled. What is likely to move is read at every tick, and the rest take turns under a budget.

#include <memory>
#include <unordered_map>
#include <unordered_set>

#include "level/entity_ids.hpp"
#include "level/sources.hpp"
#include "level/tracked_body.hpp"

namespace deadeye::godot {

template <Vector V>
class SceneLevel {
public:
    /// What the network makes of a node and all below it.
    struct Identity {
        EntityId id = no_entity;
        bool is_absent = false;
        bool may_snap = false;  ///< Whether `snap_pose` works on it.
        bool operator==(const Identity&) const = default;
    };

    SceneLevel(const Object& world_node, const LevelOptions& options, Simulation<V>& simulation, Catalog<V>& catalog);
    SceneLevel(const SceneLevel&) = delete;
    SceneLevel& operator=(const SceneLevel&) = delete;

    void set_options(const LevelOptions& options);
    /// Takes in the nodes that have come or been marked since the last tick, before a query.
    void catch_up() { take_pending(false); }
    /// These go around the core's tick.
    void start_tick(double seconds);
    void finish_tick();
    /// In place of those in the editor, where a body that is dragged has no velocity.
    void follow_editor();

    /// Marks a node and all below it to be read again.
    void refresh(const Object& node);
    /// The next move of a node and all below it is a jump.
    void teleport(const Object& node);
    /// If an entity's parts move in the next tick, they do so all at once at its end, and not gradually.
    void snap_pose(EntityId id);
    /// With a default one, the node has none any more.
    void set_identity(const Object& node, const Identity& identity);

    /// The body that stands for a node: its own, or one below it, or else a target above it. Null if there is none.
    [[nodiscard]] const TrackedBody<V>* body_for(const Object& node) const;
    /// The nearest body or networked node at or above a node; or none.
    [[nodiscard]] Object holder_of(const Object& node) const;
    /// The id that makes shots pass through a node.
    EntityId id_of(const Object& node);
    [[nodiscard]] const EntityIds& ids() const { return ids_; }

    /// The handle may be a default one, for news from the network.
    [[nodiscard]] Touch<V> touch(ColliderHandle handle, EntityId id, std::uint32_t part) const;

private:
    struct Entry;
    /// Entries that take turns to be polled.
    struct Rota {
        std::vector<Entry*> entries{};
        std::size_t next = 0;
        std::int64_t credit = 0;  ///< In shapes. A costly entry runs it into debt.
    };
    struct Entry {
        Entry(const Object& node, Simulation<V>& simulation, HandleOwners& owners) : body(node, simulation, owners) {}

        TrackedBody<V> body;
        Source source = Source::none;
        Fingerprint fingerprint{};
        Rota* rota = nullptr;
        std::size_t place_in_rota = 0;
    };

    void note_arrival(const Object& node);
    void note_departure(const Object& node);
    void mark(const Object& node);
    void take_pending(bool is_in_tick);
    void attach_hit_box(const Object& box);
    void detach_hit_box(const Object& box);
    [[nodiscard]] std::span<const Object> hit_boxes_of(const Object& body) const;
    Entry* read(const Object& node);
    void forget(ObjectId node);
    /// Adds the bodies at and below a node, and stops once two of them are different entities.
    void find_bodies(const Object& node, std::vector<const TrackedBody<V>*>& found) const;
    [[nodiscard]] const TrackedBody<V>* target_above(const Object& node) const;
    [[nodiscard]] std::optional<Identity> identity_above(const Object& node) const;

    void poll(Rota& rota);
    static void join(Rota& rota, Entry& entry);
    static void leave_rota(Entry& entry);

    Object physics_world_;
    Object root_;
    LevelOptions options_;
    Simulation<V>& simulation_;
    SolidReader<V> reader_;
    EntityIds ids_;
    HandleOwners owners_;

    std::unordered_map<ObjectId, Entry> entries_;
    Rota lively_;  ///< What can move by its nature, or has changed before.
    Rota still_;
    std::vector<Entry*> moving_;  ///< In the present tick.

    std::vector<Object> pending_;
    std::unordered_set<ObjectId> is_pending_;
    std::unordered_map<ObjectId, std::vector<Object>> hit_boxes_of_body_;
    std::unordered_map<ObjectId, Object> body_of_hit_box_;
    std::unordered_map<ObjectId, Identity> identities_;
    std::unordered_map<EntityId, ObjectId> main_body_of_id_;

    Connection on_arrival_;
    Connection on_departure_;
};

}  // namespace deadeye::godot
