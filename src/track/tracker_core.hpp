#pragma once

// The tracker, in 3D. tracker_core.cpp takes in snapshots and keeps the entities and the clocks, and tracker_views.cpp
// works out the present view and predictions.
//
// There are three clocks, all in seconds. The local one is the caller's. The scaled one is that, at the sender's pace.
// The sender's is the scaled one less an offset. A time here is the sender's, unless its name says otherwise.

#include "deadeye/tracker.hpp"
#include "track/learn/learner.hpp"
#include "track/playout_clock.hpp"
#include "track/scaled_clock.hpp"
#include "track/sender_clock.hpp"
#include "track/tombstones.hpp"

namespace deadeye::detail {

/// Calls that share a name with one of `BasicTracker` do as it documents. A `slot` is one that `slot_of` has given.
class TrackerCore {
public:
    /// The options must have been checked.
    TrackerCore(const TrackerOptions& options, bool is_flat);
    void allocate(Arena& arena);

    Status receive(EntityId id, const Snapshot& snapshot, double local_arrival);
    Status receive_time(double time, double local_arrival);
    Status remove(EntityId id);
    Status retire(EntityId id, double time);
    /// The sender says that an entity is there again, so its snapshot counts even if it is one from before it left.
    void expect_return(EntityId id, const Snapshot& snapshot);
    Status advance(double local_now);
    void set_time_scale(double scale) {
        sender_clock_.scale_latency(scale / scaled_clock_.scale());
        scaled_clock_.set_scale(scale, local_now_);
    }

    /// `IdMap::none` for an entity that it does not follow.
    [[nodiscard]] std::uint32_t slot_of(EntityId id) const { return ids_.find(id); }
    [[nodiscard]] View delayed(std::uint32_t slot) const {
        timelines_.prefetch_after(slot);
        View view = timelines_[slot].view(shown_time(slot), extrapolation(0));
        view.absent = view.absent || view.time < entities_[slot].first_time;
        return view;
    }
    [[nodiscard]] View present(std::uint32_t slot) const;
    /// The expected path, or with a radius the one that is likeliest at `local_time`.
    [[nodiscard]] PredictedPath predict(std::uint32_t slot, double local_time, std::optional<double> radius) const;
    [[nodiscard]] Written<double> delayed_values(std::uint32_t slot, std::span<double> output) const {
        return timelines_[slot].values_at(shown_time(slot), extrapolation(0), values_, output);
    }
    [[nodiscard]] Written<double> present_values(std::uint32_t slot, std::span<double> output) const {
        const Timeline timeline = timelines_[slot];
        const double time = max(sender_now(), timeline.newest().time);
        return timeline.values_at(time, present_extrapolation(slot), values_, output);
    }

    [[nodiscard]] bool learns() const { return options_.model == Model::learned; }
    Learner& learner() { return learner_; }
    [[nodiscard]] std::uint32_t dimensions() const { return is_flat_ ? 2 : 3; }

    [[nodiscard]] std::uint32_t groups() const { return options_.groups; }
    [[nodiscard]] ClockEstimate clock(std::uint32_t group) const;
    [[nodiscard]] double game_time() const { return game_time_; }
    [[nodiscard]] std::size_t size() const { return ids_.size(); }
    [[nodiscard]] Written<EntityId> entities(std::span<EntityId> output) const;

private:
    /// How far the present view was from the new prediction, when the last snapshot changed that. It is blended away.
    struct Correction {
        double time;
        Body offset;
        Vec3 turn;  ///< An axis times an angle in radians.
    };
    struct Entity {
        double first_time;  ///< Of its earliest snapshot.
        std::uint8_t group;
        bool is_live;     ///< The slot is in use.
        bool is_retired;  ///< It has left, and is kept until the delayed view reaches its end.
        EntityId id;
        SendRate send_rate;
        // The rates by which its newest snapshot is carried forward.
        Vec3 velocity;
        Vec3 acceleration;
        double transit;  ///< The seconds that its newest snapshot took to arrive.
        Correction correction;
    };

    [[nodiscard]] double sender_now() const { return scaled_now_ - sender_clock_.offset(); }
    /// The moment of the entity's delayed view.
    [[nodiscard]] double shown_time(std::uint32_t slot) const {
        assert(entities_[slot].is_live && entities_[slot].group < options_.groups);
        return playout_clocks_[entities_[slot].group].shown_time();
    }
    /// Silence is counted from when a snapshot arrived, which was `transit` seconds after its own time.
    [[nodiscard]] Extrapolation extrapolation(double transit) const {
        return {.limit = transit + options_.max_extrapolation, .settles = options_.settles};
    }
    [[nodiscard]] Extrapolation present_extrapolation(std::uint32_t slot) const {
        // After a stall the transit is seconds long, which is no reason to extrapolate for as long.
        constexpr double max_transit = 1;
        return extrapolation(min(entities_[slot].transit, max_transit));
    }
    [[nodiscard]] Body learned_body(std::uint32_t slot, const ExtrapolationClock& clock) const;
    [[nodiscard]] View unblended(std::uint32_t slot, double time) const;
    Status observe_time(double time, double local_arrival);
    void forget_all();
    std::uint32_t add_entity(EntityId id, const Snapshot& snapshot);
    void receive_newest(std::uint32_t slot, const Snapshot& snapshot, double scaled_arrival);
    void estimate_motion(std::uint32_t slot, const Snapshot& snapshot);
    void set_retired(Entity& entity, bool is_retired);
    void remove_entity(std::uint32_t slot, double time);

    TrackerOptions options_;
    bool is_flat_;
    GameValues values_;
    IdMap ids_;
    Tombstones tombstones_;
    Timelines timelines_;
    Entity* entities_ = nullptr;  ///< By slot.
    std::uint32_t retired_count_ = 0;
    ScaledClock scaled_clock_;
    SenderClock sender_clock_;
    PlayoutClock* playout_clocks_ = nullptr;  ///< One for each group.
    Learner learner_;
    double local_now_ = 0;
    double game_time_ = -infinity;
    double scaled_now_ = 0;
    double scaled_last_arrival_ = 0;
    bool has_advanced_ = false;  ///< Until it has, the present is the last arrival.
};

}  // namespace deadeye::detail
