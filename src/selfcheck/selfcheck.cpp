#include "deadeye/selfcheck.hpp"

#include "deadeye/deadeye.hpp"
#include "math/traps.hpp"
#include "selfcheck/bench.hpp"

namespace deadeye {
namespace detail {
namespace {

/// Inputs for the batch calls: an odd length, so that the tails run too.
template <class T>
struct Sheet {
    static constexpr std::size_t length = 37;
    std::array<std::array<T, length>, 10> in{}, out{};

    explicit Sheet(Bench& bench) {
        for (auto& column : in) {
            for (T& value : column) value = static_cast<T>(bench.number(&column == &in.back() ? 10 : -50, 50));
        }
    }
    [[nodiscard]] Columns<const T> input(std::size_t i) const { return {in[3 * i], in[3 * i + 1], in[3 * i + 2]}; }
    Columns<T> output(std::size_t i) { return {out[3 * i], out[3 * i + 1], out[3 * i + 2]}; }
};

void check_math(Bench& bench) {
    for (int i = 0; i < 200; ++i) {
        const Vec3 v = bench.vector(20);
        bench.add(sincos(v.x).sin, sincos(v.x).cos, exp(v.y), log(abs(v.z)), atan2(v.x, v.y), length(v * 1e-160),
                  v.x * v.y + v.z);
    }
}

template <class T>
void check_leads(Bench& bench) {
    Sheet<T> sheet(bench);
    for (std::size_t i = 0; i < 8; ++i)
        sheet.in[9][i] = length(BasicVec3<T>{sheet.in[6][i], sheet.in[7][i], sheet.in[8][i]});
    bench.add(
        intercept_times<T>({sheet.input(0), sheet.in[9], sheet.input(1), sheet.input(2), sheet.out[0], bench.simd}),
        sheet.out[0]);
}

template <class T>
void check_spreads(Bench& bench) {
    Sheet<T> sheet(bench);
    const std::array<Vec2, 2> points{{{0.5, 0.5}, {-1, 0}}};
    for (int i = 0; i < 12; ++i) {
        SpreadBatch<T> batch{{static_cast<Pattern>(i / 2), 0.2 + 0.1 * i, 0.3, points},
                             {},
                             42,
                             7,
                             5,
                             sheet.input(0),
                             {},
                             sheet.output(0),
                             bench.simd};
        if (i % 2 == 1) batch.direction.z = {};
        bench.add(spread_directions(batch));
        bench.add(sheet.out);
    }
}

template <class T>
void check_batches(Bench& bench) {
    Sheet<T> sheet(bench);
    std::array<Status, Sheet<T>::length> statuses{};
    for (const Arc arc : {Arc::low, Arc::high}) {
        aim_batch<T>({sheet.input(0),
                      {},
                      sheet.input(1),
                      {{}, sheet.in[6]},
                      {},
                      sheet.in[9],
                      {{0, 0, -10}},
                      1,
                      arc,
                      infinity,
                      statuses,
                      sheet.out[9],
                      sheet.output(0),
                      sheet.output(1),
                      sheet.output(2),
                      bench.simd});
        bench.add(statuses, sheet.out);
    }
    const Sheet<double> times(bench);
    segment_positions<T>({{},
                          times.in[9],
                          sheet.input(0),
                          sheet.input(1),
                          sheet.input(2),
                          sheet.input(0),
                          times.in[0],
                          sheet.output(0),
                          bench.simd});
    bench.add(sheet.out);
}

void check_trajectories(Bench& bench) {
    for (const Orientation orientation : {Orientation::wrapped_angles, Orientation::quaternion}) {
        Trajectory path({.orientation = orientation, .allocator = bench.allocator});
        for (int i = 0; i < 8; ++i)
            bench.add(path.add(i, {bench.vector(9),
                                   bench.vector(9),
                                   bench.vector(9),
                                   bench.vector(9),
                                   bench.vector(9),
                                   {},
                                   {bench.number(-1, 1), 0.5, 0.25}}));
        for (int i = 0; i < 20; ++i) {
            const Sample s = *path.sample(bench.number(-1, 8));
            bench.add(s.position, s.velocity, s.acceleration, s.angles, s.angular_velocity, s.angular_acceleration,
                      s.rotation);
        }
        bench.add(*path.distance(-1, 8), *path.time_at_distance(0, 30));
    }
}

void check_aims(Bench& bench) {
    for (int i = 0; i < 72; ++i) {
        const Turret turret{.delay = 0.1, .barrel_length = 1, .barrel_right = 0.2, .direction = {1}, .turn_rate = 3};
        const AimRequest request{{bench.vector(5), bench.vector(3)},
                                 {bench.vector(40), bench.vector(5)},
                                 bench.number(15, 60),
                                 bench.flight(i),
                                 1,
                                 static_cast<Arc>(i % 5 / 4),
                                 20,
                                 {static_cast<GoalKind>(i < 60 ? 0 : i % 6), 1.2},
                                 i % 11 == 0 ? &turret : nullptr};
        const Shot shot = aim(request);
        bench.add(shot.status, shot.time, shot.direction, shot.velocity, shot.miss, shot.fire_time,
                  *fly(request.flight, {{}, shot.velocity}, 2));
        if (i % 12 == 0)
            bench.add(*hit_chance(request, shot, {Pattern::gaussian, 0.05}, 0.5),
                      max_range({30, request.flight})->distance);
    }
}

void check_tracking(Bench& bench) {
    Result<Tracker> tracker = Tracker::create(
        {.max_entities = 2, .model = Model::learned, .estimate_clock = true, .allocator = bench.allocator});
    bench.failure = tracker.status;
    for (int i = 0; i < 160; ++i) {
        const double time = i / 20.0, arrival = time + bench.number(0.05, 0.09);
        const auto [sin, cos] = sincos(time);
        tracker->receive(1,
                         {.time = time + 1000,
                          .position = Vec3{9 * cos, 9 * sin, abs(sin * cos)} + bench.vector(0.01),
                          .rotation = Quat{0, 0, sin, cos}},
                         arrival);
        tracker->advance(time + 0.1);
        bench.add(tracker->delayed(1)->position, tracker->present(1)->position, tracker->present(1)->rotation);
    }
    const Prediction likeliest = *tracker->likeliest(1, 8.5, 0.3), expected = *tracker->expected(1);
    for (int i = 0; i < 24; ++i) bench.add(likeliest.position(8 + i / 16.0), expected.error(8 + i / 16.0));
}

void check_codec(Bench& bench) {
    const Weapon weapon{.pellets = 8};
    const Protocol protocol{.seed = 5, .weapons = {&weapon, 1}};
    std::array<std::uint8_t, max_snapshot_bytes> bytes{};
    for (std::uint32_t i = 0; i < 20; ++i) {
        bench.add(encode_snapshot(protocol,
                                  {i,
                                   {bench.number(0, 1e6), bench.vector(999), bench.vector(99), bench.vector(99),
                                    Quat{bench.number(-3, 3), 1, -1}, bench.vector(9), i}},
                                  bytes)
                      .size());
        bench.add(bytes, decode_snapshot(protocol, bytes)->snapshot.position);
        bench.add(encode_shot(protocol,
                              {0,
                               {.time = 1,
                                .muzzle = {bench.vector(999), bench.vector(9), {bench.vector(1), bench.vector(1)}},
                                .half_angle = 0.1,
                                .shot = i}},
                              bytes)
                      .size());
        bench.add(bytes, pellet_of(weapon, decode_shot(protocol, bytes)->event, i % 8)->velocity);
    }
}

Status check_environment() {
    // Volatile, so that the processor answers and not the compiler.
    const volatile double least_normal = DBL_MIN, one = 1, under_half_an_ulp = 0x1p-55;
    const volatile double denormal = least_normal / 4;
    DEADEYE_TRY(require(denormal * 4 == least_normal, Status::flushes_denormals));
    return require(one + under_half_an_ulp == 1 && one - under_half_an_ulp == 1, Status::wrong_rounding);
}

struct Module {
    const char* name;
    void (*run)(Bench&);
    std::uint64_t pinned;
};

// A change to any of these needs a new simulation_version, and to a spread or the codec a new format_version too.
// The exception is a change to the learner alone, in "track": only the receiver runs it, so no two machines must agree.
constexpr std::array<Module, 10> modules{{
    {"math", check_math, 0xa4a9aacbcc65d299},
    {"lead", [](Bench& bench) { check_leads<float>(bench), check_leads<double>(bench); }, 0x0f2a4371ec6aa9dd},
    {"spread_float", check_spreads<float>, 0x9f139ba4dfc91135},
    {"spread_double", check_spreads<double>, 0x488dbb845eb7c727},
    {"trajectory", check_trajectories, 0x0cf67bcc1376f5cb},
    {"aim", check_aims, 0x342ab4d725b14f17},
    {"batches", [](Bench& bench) { check_batches<float>(bench), check_batches<double>(bench); }, 0x63c6b12dd0adb8a8},
    {"track", check_tracking, 0xf48346282c461cb8},
    {"weapon_and_world", check_world, 0x2f8be574b081883a},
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
        Bench bench{{}, simd, allocator};
        modules[i].run(bench);
        DEADEYE_TRY(bench.failure);
        report.modules[i] = {modules[i].name, bench.value(), modules[i].pinned};
        if (report && bench.value() != modules[i].pinned) report.status = Status::results_differ;
    }
    return report;
}

}  // namespace deadeye
