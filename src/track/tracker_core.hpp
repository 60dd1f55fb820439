#pragma once

#include "deadeye/tracker.hpp"
#include "track/departures.hpp"
#include "track/learn/learner.hpp"
#include "track/playout.hpp"
#include "track/sender_clock.hpp"

namespace deadeye::detail {

/// The tracker, in 3D. Times inside it are the sender's, unless they are said to be local.
class TrackerCore {
public:
    TrackerCore(const TrackerOptions& options, bool is_flat);
    void allocate(Arena& arena);

    Status receive(EntityId id, const Snapshot& snapshot, double arrival);
    Status receive_time(double time, double arrival);
    Status remove(EntityId id);
    Status retire(EntityId id, double time);
    /// The sender says that an entity is there again, so its snapshot counts even if it is one from before it left.
    void expect_back(EntityId id, const Snapshot& snapshot);
    Status advance(double now);
    void set_time_scale(double scale) {
        clock_.scale_latency(scale / pace_.scale());
        pace_.set_scale(scale, local_now_);
    }

    [[nodiscard]] std::uint32_t slot_of(EntityId id) const { return ids_.find(id); }
    [[nodiscard]] View delayed(std::uint32_t slot) const {
        timelines_.prefetch_after(slot);
        View view = timelines_[slot].view(shown_time(slot), extrapolation(0));
        view.absent = view.absent || view.time < entities_[slot].first_time;
        return view;
    }
    [[nodiscard]] View present(std::uint32_t slot) const;
    /// With a radius, the likeliest path at local time `at`.
    [[nodiscard]] Course predict(std::uint32_t slot, double at, std::optional<double> radius) const;
    [[nodiscard]] Written<double> delayed_values(std::uint32_t slot, std::span<double> room) const {
        return timelines_[slot].values_at(shown_time(slot), extrapolation(0), values_, room);
    }
    [[nodiscard]] Written<double> present_values(std::uint32_t slot, std::span<double> room) const {
        const Timeline timeline = timelines_[slot];
        return timeline.values_at(max(sender_now(), timeline.newest().time), present_extrapolation(slot), values_,
                                  room);
    }
    [[nodiscard]] double shown_time(std::uint32_t slot) const { return playouts_[entities_[slot].group].shown_time(); }

    [[nodiscard]] bool learns() const { return options_.model == Model::learned; }
    Learner& learner() { return learner_; }
    [[nodiscard]] std::uint32_t dimensions() const { return is_flat_ ? 2 : 3; }

    [[nodiscard]] std::uint32_t groups() const { return options_.groups; }
    [[nodiscard]] ClockEstimate clock(std::uint32_t group) const;
    [[nodiscard]] double game_time() const { return game_time_; }
    [[nodiscard]] std::size_t size() const { return ids_.size(); }
    [[nodiscard]] Written<EntityId> entities(std::span<EntityId> room) const;

private:
    /// What the present view still shows of older predictions.
    struct Correction {
        double time;
        Body offset;
        Vec3 turn;
    };
    struct Entity {
        double first_time;  ///< Of its earliest snapshot.
        std::uint8_t group;
        bool is_live, is_retired;
        EntityId id;
        SendRate send_rate;
        Vec3 velocity, acceleration;  ///< That its newest snapshot is carried forward by.
        double transit;               ///< Of that snapshot.
        Correction correction;
    };

    [[nodiscard]] double sender_now() const { return now_ - clock_.offset(); }
    [[nodiscard]] Extrapolation extrapolation(double transit) const {
        return {transit + options_.max_extrapolation, options_.settles};
    }
    /// After a stall the transit is seconds long, and that is no licence to extrapolate for as long.
    [[nodiscard]] Extrapolation present_extrapolation(std::uint32_t slot) const {
        return extrapolation(min(entities_[slot].transit, 1.0));
    }
    [[nodiscard]] Body learned_body(std::uint32_t slot, const Coasting& coasting) const;
    [[nodiscard]] View unblended(std::uint32_t slot, double time) const;
    Status take_time(double time, double arrival);
    void follow_clock(SenderClock::Verdict verdict);
    std::uint32_t admit(EntityId id, const Snapshot& snapshot);
    void take_newest(std::uint32_t slot, const Snapshot& snapshot, double arrival);
    void estimate_motion(std::uint32_t slot, const Snapshot& snapshot);
    void set_retired(Entity& entity, bool is_retired);
    void release(std::uint32_t slot, double time);

    TrackerOptions options_;
    bool is_flat_;
    GameValues values_;
    IdMap ids_;
    Departures departures_;
    Timelines timelines_;
    Entity* entities_ = nullptr;
    std::uint32_t retired_ = 0;
    PacedClock pace_;
    SenderClock clock_;
    Playout* playouts_ = nullptr;  ///< One for each group.
    Learner learner_;
    double local_now_ = 0, game_time_ = -infinity;
    double now_ = 0, last_arrival_ = 0;  ///< On the paced clock.
    bool has_advanced_ = false;
};

}  // namespace deadeye::detail
