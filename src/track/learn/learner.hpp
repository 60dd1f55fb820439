#pragma once

// `Model::learned`: online, self-supervised learning. An entity's later snapshots are the truth for what was observed
// at its earlier ones, so the learner needs no data but the game itself.
//
// A snapshot is analysed once, as it arrives (learner.cpp). Its observation then waits as a pending sample, which the
// API calls a lesson. That is stored as soon as the nearer horizons are known, and completed at the last
// (learner_training.cpp). The work has a budget, so its cost is bounded however many entities there are. When there are
// many samples, only some of them also train the models and evaluate them.
//
// The weights and rates in this folder were tuned on the kart, Melee, duel and dm4 recordings that docs/tracking.md
// describes. Their comments say why each is about the size that it is.

#include "track/learn/level.hpp"
#include "track/learn/predictor.hpp"
#include "track/learn/rate_limits.hpp"

namespace deadeye::detail {

/// Keeps a trail of each entity's last two seconds, and one Predictor for them all. Times are the sender's seconds.
class Learner {
public:
    /// Unless the model is `learned`, it takes no memory, and only `forget`, `clip_move` and `progress` may be called.
    explicit Learner(const TrackerOptions& options);
    void allocate(Arena& arena);

    void set_level(const LevelWalls& level) { level_ = level; }

    /// Takes an entity's newest snapshot, and the game's values in it. `continues` is false for its first, and after a
    /// teleport. `present` will be asked to look at most `max_elapsed` seconds past it.
    void observe(std::uint32_t slot, const TimelineKeyframe& keyframe, std::span<const double> values, bool continues,
                 double now, double max_elapsed);
    /// Takes a snapshot that was overtaken on the way. It only fills a gap in the trail.
    void observe_late(std::uint32_t slot, const Snapshot& snapshot);

    /// Says that an entity has gone, so that no other takes it for its rival.
    void forget(std::uint32_t slot) {
        if (slot < max_entities_) last_seen_[slot].time = -infinity;
    }

    /// Where its paths start: at its newest snapshot, but out of any wall that this is only just in.
    [[nodiscard]] Body start_of(std::uint32_t slot) const;
    /// The body `elapsed` seconds after its newest snapshot, on the path that `observe` left ready.
    [[nodiscard]] Body present(std::uint32_t slot, double elapsed) const;
    /// `to`, or a point near it if a wall is in the way from `from`.
    [[nodiscard]] Vec3 clip_move(const Vec3& from, const Vec3& to) const {
        return level_ ? level_.clip_move(level_, world_frame(), from, to) : to;
    }
    /// Fills in all but the times of a path: the expected one, or with a radius the likeliest after `elapsed`.
    void predict(std::uint32_t slot, double elapsed, std::optional<double> radius, PredictedPath& result) const;

    [[nodiscard]] const LearningProgress& progress() const { return progress_; }

private:
    friend class ModelFile;

    /// A trail's keyframes are this many seconds apart, or more. Closer ones would only repeat a sample.
    static constexpr double trail_spacing = 0.04;
    /// At that spacing, these hold the longest window of the features, which is 2 s.
    static constexpr std::uint32_t trail_length = 52;
    /// The ensemble and the scoreboard have few numbers to learn, and gain nothing from more than this.
    static constexpr double evaluations_per_second = 60;
    /// Faster than this many typical speeds is a glitch or an unmarked teleport, and would swamp the least squares.
    static constexpr float max_speed_ratio = 20;
    /// Nothing caps the very first speeds, so a wild one among this many is struck out by the next.
    static constexpr std::uint32_t unchecked_speed_count = 4;

