#pragma once

#include "track/learn/predictor.hpp"

namespace deadeye::detail {

/// Keeps a few seconds' trail of each entity, feeds finished stretches of them to one shared Predictor, and rations
/// that work so that its cost per second is bounded however many entities there are.
class Learner {
public:
    /// With no entities it takes no memory.
    Learner(std::uint32_t entities, const Vec3& up);
    void lay_out(Arena& arena);

    /// Takes an entity's newest snapshot. `continues` is false for its first, and after a teleport.
    void observe(std::uint32_t slot, const Knot& knot, bool continues, double now);
    /// Takes one that was overtaken on the way.
    void fill_in(std::uint32_t slot, const Snapshot& snapshot);

    /// The body `elapsed` seconds after its newest snapshot, from the outcome that `observe` left ready.
    [[nodiscard]] Body present(std::uint32_t slot, const Body& start, double elapsed) const;
    /// Fills in the prediction's course: the expected one, or with a radius the likeliest after `elapsed`.
    void predict(std::uint32_t slot, double elapsed, std::optional<double> radius, Course& course) const;

private:
    struct Pupil {
        Outcome ready;
        double learned_until;
    };
    /// Allows so many of something a second.
    struct Ration {
        double left = 0, time = 0;
        bool take(double now, double per_second);
    };

    void study(std::uint32_t slot, double now);
    void guess_up(const Vec3& travel);
    [[nodiscard]] Surroundings surroundings() const;
    [[nodiscard]] Predictor::Context context(std::uint32_t slot, double time) const {
        return {slot, time, surroundings().usual_speed};
    }

    std::uint32_t entities_;
    Timelines trails_;
    Pupil* pupils_ = nullptr;
    Predictor* predictor_ = nullptr;
    Vec3 up_, origin_{};
    bool guesses_up_;
    Vec3 travel_squares_{};
    std::uint64_t travels_ = 0;
    double mean_square_speed_ = 0, speeds_ = 0;
    Ration lessons_, recalls_;
};

}  // namespace deadeye::detail
