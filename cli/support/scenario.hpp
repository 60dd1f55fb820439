#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "cli/support/level.hpp"
#include "cli/support/scenario_motion.hpp"
#include "cli/support/scenario_rig.hpp"
#include "deadeye/deadeye.hpp"
#include "lab/table.hpp"

namespace deadeye::cli {

/// What happens to each of a gun's projectiles, at the first tick that starts when it is this old.
struct ChangeInFlight {
    double after = 0;
    std::optional<Vec3> velocity;
    ProjectileChange change{};
};

struct ScenarioMaterial {
    Material material;
    std::optional<ReactionKind> reaction;  ///< In place of the usual one.
    std::optional<Vec3> one_way;           ///< Shots that go this way ignore it.
};

struct Gun {
    Weapon weapon;  ///< Its spans are filled in from the two lists below when it is played.
    std::vector<Vec2> recoil;
    std::vector<Vec2> points;
    Muzzle muzzle;
    std::optional<Vec3> eye;
    std::vector<WeaponInput> inputs;  ///< Timed from the scenario's start.
    std::vector<Vec2> intervals;      ///< From when, and what the interval is then.
    std::vector<ChangeInFlight> changes;
    std::optional<EntityId> aim_at;
    std::optional<EntityId> home_on;
    std::size_t aim_part = 0;  ///< If it aims at a rig.
    std::optional<double> hitscan_range;
    std::optional<double> blast_radius;  ///< Its shots burst where they end.
    double latency = 0;
    double stance = 1;
    EntityId owner = no_entity;
    std::uint8_t slot = 0;

    [[nodiscard]] Weapon whole_weapon() const;
};

struct PlacedLevel {
    std::string path;
    std::shared_ptr<const LevelModel> model;  ///< Shared by all that have the same path and scale.
    Placement placement;
    double scale = 1;  ///< The model has it applied.
};

/// A scene for the world, as docs/scenarios.md describes it.
struct Scenario {
    double tick_rate = 60;
    double duration = 0;
    double start_time = 0;
    double max_rewind = 0.4;
    std::optional<std::uint32_t> max_projectiles;
    std::vector<ProjectileType> types;
    std::vector<Collider> colliders;
    std::vector<Gun> guns;
    std::vector<Projectile> projectiles;  ///< In flight from the start.
    std::vector<ScenarioRig> rigs;
    std::vector<PlacedLevel> levels;
    MaterialNames materials;
    std::vector<ScenarioMaterial> surfaces;           ///< By material.
    std::vector<std::vector<SpeedKey>> speed_curves;  ///< By type. The types' own spans are empty.
    std::vector<WallMotion> motions;
    std::vector<double> save_at;

    /// For each id, the first collider and the first rig that have it. `read_scenario` fills them in.
    std::unordered_map<EntityId, std::size_t> collider_by_id;
    std::unordered_map<EntityId, std::size_t> rig_by_id;

    /// Null if there is none.
    [[nodiscard]] const ScenarioRig* rig_with(EntityId id) const;
};

/// Throws BadInput, with the line and the cause.
Scenario read_scenario(const lab::Source& source);

/// Throws BadInput if playing it would take over 10^9 ticks or pellets.
void expect_bounded_work(const Scenario& scenario);

/// An empty world with its types, its materials and room for all that it holds. The scenario must outlive it.
World world_for(const Scenario& scenario);

/// What a blast does to a target.
enum class BlastEventKind : std::uint8_t { splash };

/// Something that happened while a scenario was played.
struct Happening {
    using Kind = std::variant<WeaponEventKind, EventKind, BlastEventKind>;

    [[nodiscard]] bool is(Kind other) const { return kind == other; }
    /// As `run` prints it.
    [[nodiscard]] const char* name() const;

    double time;
    Kind kind;
    std::uint32_t shot;  ///< Counts over all guns.
    std::uint32_t pellet;
    std::optional<std::uint32_t> gun;
    EntityId target;
    Vec3 point;
    std::string_view part{};           ///< Its name in the scenario.
    std::string_view material{};       ///< Its name in the scenario.
    std::optional<double> distance{};  ///< Of a target in a blast.
    std::optional<double> cover{};     ///< Of a target in a blast.
};

/// Plays a scenario tick by tick.
class ScenarioPlayer {
public:
    explicit ScenarioPlayer(const Scenario& scenario);

    /// Plays the next tick, or returns false at the end.
    bool tick(const ParallelFor& jobs = {});
    /// Of the last tick, in order of time.
    [[nodiscard]] const std::vector<Happening>& happenings() const { return happenings_; }
    World& world() { return world_; }

private:
    void operate_gun(std::uint32_t index, double start, double end);
    void fire(std::uint32_t index, WeaponEvent shot);
    void note(std::span<const Event> events);
    void note_blast(const Event& burst, const Happening& cause, double radius);
    void delay_late_events(double tick_start);
    void pose_rigs();
    void move_walls();
    void change_projectiles();
    void save_and_load();
    [[nodiscard]] ColliderHandle collider_of(std::optional<EntityId> id) const;
    [[nodiscard]] std::string_view part_name(ColliderHandle collider, std::uint32_t part) const;
    [[nodiscard]] Body aimed_at(const Gun& gun, double time) const;

    const Scenario& scenario_;
    World world_;
    std::vector<ColliderHandle> colliders_;
    std::vector<ColliderHandle> rigs_;
    std::vector<ColliderHandle> levels_;
    std::vector<WeaponState> states_;
    std::vector<std::size_t> inputs_used_;
    std::vector<std::pair<WeaponEvent, std::uint32_t>> triggered_;
    std::vector<WeaponEvent> weapon_events_;
    std::vector<Event> events_;
    std::vector<Victim> victims_;
    std::vector<Happening> happenings_;
    double last_start_ = -std::numeric_limits<double>::infinity();  ///< Of the last tick.
    std::int64_t ticks_ = 0;
    std::uint32_t shots_;
};

}  // namespace deadeye::cli
