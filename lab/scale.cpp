#include "lab/scale.hpp"

#include <algorithm>

#include "deadeye/spread.hpp"

namespace deadeye::lab {
namespace {

double quantile(std::vector<double> values, double share) {
    const auto chosen = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, chosen);
    return *chosen;
}

}  // namespace

Scale::Scale(const Recording& recording) {
    std::size_t rows = 0, seen = 0;
    for (const Life& life : recording.lives) rows += life.rows.size();
    std::vector<double> speeds;
    for (const Life& life : recording.lives) {
        for (std::size_t i = 0; i < life.rows.size(); ++i) {
            if (seen++ % (rows / 4096 + 1) != 0) continue;
            places_.push_back(life.rows[i].position);
            if (const double speed = length(life.snapshot(i).velocity.value_or(Vec3{})); speed > 0)
                speeds.push_back(speed);
        }
    }
    if (!speeds.empty()) usual_speed_ = std::clamp(quantile(speeds, 0.5), 1e-9, 1e12);
}

double Scale::usual_distance(const Vec3& from) const {
    std::vector<double> distances;
    distances.reserve(places_.size());
    for (const Vec3& place : places_) distances.push_back(length(place - from));
    return quantile(distances, 0.5);
}

Vec3 Scale::turret() const {
    Vec3 middle;
    for (const Vec3& place : places_) middle += place / static_cast<double>(places_.size());
    return middle + Vec3{0, 0, std::max(usual_distance(middle), usual_speed_)};
}

double Scale::speed(const Vec3& turret) const { return std::max(usual_distance(turret) / 0.3, 4 * usual_speed_); }

double Scale::half_angle(const Vec3& turret, double radius) const {
    return half_angle_at(radius / 2, std::max(usual_distance(turret), 1e-9));
}

}  // namespace deadeye::lab
