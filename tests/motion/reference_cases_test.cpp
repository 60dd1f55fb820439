// Outputs of the Nilorea library's trajectory module, by Mickael Castagnier. They are not part of this repository.

#include <fstream>
#include <nlohmann/json.hpp>

#include "support/test.hpp"

namespace deadeye::testing {
namespace {

using nlohmann::json;

template <class T>
T read(const json& list) {
    if constexpr (std::is_same_v<T, double>)
        return list[0];
    else
        return vec_cast<T>(Vec3{list[0], list[1], list.size() > 2 ? list[2].get<double>() : 0});
}

template <Vector V>
BasicState<V> read_state(const json& s) {
    using Angles = decltype(BasicState<V>::angles);
    return {read<V>(s["position"]),
            read<V>(s["velocity"]),
            read<V>(s["acceleration"]),
            read<Angles>(s["angles"]),
            read<Angles>(s["angular_velocity"]),
            read<Angles>(s["angular_acceleration"])};
}

void expect_close(double actual, double expected) { EXPECT_NEAR(actual, expected, 1e-9 * (1 + std::abs(expected))); }

template <Vector V>
void expect_close(const V& actual, const V& expected) {
    EXPECT_TRUE(near(actual, expected, 1e-9 * (1 + length(expected))));
}

template <Vector V>
void replay(const json& steps) {
    using Path = BasicTrajectory<V>;
    Path path({.orientation = Orientation::plain_angles});
    for (const json& step : steps) {
        const std::string op = step["op"];
        if (op == "clear_points") {
            path.clear();
        } else if (op == "distance") {
            expect_close(*path.chord_distance(step["a"], step["b"], step["steps"]), step["expect"]);
        } else if (op == "query") {
            const BasicSample<V> actual = *path.sample(step["time"]);
            const BasicState<V> expected = read_state<V>(step["expect"]);
            EXPECT_EQ(to_string(actual.phase), step["phase"].get<std::string>());
            expect_close(actual.position, expected.position);
            expect_close(actual.velocity, expected.velocity);
            expect_close(actual.acceleration, expected.acceleration);
            expect_close(actual.angles, expected.angles);
            expect_close(actual.angular_velocity, expected.angular_velocity);
            expect_close(actual.angular_acceleration, expected.angular_acceleration);
        } else {
            const auto change = op == "set_start" ? &Path::set_start
                                : op == "set_end" ? &Path::set_end
                                : op == "update"  ? &Path::update
                                                  : &Path::add;
            EXPECT_EQ((path.*change)(step["time"], read_state<V>(step["state"])) == Status::ok,
                      step["accepted"].get<bool>());
        }
    }
}

TEST(Trajectory, ReproducesAnIndependentImplementation) {
    std::ifstream file(DEADEYE_SOURCE_DIR "/../shared/data/trajectory_cases.json");
    if (!file) GTEST_SKIP() << "the reference cases are not beside this checkout";
    for (const json& scenario : json::parse(file)) {
        SCOPED_TRACE(scenario["name"].get<std::string>());
        if (scenario["dim"] == 2)
            replay<Vec2>(scenario["steps"]);
        else
            replay<Vec3>(scenario["steps"]);
    }
}

}  // namespace
}  // namespace deadeye::testing
