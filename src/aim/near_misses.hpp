#pragma once

#include "aim/launcher.hpp"
#include "math/sort.hpp"

namespace deadeye::detail {

/// The few attempts that came nearest to being shots, no two of them alike, and the nearest first.
class NearMisses {
public:
    struct Miss {
        Meeting shot;
        double share;  ///< Of its distance, by which it falls short.
    };

    explicit NearMisses(double longest_wait) : wait_apart_(longest_wait / 8) {}

    void offer(const Attempt& attempt, double share) {
        if (!(share < infinity && attempt.speed > 0)) return;
        const auto is_alike = [&](const Miss& kept) {
            constexpr double time_ratio = 1.4, least_cosine = 0.95;
            return within(attempt.time, kept.shot.time / time_ratio, kept.shot.time * time_ratio) &&
                   dot(attempt.direction, kept.shot.direction) > least_cosine &&
                   abs(attempt.wait - kept.shot.wait) <= wait_apart_;
        };
        Miss* place = std::find_if(misses_.data(), misses_.data() + count_, is_alike);
        if (place == misses_.data() + misses_.size()) --place;
        if (place == misses_.data() + count_)
            ++count_;
        else if (place->share <= share)
            return;
        *place = {{attempt.time, attempt.direction, attempt.speed, 0, attempt.wait}, share};
        insertion_sort(std::span(misses_).first(count_),
                       [](const Miss& a, const Miss& b) { return a.share < b.share; });
    }

    [[nodiscard]] std::span<const Miss> all() const { return std::span(misses_).first(count_); }
    void clear() { count_ = 0; }

private:
    double wait_apart_;
    std::array<Miss, 6> misses_;
    std::size_t count_ = 0;
};

}  // namespace deadeye::detail
