#include "nodes/target_motion.hpp"

namespace deadeye::godot {
namespace {

template <Vector V>
Object follower_of(const Object& target) {
    return nearest_upwards(
        target, [](const Object& node) { return node.is_a(by_dimension<V>("PathFollow2D", "PathFollow3D")); });
}

}  // namespace

template <Vector V>
void TargetMotion<V>::add(double time, const V& position, double teleport_speed) {
    constexpr double longest_gap = 0.5;
    constexpr std::size_t most_kept = 20;  // A third of a second, which evens out any usual frame rate.
    if (!samples_.empty()) {
        const double seconds = time - samples_.back().time;
        const bool follows_on = seconds > 0 && seconds < longest_gap &&
                                length(position - samples_.back().position) <= teleport_speed * seconds;
        if (!follows_on) samples_.clear();
    }
    samples_.push_back({time, position});
    if (samples_.size() > most_kept) samples_.pop_front();
}

template <Vector V>
V TargetMotion<V>::velocity_into(std::size_t sample) const {
    const Sample& from = samples_[sample - 1];
    const Sample& to = samples_[sample];
    return (to.position - from.position) / (to.time - from.time);
}

template <Vector V>
V TargetMotion<V>::fitted_velocity() const {
    double mean_time = 0;
    for (const Sample& sample : samples_) mean_time += sample.time / static_cast<double>(samples_.size());
    V covariance{};
    double variance = 0;
    for (const Sample& sample : samples_) {
        const double offset = sample.time - mean_time;
        covariance += (sample.position - samples_.back().position) * offset;
        variance += offset * offset;
    }
    return covariance / variance;
}

template <Vector V>
std::optional<BasicMotion<V>> TargetMotion<V>::motion() const {
    if (samples_.size() < 3) return std::nullopt;
    // Uneven steps come round again within this many ticks, unless the two rates are so near that it hardly matters.
    constexpr std::size_t steps_judged = 7;
    constexpr double uneven_share = 0.1;
    const std::size_t last = samples_.size() - 1;
    const std::size_t first = last > steps_judged ? last - steps_judged + 1 : 1;

    double fastest = 0;
    double roughest = 0;
    for (std::size_t i = first; i <= last; ++i) {
        fastest = std::max(fastest, length(velocity_into(i)));
        if (i >= first + 2)
            roughest = std::max(roughest, length(velocity_into(i) - velocity_into(i - 1) * 2 + velocity_into(i - 2)));
    }
    if (roughest > uneven_share * fastest) return BasicMotion<V>{samples_.back().position, fitted_velocity()};

    // A step's mean velocity is that of its middle.
    const auto middle_of = [&](std::size_t i) { return (samples_[i - 1].time + samples_[i].time) / 2; };
    const V acceleration = (velocity_into(last) - velocity_into(first)) / (middle_of(last) - middle_of(first));
    return BasicMotion<V>{.position = samples_.back().position,
                          .velocity = velocity_into(last) + acceleration * (samples_.back().time - middle_of(last)),
                          .acceleration = acceleration};
}

template <Vector V>
void PathProgress<V>::add(double time, const Object& target, double teleport_speed) {
    const Object follower = follower_of<V>(target);
    const auto curve = parent_of(follower).get<Object>("curve"_name);
    const double lap = curve ? curve.call<double>("get_baked_length"_name) : 0;
    if (!(lap > 0)) {
        motion_.clear();
        return;
    }
    travelled_ += std::remainder(follower.get<double>("progress"_name) - travelled_, lap);
    motion_.add(time, {travelled_, 0}, teleport_speed);
}

template <Vector V>
std::optional<double> PathProgress<V>::rate() const {
    const std::optional<BasicMotion<Vec2>> motion = motion_.motion();
    return motion ? std::optional(motion->velocity.x) : std::nullopt;
}

template <Vector V>
RouteAhead<V> route_ahead(const Object& target, const V& point, const V& velocity,
                          std::optional<double> progress_rate) {
    const Object follower = follower_of<V>(target);
    const Object path = parent_of(follower);
    const auto curve = path.get<Object>("curve"_name);
    const auto baked = curve.call<std::vector<V>>("get_baked_points"_name);
    if (baked.size() < 2) return {};

    // The follower is on the leg that ends at `next`.
    double left = follower.get<double>("progress"_name);
    std::size_t next = 1;
    for (; next + 1 < baked.size() && left > length(baked[next] - baked[next - 1]); ++next)
        left -= length(baked[next] - baked[next - 1]);
    const V leg = baked[next] - baked[next - 1];
    const V here = baked[next - 1] + normalized(leg) * left;
    const Frame<V> frame = global_frame<V>(path);
    const V heading = frame.vector(normalized(leg));
    const double speed = progress_rate ? *progress_rate * length(heading) : dot(normalized(heading), velocity);
    if (std::abs(speed) < 1e-3 * metre<V>) return {};

    const bool is_lap = follower.get<bool>("loop"_name) && length(baked.back() - baked.front()) < 0.01 * metre<V>;
    const std::size_t count = baked.size();
    const std::size_t to_the_end = speed > 0 ? count - next : next;
    std::vector<V> route{point};
    for (std::size_t i = 0; i < (is_lap ? count : to_the_end); ++i) {
        const std::size_t corner = speed > 0 ? next + i : count + next - 1 - i;
        route.push_back(point + frame.vector(baked[corner % count] - here));
    }
    return {std::move(route), std::abs(speed)};
}

template class TargetMotion<Vec2>;
template class TargetMotion<Vec3>;
template class PathProgress<Vec2>;
template class PathProgress<Vec3>;
template RouteAhead<Vec2> route_ahead(const Object&, const Vec2&, const Vec2&, std::optional<double>);
template RouteAhead<Vec3> route_ahead(const Object&, const Vec3&, const Vec3&, std::optional<double>);

}  // namespace deadeye::godot
