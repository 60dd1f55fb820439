#pragma once

#include "track/learn/level.hpp"
#include "track/learn/predictor.hpp"

namespace deadeye::detail {

/// Keeps a few seconds' trail of each entity, and one Predictor for them all.
///
/// A snapshot is analysed once, as it arrives. Its situation then waits as a lesson: it is remembered as soon as the
/// nearer horizons are known, and finished at the last. That work has a budget, so its cost is bounded however many
/// entities there are. Among many lessons, only a sample also train the models and put them on trial.
class Learner {
public:
    /// Unless the model is `learned`, it takes no memory.
    explicit Learner(const TrackerOptions& options);
    void allocate(Arena& arena);

    void set_level(const LevelWalls& level) { level_ = level; }

    /// Takes an entity's newest snapshot, and the game's values in it. `continues` is false for its first, and after a
    /// teleport. `present` will be asked to look at most `shown_for` seconds past it.
    void observe(std::uint32_t slot, const Knot& knot, std::span<const double> values, bool continues, double now,
                 double shown_for);
    /// Takes one that was overtaken on the way.
    void fill_in(std::uint32_t slot, const Snapshot& snapshot);

    /// Nobody is to take it for a rival any more.
    void forget(std::uint32_t slot) {
        if (slot < entities_) sightings_[slot].time = -infinity;
    }

    /// Where its paths start: at its newest snapshot, but out of any wall that this is only just in.
    [[nodiscard]] Body start_of(std::uint32_t slot) const;
    /// The body `elapsed` seconds after its newest snapshot, on the path that `observe` left ready.
    [[nodiscard]] Body present(std::uint32_t slot, double elapsed) const;
    /// `to`, unless a wall is in the way from `from`.
    [[nodiscard]] Vec3 reach(const Vec3& from, const Vec3& to) const {
        return level_ ? level_.reach(level_, bearings(), from, to) : to;
    }
    /// Fills in the prediction's course: the expected one, or with a radius the likeliest after `elapsed`.
    void predict(std::uint32_t slot, double elapsed, std::optional<double> radius, Course& course) const;

    [[nodiscard]] const LearningProgress& progress() const { return progress_; }

private:
    friend class ModelFile;

    static constexpr std::uint32_t doubtful_moves = 4;

    /// A predicted path, in the world's frame.
    struct Path {
        Outcome means;
        Confinement confinement;
    };
    struct Subject {
        Path path;
        Gaze gaze;
        Footing footing;
        double last_analysis_time, last_lesson_time;
        std::uint64_t last_lesson;  ///< Its number, or 0.
    };
    /// An entity's newest snapshot, apart from the rest so that all can be searched quickly.
    struct Sighting {
        Vec3f place, velocity;
        double time;
    };
    /// A situation that waits for its outcome. Lessons and trials are numbered from 1, and kept in rings.
    struct Lesson {
        std::uint64_t number;    ///< 0 once it is done with.
        std::uint64_t previous;  ///< Of the same entity.
        std::uint64_t trial;     ///< Or 0.
        double time;
        bool trains;  ///< Whether the regression and the network learn from it, as well as the memory.
        std::optional<std::uint32_t> episode{};  ///< Its index in the predictor's memory, once it is there.
    };
    struct LessonStart {
        Vec3 position;
        Situation situation;
    };
    /// Allows so many of something a second.
    struct Budget {
        double left = infinity, time = 0;
        /// Half of what it can save up is only for those that are `overdue`.
        bool take(double now, double per_second, bool overdue);
    };

    /// Picks about so many a second, at random. A budget would favour the entities that come first in each packet.
    struct Sampler {
        double rate = 0, time = 0;  ///< Of the offers in about the last second, and of the last offer.
        std::uint32_t offers = 0;
        bool picks(double now, double per_second, std::uint64_t seed);
    };

    void extend_trail(std::uint32_t slot, const Knot& knot, bool continues);
    void measure_speed(const Body& body);
    [[nodiscard]] bool may_analyse(std::uint32_t slot, double now);
    void follow_gaze(Subject& subject, std::span<const double> values, double interval) const;
    void look_around(std::uint32_t slot, Situation& situation) const;
    void open_lesson(std::uint32_t slot, const Situation& situation, const Analysis& analysis, double now);
    void study(std::uint32_t slot, bool is_last);
    void finish(const Lesson& lesson, const Situation& situation, const Sequel& sequel);
    void guess_up(const Vec3& travel);
    void drop_lessons();
    [[nodiscard]] Path path_of(const Outcome& outcome, const Heading& heading, const Body& start,
                               double duration) const;
    [[nodiscard]] Bearings bearings() const;

    std::uint32_t entities_, lesson_room_, trial_room_;
    double lessons_per_second_;
    ViewValues view_;
    LevelWalls level_;
    Timelines trails_;
    Subject* subjects_ = nullptr;
    Sighting* sightings_ = nullptr;
    std::uint32_t slots_used_ = 0;
    Lesson* lessons_ = nullptr;
    LessonStart* lesson_starts_ = nullptr;
    ModelTrial* trials_ = nullptr;
    std::uint64_t lessons_opened_ = 0, trials_opened_ = 0;
    Budget analysis_budget_;
    Sampler training_sampler_, trial_sampler_;
    LearningProgress progress_;

    Predictor* predictor_ = nullptr;
    Physique physique_{};
    Vec3 up_, origin_{};
    bool is_up_given_, guesses_up_;
    Vec3 travel_squares_{};
    std::uint64_t travels_ = 0;
    double mean_square_speed_ = 0, speeds_ = 0;
    std::uint32_t first_moves_ = 0;  ///< The snapshots with any speed, counted while the usual one is in doubt.
};

}  // namespace deadeye::detail