    /// A predicted path, in the world's frame.
    struct WorldPath {
        MeanVelocities means;
        PathClipping clipping;
    };
    struct Entity {
        WorldPath path;  ///< For the present view.
        Gaze gaze;
        Depenetration depenetration;
        // The times of the snapshots that were last analysed, and last made a sample.
        double last_analysis_time;
        double last_sample_time;
        std::uint64_t last_sample;  ///< The number of that pending sample, or 0.
    };
    /// An entity's newest snapshot, apart from the rest so that all can be searched quickly.
    struct LastSeen {
        Vec3f position;  ///< From the origin.
        Vec3f velocity;
        double time;
    };
    /// An observation that waits for its truth. Pending samples and evaluations are numbered from 1, and kept in rings.
    struct PendingSample {
        std::uint64_t number;      ///< 0 once it is done with.
        std::uint64_t previous;    ///< The number of the same entity's one before, or 0.
        std::uint64_t evaluation;  ///< The number of its evaluation, or 0.
        double time;               ///< Of its snapshot.
        bool trains;  ///< The regression and the neural network learn from it, as well as its being stored.
        std::optional<std::uint32_t> stored_index{};  ///< In the predictor's store, once it is there.
    };
    /// The bulk of a pending sample, which is apart so that a walk along the list stays in the cache.
    struct PendingObservation {
        Vec3 position;  ///< In the world.
        Observation observation;
    };

    /// Whether all the floats of a struct or array are within `limit` of 0. NaN is not.
    template <class Floats>
    static bool all_within(const Floats& floats, float limit) {
        const auto row = bits_as<std::array<float, sizeof(Floats) / sizeof(float)>>(floats);
        return all_of(row, [&](float number) { return abs(number) <= limit; });
    }

    static std::uint32_t ring_capacity(std::uint32_t entities, double per_second);
    [[nodiscard]] WorldFrame world_frame() const;
    void extend_trail(std::uint32_t slot, const TimelineKeyframe& keyframe, bool continues);
    void update_typical_speed(const Body& body);
    [[nodiscard]] bool try_take_budget(std::uint32_t slot, double now);
    void update_gaze(Gaze& gaze, std::span<const double> values, double interval) const;
    void add_surroundings(std::uint32_t slot, Observation& observation) const;
    [[nodiscard]] WorldPath world_path(const MeanVelocities& local, const LocalFrame& frame, const Body& start,
                                       double duration) const;

    void start_sample(std::uint32_t slot, const Observation& observation, const Analysis& analysis, double now);
    void update_samples(std::uint32_t slot, bool is_trail_over);
    void complete_sample(const PendingSample& sample, const Observation& observation, const GroundTruth& truth);
    void guess_up(const Vec3& mean_velocity);
    void drop_pending_samples();

    std::uint32_t max_entities_;
    std::uint32_t sample_capacity_;
    std::uint32_t evaluation_capacity_;
    double analyses_per_second_;
    ViewValues view_values_;
    LevelWalls level_;
    // These three are by slot.
    Timelines trails_;
    Entity* entities_ = nullptr;
    LastSeen* last_seen_ = nullptr;
    std::uint32_t slots_used_ = 0;  ///< One past the highest that has been observed.
    PendingSample* pending_samples_ = nullptr;
    PendingObservation* pending_observations_ = nullptr;
    PendingEvaluation* pending_evaluations_ = nullptr;
    std::uint64_t samples_started_ = 0;
    std::uint64_t evaluations_started_ = 0;
    TokenBucket analysis_budget_;
    RandomSampler training_sampler_;
    RandomSampler evaluation_sampler_;
    LearningProgress progress_;

    // What it has learned about the game.
    Predictor* predictor_ = nullptr;
    CharacterEstimate character_{};
    Vec3 up_;
    Vec3 origin_{};  ///< Where the first entity to move was.
    bool is_up_given_;
    bool guesses_up_;      ///< False if up was given, either to this tracker or to the one whose model it loaded.
    Vec3 axis_squares_{};  ///< For that guess: the sum of squared mean velocities, on each axis.
    std::uint64_t axis_samples_ = 0;
    double mean_square_speed_ = 0;
    double speed_samples_ = 0;        ///< How many snapshots that is a mean of.
    std::uint32_t first_speeds_ = 0;  ///< The snapshots with any speed, counted up to `unchecked_speed_count`.
};

}  // namespace deadeye::detail
