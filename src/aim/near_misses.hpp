#pragma once

#include "aim/launch_solver.hpp"
#include "math/sort.hpp"

namespace deadeye::detail {

/// The few attempts that came nearest to being shots, no two of them alike, and the nearest first.
class NearMisses {
public:
    struct Miss {
        Meeting shot;
        double share;  ///< Of its distance, by which it falls short.
    };

    explicit NearMisses(double longest_wait) : wait_apart_(longest_wait * share_of_waits) {}

    void offer(const Attempt& attempt, double share) {
        if (!(share < infinity && attempt.speed > 0)) return;
        const auto is_alike = [&](const Miss& kept) {
            return within(attempt.time, kept.shot.time / time_ratio, kept.shot.time * time_ratio) &&
                   dot(attempt.direction, kept.shot.direction) > least_cosine &&
                   abs(attempt.wait - kept.shot.wait) <= wait_apart_;
        };
        // It competes with the one that it is like, or else takes a free place, or else competes with the worst.
        assert(count_ <= misses_.size());
        Miss* place = std::find_if(misses_.data(), misses_.data() + count_, is_alike);
        if (place == misses_.data() + misses_.size()) --place;
        if (place == misses_.data() + count_)
            ++count_;
        else if (place->share <= share)
            return;
        place->shot = {
            .time = attempt.time, .direction = attempt.direction, .speed = attempt.speed, .wait = attempt.wait};
        place->share = share;
        insertion_sort(std::span(misses_).first(count_),
                       [](const Miss& a, const Miss& b) { return a.share < b.share; });
    }

    [[nodiscard]] std::span<const Miss> all() const { return std::span(misses_).first(count_); }
    void clear() { count_ = 0; }

private:
    // Two attempts are alike if their flight times, directions (18 degrees) and waits are all this close. Descents from
    // both would most likely end in the same place.
    static constexpr double time_ratio = 1.4;
    static constexpr double least_cosine = 0.95;
    static constexpr double share_of_waits = 1. / 8;

    double wait_apart_;           ///< Seconds.
    std::array<Miss, 6> misses_;  ///< Each may cost a descent before a request is refused.
    std::size_t count_ = 0;
};

}  // namespace deadeye::detail
