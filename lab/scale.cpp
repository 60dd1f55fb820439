#include "lab/scale.hpp"

#include <algorithm>

#include "deadeye/spread.hpp"

namespace deadeye::lab {
namespace {

/// Plenty for a median, and few enough to be quick on any recording.
constexpr std::size_t most_sampled_rows = 4096;
/// These keep every guess within what the options allow.
constexpr double least_speed = 1e-9, greatest_speed = 1e12, least_distance = 1e-9;
/// A shot that is this many times as fast as its target can nearly always be aimed.
constexpr double least_speed_ratio = 4;

double lower_median(std::vector<double> values) {
    const auto chosen = values.begin() + static_cast<std::ptrdiff_t>((values.size() - 1) / 2);
    std::ranges::nth_element(values, chosen);
    return *chosen;
}

}  // namespace

Scale::Scale(const Recording& recording) {
    std::size_t rows = 0;
    for (const Life& life : recording.lives) rows += life.rows.size();
    const std::size_t rows_per_sample = rows / most_sampled_rows + 1;
    std::size_t seen = 0;
    std::vector<double> speeds;
    for (const Life& life : recording.lives) {
        for (std::size_t i = 0; i < life.rows.size(); ++i) {
            const bool is_sampled = seen % rows_per_sample == 0;
            ++seen;
            if (!is_sampled) continue;
            places_.push_back(life.rows[i].position);
            if (const double speed = length(life.snapshot(i).velocity.value_or(Vec3{})); speed > 0)
                speeds.push_back(speed);
        }
    }
    if (!speeds.empty()) usual_speed_ = std::clamp(lower_median(speeds), least_speed, greatest_speed);
}

double Scale::usual_distance(const Vec3& from) const {
    std::vector<double> distances;
    distances.reserve(places_.size());
    for (const Vec3& place : places_) distances.push_back(length(place - from));
    return lower_median(distances);
}

Vec3 Scale::turret() const {
    Vec3 middle;
    for (const Vec3& place : places_) middle += place / static_cast<double>(places_.size());
    return middle + Vec3{0, 0, std::max(usual_distance(middle), usual_speed_)};
}

double Scale::speed(const Vec3& turret) const {
    return std::max(usual_distance(turret) / usual_flight_time, least_speed_ratio * usual_speed_);
}

Vec3 Scale::extent() const {
    const auto along = [&](double Vec3::* axis) {
        const auto [least, most] = std::ranges::minmax(places_, {}, axis);
        return most.*axis - least.*axis;
    };
    return {along(&Vec3::x), along(&Vec3::y), along(&Vec3::z)};
}

double usual_half_angle(double radius, double distance) {
    return half_angle_at(radius / 2, std::max(distance, least_distance));
}

}  // namespace deadeye::lab
