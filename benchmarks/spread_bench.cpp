#include <memory>

#include "bench.hpp"

namespace deadeye::bench::spread {
namespace {

constexpr std::size_t count = 65'536;

struct Cone {
    Spread spread{.half_angle = 5 * testing::degree};
    Vec3f aim{0.6F, 0.48F, 0.64F};
    Arrays<float> ours{count}, theirs{count};
    std::mt19937 engine{1};

    void batch() { spread_directions<float>({.spread = spread, .facing = {aim}, .seed = 1, .direction = ours.out()}); }

    void singles() {
        for (std::uint32_t i = 0; i < count; ++i) {
            const Vec3f d = *spread_direction<Vec3f>(spread, {aim}, {.seed = 1, .shot = i});
            ours.x[i] = d.x, ours.y[i] = d.y, ours.z[i] = d.z;
        }
    }

    /// With the muzzle's axes and the cone's cosine worked out once.
    void usual() {
        const auto unit = [](const Vec3f& v) { return v / std::sqrt(dot(v, v)); };
        const Vec3f right = unit(cross(aim, Vec3f{0, 0, 1})), up = cross(right, aim);
        std::uniform_real_distribution<float> height(std::cos(static_cast<float>(spread.half_angle)), 1),
            around(0, 2 * std::numbers::pi_v<float>);
        for (std::size_t i = 0; i < count; ++i) {
            const float z = height(engine), angle = around(engine), radius = std::sqrt(1 - z * z);
            const Vec3f d = unit(right * (radius * std::cos(angle)) + up * (radius * std::sin(angle)) + aim * z);
            theirs.x[i] = d.x, theirs.y[i] = d.y, theirs.z[i] = d.z;
        }
    }

    /// Over a uniform cone, the mean of 1 - cos is half its largest value.
    [[nodiscard]] bool is_uniform(const Arrays<float>& directions) const {
        double sum = 0;
        for (std::size_t i = 0; i < count; ++i) sum += 1 - dot(directions[i], aim);
        return std::abs(sum / count / (1 - std::cos(spread.half_angle)) - 0.5) < 0.01;
    }
};

Case cone_case(void (Cone::*ours)()) {
    const auto cone = std::make_shared<Cone>();
    return {count, [=] { (*cone.*ours)(); }, [=] { cone->usual(); },
            [=] { return cone->is_uniform(cone->ours) && cone->is_uniform(cone->theirs); }};
}

const bool added = add("spread_batch", [] { return cone_case(&Cone::batch); }) &&
                   add("spread_single", [] { return cone_case(&Cone::singles); });

}  // namespace
}  // namespace deadeye::bench::spread
