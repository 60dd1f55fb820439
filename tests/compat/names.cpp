// Every public name of version 1.0 that tour.cpp does not use. It must keep compiling as it is, and exit with 0.
// Designated initialisers fail to compile if a field is renamed or moved.

#include <deadeye/deadeye.hpp>

using namespace deadeye;

namespace {

template <class Enum>
constexpr bool count_up(std::initializer_list<Enum> values) {
    int expected = 0;
    for (const Enum value : values) {
        if (static_cast<int>(value) != expected++) return false;
    }
    return true;
}

template <class... Values>
void use(const Values&... /*values*/) {}

template <class... Types>
constexpr bool exist = true;

// clang-format off
static_assert(count_up({Arc::low, Arc::high}));
static_assert(count_up({GoalKind::fixed_speed, GoalKind::flight_time, GoalKind::apex_height, GoalKind::launch_angle,
    GoalKind::horizontal_speed, GoalKind::least_speed}));
static_assert(count_up({MessageKind::handshake, MessageKind::snapshot, MessageKind::shot}));
static_assert(count_up({Shape::sphere, Shape::capsule, Shape::box, Shape::plane}));
static_assert(count_up({Engine::exact, Engine::godot, Engine::physx, Engine::unity, Engine::jolt, Engine::box2d2,
    Engine::box2d3, Engine::bullet, Engine::torque}));
static_assert(count_up({Simd::automatic, Simd::scalar, Simd::sse2, Simd::avx2, Simd::neon, Simd::wasm}));
static_assert(count_up({Model::hold, Model::linear, Model::quadratic, Model::learned}));
static_assert(count_up({Pattern::uniform, Pattern::centered, Pattern::gaussian, Pattern::ring, Pattern::fan,
    Pattern::fixed}));
static_assert(count_up({Status::ok, Status::unreachable, Status::blocked, Status::outside_pitch_limits,
    Status::speed_capped, Status::empty, Status::time_not_later, Status::too_long, Status::out_of_memory,
    Status::unsupported_simd, Status::bad_length, Status::bad_position, Status::bad_velocity,
    Status::bad_acceleration, Status::bad_orientation, Status::bad_direction, Status::bad_speed, Status::bad_time,
    Status::bad_angle, Status::bad_radius, Status::bad_inherit, Status::bad_gravity, Status::bad_wind,
    Status::bad_drag, Status::bad_damping, Status::bad_engine, Status::bad_tick_rate, Status::bad_substeps,
    Status::bad_max_speed, Status::bad_tolerance, Status::bad_goal, Status::bad_turret, Status::bad_pattern,
    Status::bad_pellet, Status::bad_option, Status::bad_capacity, Status::not_created, Status::full,
    Status::unknown_id, Status::bad_fire_mode, Status::bad_ammunition, Status::bad_shape, Status::bad_bounce,
    Status::bad_projectile_type, Status::stale_handle, Status::too_many_projectiles, Status::too_many_colliders,
    Status::truncated, Status::malformed, Status::wrong_version, Status::out_of_bounds, Status::null_pointer,
    Status::flushes_denormals, Status::wrong_rounding, Status::results_differ}));
static_assert(count_up({Blend::fade, Blend::projective, Blend::hermite, Blend::snap}));
static_assert(count_up({Phase::before, Phase::inside, Phase::after}));
static_assert(count_up({Orientation::wrapped_angles, Orientation::plain_angles, Orientation::quaternion}));
static_assert(count_up({FireMode::automatic, FireMode::semi_automatic, FireMode::burst}));
static_assert(count_up({WeaponInputKind::press, WeaponInputKind::release, WeaponInputKind::reload}));
static_assert(count_up({WeaponEventKind::shot, WeaponEventKind::dry_fire, WeaponEventKind::reload_started,
    WeaponEventKind::reloaded}));
static_assert(count_up({EventKind::hit, EventKind::wall, EventKind::bounce, EventKind::rest, EventKind::expire}));
static_assert(exist<Target, Target2, Route, Route2, Turret, Turret2, Shot, Shot2, AimRequest, AimRequest2,
    RangeRequest, RangeRequest2, Range, Range2, SnapshotMessage, SnapshotMessage2, ShotMessage, ShotMessage2,
    Collider, Collider2, Flight, Flight2, History, History2, Motion, Motion2, Apex, Apex2, ProjectileHandle,
    ColliderHandle, Projectile, Projectile2, SendFilter, SendFilter2, EntityId, Snapshot, Snapshot2, View, View2,
    Facing, Facing2, Prediction, Prediction2, Tracker, Tracker2, State, State2, Sample, Sample2, Trajectory,
    Trajectory2, Segment, Segment2, Vec2, Vec3, Vec2f, Vec3f, Body, Body2, Muzzle, Muzzle2, WeaponTick, WeaponTick2,
    WeaponEvent, WeaponEvent2, ProjectileType, ProjectileType2, Event, Event2, Neighbor, Neighbor2, Level,
    ParallelFor, WorldOptions, WorldOptions2, World, World2, RotationOf<Vec2>, SpinOf<Vec3>, ScalarOf<Vec3f>,
    Trajectory::Angles>);

template <Vector V>
void name_fields() {
    use(BasicTarget<V>{.position{}, .velocity{}, .acceleration{}, .path{}});
    use(BasicRoute<V>{.points{}, .speed{}, .travelled{}});
    use(Goal{.kind{}, .value{}});
    use(BasicTurret<V>{.delay{}, .barrel_length{}, .barrel_right{}, .barrel_up{}, .up{}, .min_pitch{}, .max_pitch{},
        .direction{}, .turn_rate{}, .turn_tolerance{}});
    use(BasicShot<V>{.status{}, .time{}, .point{}, .direction{}, .velocity{}, .muzzle{}, .speed{}, .fire_time{},
        .miss{}});
    use(BasicAimRequest<V>{.shooter{}, .target{}, .speed{}, .flight{}, .inherit{}, .arc{}, .max_time{}, .goal{},
        .turret{}, .line_of_fire{}, .tolerance{}});
    use(AimBatch<double>{.shooter{}, .shooter_velocity{}, .target{}, .target_velocity{}, .target_acceleration{},
        .speed{}, .flight{}, .inherit{}, .arc{}, .max_time{}, .status{}, .time{}, .point{}, .direction{}, .velocity{},
        .simd{}});
    use(BasicRangeRequest<V>{.speed{}, .flight{}, .heading{}, .height{}});
    use(BasicRange<V>{.distance{}, .time{}, .direction{}});
    use(Allocator{.allocate{}, .release{}, .user{}});
    use(Protocol{.min{}, .max{}, .max_speed{}, .max_acceleration{}, .start_time{}, .seed{}, .weapons{}});
    use(BasicSnapshotMessage<V>{.id{}, .snapshot{}});
    use(BasicShotMessage<V>{.weapon{}, .event{}, .view_delay{}});
    use(MessageHeader{.kind{}, .size{}});
    use(BasicCollider<V>{.shape{}, .position{}, .velocity{}, .radius{}, .extent{}, .rotation{}, .id{}, .layers{},
        .wall{}});
    use(BasicFlight<V>{.gravity{}, .damping{}, .drag{}, .wind{}, .engine{}, .tick_rate{}, .substeps{}, .max_speed{}});
    use(HistoryOptions{.max_entities{}, .history{}, .max_rewind{}, .allocator{}});
    use(BasicMotion<V>{.position{}, .velocity{}, .acceleration{}});
    use(BasicApex<V>{.time{}, .height{}, .position{}});
    use(InterceptBatch<double>{.shooter{}, .speed{}, .target{}, .target_velocity{}, .time{}, .simd{}});
    use(Handle<double>{.index{}, .generation{}});
    use(Label{.user{}, .owner{}, .shot{}, .pellet{}, .type{}, .slot{}});
    use(BasicProjectile<V>{.position{}, .velocity{}, .time{}, .label{}, .eye{}, .homing_target{}});
    use(ModuleCheck{.name{}, .hash{}, .pinned{}});
    use(Selfcheck{.status{}, .modules{}});
    use(BasicSendFilter<V>{.position_threshold{}, .angle_threshold{}, .heartbeat{}, .model{}, .last_sent{}});
    use(BasicSnapshot<V>{.time{}, .position{}, .velocity{}, .acceleration{}, .rotation{}, .angular_velocity{},
        .epoch{}});
    use(BasicView<V>{.time{}, .position{}, .velocity{}, .rotation{}, .epoch{}, .stale{}});
    use(Spread{.pattern{}, .half_angle{}, .vertical_half_angle{}, .points{}});
    use(BasicFacing<V>{.forward{}, .up{}, .right{}});
    use(Pellet{.seed{}, .shot{}, .index{}, .count{}});
    use(SpreadBatch<double>{.spread{}, .facing{}, .seed{}, .first_shot{}, .pellets{}, .forward{}, .half_angle{},
        .direction{}, .simd{}});
    use(Result<double>{.status{}, .value{}});
    use(Written<double>{.status{}, .items{}, .needed{}});
    use(TrackerOptions{.max_entities{}, .history{}, .model{}, .blend{}, .blend_time{}, .max_extrapolation{},
        .estimate_clock{}, .least_latency{}, .up{}, .allocator{}});
    use(ClockEstimate{.offset{}, .drift{}, .delay{}, .shown_time{}});
    use(BasicState<Vec3>{.position{}, .velocity{}, .acceleration{}, .angles{}, .angular_velocity{},
        .angular_acceleration{}, .rotation{}});
    use(BasicState<Vec2>{.position{}, .velocity{}, .acceleration{}, .angles{}, .angular_velocity{},
        .angular_acceleration{}});
    use(TrajectoryOptions{.orientation{}, .limit_overshoot{}, .max_extrapolation{}, .estimate_velocity{},
        .estimate_angular_velocity{}, .allocator{}});
    use(Cursor{.segment{}});
    use(BasicSegment<V>{.start_time{}, .end_time{}, .start{}, .end{}});
    use(SegmentBatch<double>{.start_time{}, .end_time{}, .start_position{}, .start_velocity{}, .end_position{},
        .end_velocity{}, .time{}, .position{}, .simd{}});
    use(BasicVec2<double>{.x{}, .y{}});
    use(BasicVec3<double>{.x{}, .y{}, .z{}});
    use(Quat{.x{}, .y{}, .z{}, .w{}});
    use(Columns<double>{.x{}, .y{}, .z{}});
    use(BasicBody<V>{.position{}, .velocity{}});
    use(Weapon{.mode{}, .interval{}, .burst_count{}, .burst_pause{}, .max_catch_up{}, .speed{}, .inherit{},
        .pellets{}, .projectile_type{}, .magazine{}, .reserve{}, .ammo_per_shot{}, .reload_time{}, .auto_reload{},
        .spread{}, .seed{}, .bloom_per_shot{}, .max_bloom{}, .bloom_recovery{}, .recovery_delay{},
        .spread_per_speed{}, .accurate_first_shot{}, .recoil{}, .string_gap{}, .turn{}, .turn_per_shot{}});
    use(WeaponState{.loaded{}, .reserve{}, .next_shot{}, .string_length{}, .burst_left{}, .beats{}, .beat_start{},
        .last_shot_time{}, .reloaded_at{}, .bloom{}, .held{}, .press_pending{}, .reloading{}});
    use(WeaponInput{.time{}, .kind{}});
    use(BasicMuzzle<V>{.position{}, .velocity{}, .facing{}});
    use(BasicWeaponTick<V>{.start{}, .end{}, .muzzle{}, .muzzle_at_end{}, .inputs{}, .stance{}, .owner{}, .slot{},
        .user{}});
    use(BasicWeaponEvent<V>{.kind{}, .time{}, .muzzle{}, .half_angle{}, .shot{}, .owner{}, .slot{}, .user{},
        .seed{}});
    use(BasicProjectileType<V>{.flight{}, .radius{}, .lifetime{}, .arming_delay{}, .mask{}, .pierce{}, .bounces{},
        .restitution{}, .friction{}, .turn_rate{}, .hits_owner{}, .hits_from_inside{}, .tolerance{}});
    use(BasicEvent<V>{.kind{}, .is_final{}, .time{}, .point{}, .normal{}, .velocity{}, .projectile{}, .label{},
        .collider{}, .id{}, .sequence{}});
    use(BasicNeighbor<V>{.collider{}, .id{}, .distance{}, .point{}});
    use(LevelRay{.from{}, .to{}, .radius{}, .mask{}, .fraction{}, .normal{}, .id{}});
    use(BasicWorldOptions<V>{.types{}, .max_projectiles{}, .max_colliders{}, .history{}, .max_rewind{}, .start_time{},
        .level{}, .allocator{}});
    use(ProjectileArrays{.position{}, .velocity{}, .label{}, .handle{}});
}
// clang-format on

/// The calls of the tour, and the rest, in 2D or 3D.
template <Vector V>
bool call_everything() {
    const V place{30, 4}, pace{-2, 1};
    const BasicAimRequest<V> request{.target = {place, pace}, .speed = 50, .flight = {{0, -10}}};
    std::array<V, 2> line;
    std::array<BasicShot<V>, 2> shots;
    V sum = place + pace * 2 - 2 * pace / 2;
    sum += -pace, sum -= place;
    return sum == V{} && dot(place, pace) == -56 && length(normalized(place)) > 0 &&
           turn_towards(place, pace, 1) != V{} && intercept_time(V{}, 50, place, pace) > 0 &&
           intercept_point(V{}, 50, place, pace) && aim(request) && aim_all(request, shots) &&
           hit_chance(request, shots[0], {}, 1) && max_range<V>({50, request.flight}) && position_after<V>({}, 1) &&
           apex<V>({{}, {}, pace}) && time_to_plane<V>({place, pace}, {}, {1}) && fly(request.flight, {}, 1) &&
           sample_flight(request.flight, {}, 1, line) == Status::ok && spread_direction<V>({}, {place}, {}) &&
           unit_axes<V>({place}) && launch<V>({}, place, 1) && segment_position<V>({}, 0.5) &&
           BasicRoute<V>{line}(0) == V{};
}

template <Vector V>
bool use_objects() {
    BasicTrajectory<V> path, copy;
    Cursor cursor;
    const bool follows = path.reserve(2) == Status::ok && path.add(0, {}) == Status::ok &&
                         copy.copy_from(path) == Status::ok && !copy.empty() && copy.times()[0] == 0 &&
                         copy.velocity(0, &cursor) && copy.acceleration(0) && copy.angles(0) && !copy.rotation(0) &&
                         copy.sample(1)->phase == Phase::after;

    BasicTracker<V> tracker = *BasicTracker<V>::create();
    tracker.receive(1, {.time = 2}, 2);
    const BasicPrediction<V> prediction = *tracker.expected(1);
    const bool tracks = prediction.start_time() == 2 && prediction.start().position == V{} && tracker.size() == 1 &&
                        BasicHistory<V>::create() && *BasicSendFilter<V>{}.offer({});

    const Weapon weapon = ring_emitter(4, 1, 1);
    const Protocol protocol{.weapons = {&weapon, 1}};
    std::array<std::uint8_t, max_snapshot_bytes> bytes{};
    const bool sends = encode_snapshot<V>(protocol, {}, bytes) && decode_snapshot<V>(protocol, bytes) &&
                       encode_shot<V>(protocol, {}, bytes).size() == shot_bytes && decode_shot<V>(protocol, bytes);

    BasicWorld<V> world = *BasicWorld<V>::create();
    const ParallelFor jobs = [](std::size_t count, const Callback<void(std::size_t)>& job) {
        for (std::size_t i = 0; i < count; ++i) job(i);
    };
    const bool builds = world.add(box_wall<V>({8, 8}, {9, 9})) && world.add(plane_wall<V>({-9}, {1})) &&
                        world.spawn_all(4, [&](std::uint32_t i) { return pellet_of<V>(weapon, {}, i); }) == Status::ok;
    const Written<BasicEvent<V>> events = world.advance(1, {}, jobs);
    return follows && tracks && sends && builds && events && events.empty() && events.begin() == events.end() &&
           !events.data();
}

}  // namespace

int main() {
    name_fields<Vec2>(), name_fields<Vec3>();
    use(to_string(Phase::inside), to_string(EventKind::hit), to_string(best_simd()), describe(Status::ok), version(),
        default_horizon, longest_horizon, instant, unlimited, no_entity, format_version);
    const bool calls =
        call_everything<Vec2>() && call_everything<Vec3>() && call_everything<Vec2f>() && call_everything<Vec3f>();
    return calls && use_objects<Vec2>() && use_objects<Vec3>() && is_supported(Simd::scalar) &&
                   *engine_named(to_string(Engine::jolt)) == Engine::jolt &&
                   vec_cast<Vec2f>(cross(Vec3{0, 1, 0}, Vec3{0, 0, 1})) == Vec2f{1, 0}
               ? 0
               : 1;
}
