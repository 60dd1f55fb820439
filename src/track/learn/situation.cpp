#include "track/learn/situation.hpp"

namespace deadeye::detail {

Situation situation_at(const Timeline& trail, std::uint32_t i, const Surroundings& surroundings) {
    // With many entities the trail is out of cache, and the walk below would wait for each knot in turn.
    for (std::uint32_t j = i; j-- > 0;) prefetch(&trail[j]);
    const Knot& knot = trail[i];
    const Vec3 velocity = knot.body.velocity;

    // Mean velocities over these last seconds, and the velocity as it was at the first three.
    constexpr std::array spans{0.05, 0.1, 0.2, 0.35, 0.6, 1.0, 2.0};
    std::array<Vec3, spans.size()> means{};
    std::array<Vec3, 3> earlier{};
    for (std::uint32_t k = 0, j = i; k < spans.size(); ++k) {
        const double span = smaller(spans[k], knot.time - trail[0].time), time = knot.time - span;
        while (j > 0 && (trail[j].time > time || j == i)) --j;
        means[k] =
            i > 0 ? (knot.body.position - trail.segment(j).position(time - trail[j].time)) * (1 / span) : velocity;
        if (k >= earlier.size()) continue;
        const double share = i > 0 ? (time - trail[j].time) / (trail[j + 1].time - trail[j].time) : 0;
        earlier[k] = i > 0 ? trail[j].body.velocity * (1 - share) + trail[j + 1].body.velocity * share : velocity;
    }

    const Vec3& up = surroundings.up;
    const Vec3 forward = unit_or(without_part_along(velocity + means[4] * 0.01, up), perpendicular(up)),
               left = cross(up, forward);
    const Heading heading{vec_cast<Vec3f>(forward),
                          vec_cast<Vec3f>(dot(velocity - earlier[1], left) < 0 ? -left : left), vec_cast<Vec3f>(up)};
    const auto local = [&](const Vec3& v) { return heading.local(vec_cast<Vec3f>(v)); };

    // Differences of neighbouring spans hold what the spans do, and are far less correlated.
    const Vec3f v = local(velocity);
    std::array<Vec3f, 11> vectors{v, local(velocity - earlier[0]), local(earlier[0] - earlier[1]),
                                  local(earlier[1] - earlier[2]), local(means[0] - (velocity + earlier[0]) / 2)};
    for (std::size_t k = 1; k < spans.size(); ++k)
        vectors[4 + k] = local(means[k] - (k == 1 ? (velocity + earlier[1]) / 2 : means[k - 1]));
    Situation situation{heading, knot.body.position, v, vectors[1] / static_cast<float>(spans[0])};
    float* feature = situation.features.data();
    for (const Vec3f& vector : vectors) *feature++ = vector.x, *feature++ = vector.y, *feature++ = vector.z;

    // Terms that let a linear model tell flying from walking, and starting from stopping.
    const auto usual = static_cast<float>(surroundings.usual_speed);
    const float airborne = abs(v.z) > 0.02F * usual ? 1 : 0, slow = 1 / (1 + 16 * (v.x / usual) * (v.x / usual)),
                pace = v.x / (abs(v.x) + usual);
    const Vec3f change = vectors[1], older = vectors[2] + vectors[3];
    const std::array terms{usual,
                           airborne * usual,
                           slow * usual,
                           abs(v.z),
                           airborne * v.x,
                           pace * v.x,
                           abs(change.x),
                           airborne * change.x,
                           airborne * change.y,
                           airborne * change.z,
                           pace * change.y,
                           pace * change.x,
                           abs(change.z),
                           airborne * older.y,
                           v.z > 0.02F * usual ? usual : 0};
    static_assert(3 * vectors.size() + terms.size() == feature_count);
    std::ranges::copy(terms, feature);

    const Vec3f back = local(means[3] - velocity), far_back = local(means[5] - velocity) * 0.4F, c = change * 1.5F,
                o = older * 0.6F, b = back * 0.7F;
    situation.move_key = {
        v.x,        v.z, airborne * usual * 0.3F, c.x, c.y, c.z, o.x, o.y, o.z, b.x, b.y, b.z, far_back.x, far_back.y,
        far_back.z, 0};
    float* key = situation.place_key.data();
    for (const Vec3& vector : {(knot.body.position - surroundings.origin) * 3.0, velocity, velocity - earlier[0],
                               means[3] * 0.5, means[5] * 0.3}) {
        const auto rounded = vec_cast<Vec3f>(vector);
        *key++ = rounded.x, *key++ = rounded.y, *key++ = rounded.z;
    }
    return situation;
}

Outcome outcome_after(const Timeline& trail, std::uint32_t i, const Heading& heading) {
    Outcome outcome;
    for (std::uint32_t k = 0, j = i; k < horizon_count; ++k) {
        const double time = trail[i].time + horizons[k];
        while (j + 2 < trail.size() && trail[j + 1].time < time) ++j;
        outcome[k] = heading.local(
            vec_cast<Vec3f>((trail.segment(j).position(time - trail[j].time) - trail[i].body.position) / horizons[k]));
    }
    return outcome;
}

}  // namespace deadeye::detail
