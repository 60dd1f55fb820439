// A known-answer test. Each module does fixed work on seeded inputs, and the hash of its results is compared with a
// pinned one. The inputs' values are arbitrary, but any change to them, or to the order in which they are drawn,
// changes a hash.

#include "deadeye/selfcheck.hpp"

#include "deadeye/deadeye.hpp"
#include "math/traps.hpp"
#include "selfcheck/check_run.hpp"

namespace deadeye {
namespace detail {
namespace {

/// Inputs and outputs for the batch calls. Each side has three vectors, of three columns each, and one column of
/// scalars.
template <class T>
struct BatchArrays {
    /// It is odd, so that the items after the last whole register are run too.
    static constexpr std::size_t length = 37;
    /// The column of scalars. Its inputs are positive, to serve as speeds and durations.
    static constexpr std::size_t scalars = 9;
    std::array<std::array<T, length>, scalars + 1> in{}, out{};

    explicit BatchArrays(CheckRun& run) {
        for (auto& column : in) {
            const double lowest = &column == &in[scalars] ? 10 : -50;
            for (T& value : column) value = static_cast<T>(run.number(lowest, 50));
        }
    }
    [[nodiscard]] Columns<const T> input(std::size_t i) const { return {in[3 * i], in[3 * i + 1], in[3 * i + 2]}; }
    Columns<T> output(std::size_t i) { return {out[3 * i], out[3 * i + 1], out[3 * i + 2]}; }
};

void check_math(CheckRun& run) {
    for (int i = 0; i < 200; ++i) {
        const Vec3 v = run.vector(20);
        // The tiny length shows flushed denormals, and the last sum a fused multiply-add.
        run.add(sincos(v.x).sin, sincos(v.x).cos, exp(v.y), log(abs(v.z)), atan2(v.x, v.y), length(v * 1e-160),
                v.x * v.y + v.z);
    }
}

template <class T>
void check_leads(CheckRun& run) {
    BatchArrays<T> arrays(run);
    auto& speeds = arrays.in[BatchArrays<T>::scalars];
    // A shot that is just as fast as its target needs the exact arithmetic.
    for (std::size_t i = 0; i < 8; ++i)
        speeds[i] = length(BasicVec3<T>{arrays.in[6][i], arrays.in[7][i], arrays.in[8][i]});
    const Status status = intercept_times<T>({.shooter = arrays.input(0),
                                              .speed = speeds,
                                              .target = arrays.input(1),
                                              .target_velocity = arrays.input(2),
                                              .time = arrays.out[0],
                                              .simd = run.simd});
    run.add(status, arrays.out[0]);
}

template <class T>
void check_spreads(CheckRun& run) {
    BatchArrays<T> arrays(run);
    const std::array<Vec2, 2> points{{{0.5, 0.5}, {-1, 0}}};
    // Each of the six patterns runs in 3D, and then in 2D.
    for (int i = 0; i < 12; ++i) {
        SpreadBatch<T> batch{.spread = {.pattern = static_cast<Pattern>(i / 2),
                                        .half_angle = 0.2 + 0.1 * i,
                                        .vertical_half_angle = 0.3,
                                        .points = points},
                             .seed = 42,
                             .first_shot = 7,
                             .pellets = 5,
                             .forward = arrays.input(0),
                             .direction = arrays.output(0),
                             .simd = run.simd};
        if (i % 2 == 1) batch.direction.z = {};
        run.add(spread_directions(batch));
        run.add(arrays.out);
    }
}

template <class T>
void check_batches(CheckRun& run) {
    BatchArrays<T> arrays(run);
    std::array<Status, BatchArrays<T>::length> statuses{};
    for (const Arc arc : {Arc::low, Arc::high}) {
        aim_batch<T>({.shooter = arrays.input(0),
                      .target = arrays.input(1),
                      .target_velocity = {.y = arrays.in[6]},
                      .speed = arrays.in[BatchArrays<T>::scalars],
                      .flight = {.gravity = {0, 0, -10}},
                      .arc = arc,
                      .status = statuses,
                      .time = arrays.out[BatchArrays<T>::scalars],
                      .point = arrays.output(0),
                      .direction = arrays.output(1),
                      .velocity = arrays.output(2),
                      .simd = run.simd});
        run.add(statuses, arrays.out);
    }
    const BatchArrays<double> times(run);
    segment_positions<T>({.end_time = times.in[BatchArrays<double>::scalars],
                          .start_position = arrays.input(0),
                          .start_velocity = arrays.input(1),
                          .end_position = arrays.input(2),
                          .end_velocity = arrays.input(0),
                          .time = times.in[0],
                          .position = arrays.output(0),
                          .simd = run.simd});
    run.add(arrays.out);
}

void check_trajectories(CheckRun& run) {
    for (const Orientation orientation : {Orientation::wrapped_angles, Orientation::quaternion}) {
        Trajectory path({.orientation = orientation, .allocator = run.allocator});
        for (int i = 0; i < 8; ++i) {
            const State state{.position = run.vector(9),
                              .velocity = run.vector(9),
                              .acceleration = run.vector(9),
                              .angles = run.vector(9),
                              .angular_velocity = run.vector(9),
                              .rotation = {run.number(-1, 1), 0.5, 0.25}};
            run.add(path.add(i, state));
        }
        for (int i = 0; i < 20; ++i) {
            const Sample s = *path.sample(run.number(-1, 8));
            run.add(s.position, s.velocity, s.acceleration, s.angles, s.angular_velocity, s.angular_acceleration,
                    s.rotation);
        }
        run.add(*path.distance(-1, 8), *path.time_at_distance(0, 30));
    }
}

void check_aims(CheckRun& run) {
    for (int i = 0; i < 72; ++i) {
        const Turret turret{.delay = 0.1, .barrel_length = 1, .barrel_right = 0.2, .direction = {1}, .turn_rate = 3};
        // One shot in five takes the high arc, one in eleven has the turret, and the last twelve go through the goals.
        const AimRequest request{.shooter = {run.vector(5), run.vector(3)},
                                 .target = {run.vector(40), run.vector(5)},
                                 .speed = run.number(15, 60),
                                 .flight = run.flight(i),
                                 .arc = static_cast<Arc>(i % 5 / 4),
                                 .max_time = 20,
                                 .goal = {static_cast<GoalKind>(i < 60 ? 0 : i % 6), 1.2},
                                 .turret = i % 11 == 0 ? &turret : nullptr};
        const Shot shot = aim(request);
        run.add(shot.status, shot.time, shot.direction, shot.velocity, shot.miss, shot.fire_time,
                *fly(request.flight, {{}, shot.velocity}, 2));
        if (i % 12 == 0)
            run.add(*hit_chance(request, shot, {Pattern::gaussian, 0.05}, 0.5),
                    max_range({30, request.flight})->distance);
    }
}

void check_tracking(CheckRun& run) {
    Result<Tracker> tracker = Tracker::create(
        {.max_entities = 2, .model = Model::learned, .estimate_clock = true, .allocator = run.allocator});
    run.failure = tracker.status;
    for (int i = 0; i < 160; ++i) {
        const double time = i / 20.0;
        const double arrival = time + run.number(0.05, 0.09);
        const auto [sin, cos] = sincos(time);
        tracker->receive(1,
                         {.time = time + 1000,
                          .position = Vec3{9 * cos, 9 * sin, abs(sin * cos)} + run.vector(0.01),
                          .rotation = Quat{0, 0, sin, cos}},
                         arrival);
        tracker->advance(time + 0.1);
        run.add(tracker->delayed(1)->position, tracker->present(1)->position, tracker->present(1)->rotation);
    }
    const Prediction likeliest = *tracker->likeliest(1, 8.5, 0.3);
    const Prediction expected = *tracker->expected(1);
    for (int i = 0; i < 24; ++i) run.add(likeliest.position(8 + i / 16.0), expected.error(8 + i / 16.0));
}

void check_codec(CheckRun& run) {
    const Weapon weapon{.pellets = 8};
    const Protocol protocol{.seed = 5, .weapons = {&weapon, 1}};
    std::array<std::uint8_t, max_snapshot_bytes> bytes{};
    for (std::uint32_t i = 0; i < 20; ++i) {
        const SnapshotMessage snapshot{.id = i,
                                       .snapshot = {.time = run.number(0, 1e6),
                                                    .position = run.vector(999),
                                                    .velocity = run.vector(99),
                                                    .acceleration = run.vector(99),
                                                    .rotation = Quat{run.number(-3, 3), 1, -1},
                                                    .angular_velocity = run.vector(9),
                                                    .epoch = i}};
        run.add(encode_snapshot(protocol, snapshot, bytes).size());
        run.add(bytes, decode_snapshot(protocol, bytes)->snapshot.position);
        const Muzzle muzzle{
            .position = run.vector(999), .velocity = run.vector(9), .facing = {run.vector(1), run.vector(1)}};
        const ShotMessage shot{.event = {.time = 1, .muzzle = muzzle, .half_angle = 0.1, .shot = i}};
        run.add(encode_shot(protocol, shot, bytes).size());
        run.add(bytes, pellet_of(weapon, decode_shot(protocol, bytes)->event, i % 8)->velocity);
    }
}

void check_all_leads(CheckRun& run) {
    check_leads<float>(run);
    check_leads<double>(run);
}

void check_all_batches(CheckRun& run) {
    check_batches<float>(run);
    check_batches<double>(run);
}

/// Finds the two floating-point modes that a host may have changed.
Status check_environment() {
    // These are volatile, so that the processor answers and not the compiler.
    const volatile double least_normal = DBL_MIN;
    const volatile double one = 1;
    const volatile double under_half_an_ulp = 0x1p-55;
    const volatile double denormal = least_normal / 4;
    DEADEYE_TRY(require(denormal * 4 == least_normal, Status::flushes_denormals));
    return require(one + under_half_an_ulp == 1 && one - under_half_an_ulp == 1, Status::wrong_rounding);
}

struct Module {
    const char* name;
    void (*run)(CheckRun&);
    std::uint64_t pinned;
};

// A change to any of these needs a new simulation_version, and to a spread or the codec a new format_version too.
// The exception is a change to the learner alone, in "track": only the receiver runs it, so no two machines must agree.
constexpr std::array<Module, 10> modules{{
    {"math", check_math, 0xa4a9aacbcc65d299},
    {"lead", check_all_leads, 0x0f2a4371ec6aa9dd},
    {"spread_float", check_spreads<float>, 0x9f139ba4dfc91135},
    {"spread_double", check_spreads<double>, 0x488dbb845eb7c727},
    {"trajectory", check_trajectories, 0x0cf67bcc1376f5cb},
    {"aim", check_aims, 0x342ab4d725b14f17},
    {"batches", check_all_batches, 0x63c6b12dd0adb8a8},
    {"track", check_tracking, 0xf48346282c461cb8},
    {"weapon_and_world", check_world, 0xda9ddd782a7ac73e},
    {"codec", check_codec, 0xba74138245792a1e},
}};

}  // namespace
}  // namespace detail

using namespace detail;

Selfcheck selfcheck(Simd simd, const Allocator& allocator) {
    DEADEYE_MASK_TRAPS(selfcheck(simd, allocator));
    DEADEYE_TRY(require(is_supported(simd), Status::unsupported_simd));
    Selfcheck report{check_environment()};
    for (std::size_t i = 0; i < modules.size(); ++i) {
        CheckRun run{{}, simd, allocator};
        modules[i].run(run);
        DEADEYE_TRY(run.failure);
        report.modules[i] = {modules[i].name, run.value(), modules[i].pinned};
        if (report && run.value() != modules[i].pinned) report.status = Status::results_differ;
    }
    return report;
}

}  // namespace deadeye
