#include "plain/plain_calls.hpp"

#include "generated/properties.hpp"
#include "net/network_node.hpp"
#include "net/sync_node.hpp"
#include "nodes/turret.hpp"

namespace deadeye::godot {
namespace {

struct Constants : Instance {
    static constexpr const char* class_name = "Deadeye";

    static std::string get_version() { return version(); }
    static std::string get_refusal_name(Refusal refusal) { return to_string(refusal); }
};

template <Vector V>
struct PlainCalls : Instance {
    static constexpr const char* class_name = by_dimension<V>("Deadeye2D", "Deadeye3D");
    using Aim = Ref<AimResult<V>>;
    using BodyRef = Ref<std::conditional_t<is_3d<V>, Builtin<"RigidBody3D">, Builtin<"RigidBody2D">>>;

    static void complain(const char* method, const std::string& problem) {
        warn({}, std::string(class_name) + "." + method + "() " + problem + ".");
    }
    static bool check(const char* method, Status status) {
        if (status != Status::ok) warn({}, refusal_of(std::string(class_name) + "." + method + "()", status));
        return status == Status::ok;
    }

    /// As the physics server steps it, with either of its back ends. Absent, with a warning, outside the tree.
    static std::optional<BasicFlight<V>> flight_of(const char* method, const Object& body) {
        if (!is_in_tree(body)) {
            complain(method, "needs a body that is in the scene tree" +
                                 (body ? ", which " + name_in_messages(body) + " is not" : ""));
            return std::nullopt;
        }
        if (body.get<bool>("custom_integrator"_name))
            warn_once(body, std::string(method) +
                                "() cannot know how a body with a custom_integrator flies, and takes it to have none.");
        const Atmosphere<V> atmosphere = atmosphere_at<V>(body);
        const bool adds_to_default = body.get<int>("linear_damp_mode"_name) == 0;  // DAMP_MODE_COMBINE
        const V push = body.get<V>("constant_force"_name) / body.get<double>("mass"_name);
        return BasicFlight<V>{
            .gravity = atmosphere.gravity * body.get<double>("gravity_scale"_name) + push,
            .damping = body.get<double>("linear_damp"_name) + (adds_to_default ? atmosphere.linear_damp : 0),
            .engine = Engine::godot,
            .tick_rate = ticks_per_second()};
    }

    static Aim solve(const char* method, BasicAimRequest<V> request, GoalKind goal, double value) {
        if (goal == GoalKind::fixed_speed)
            request.speed = value;
        else
            request.goal = {goal, value};
        const BasicShot<V> shot = deadeye::aim(request);
        warn_of_bad_input({}, (std::string(class_name) + "." + method + "()").c_str(), shot.status);
        return AimResult<V>::of(shot);
    }

    static Aim solve_for_body(const char* method, const Object& body, const BasicTarget<V>& target, Arc arc,
                              GoalKind goal, double value) {
        const std::optional<BasicFlight<V>> flight = flight_of(method, body);
        if (!flight) return AimResult<V>::of({.status = Status::null_pointer});
        return solve(method,
                     {.shooter = {global_frame<V>(body).origin}, .target = target, .flight = *flight, .arc = arc}, goal,
                     value);
    }

    /// The core answers bad input as it does a target that gets away.
    static void check_lead(const char* method, const V& from, double speed, const V& target, const V& target_velocity) {
        if (!(speed >= 0) || !std::isfinite(length(target - from) + length(target_velocity)))
            complain(method, "needs finite vectors, and a speed of 0 or more");
    }
    static double lead_time(const V& from, double speed, const V& target, const V& target_velocity) {
        check_lead("lead_time", from, speed, target, target_velocity);
        return intercept_time(from, speed, target, target_velocity);
    }
    static Variant lead(const V& from, double speed, const V& target, const V& target_velocity) {
        check_lead("lead", from, speed, target, target_velocity);
        const std::optional<V> point = intercept_point(from, speed, target, target_velocity);
        return point ? Variant(*point) : Variant();
    }
    static Aim aim(const V& from, double speed, const V& target, const V& target_velocity, const V& gravity,
                   bool high_arc) {
        return solve("aim",
                     {.shooter = {from},
                      .target = {target, target_velocity},
                      .flight = {gravity},
                      .arc = high_arc ? Arc::high : Arc::low},
                     GoalKind::fixed_speed, speed);
    }
    static Aim lob(const V& from, GoalKind goal, double value, const V& target, const V& target_velocity,
                   const V& gravity) {
        return solve("lob", {.shooter = {from}, .target = {target, target_velocity}, .flight = {gravity}}, goal, value);
    }
    static Aim aim_body(const BodyRef& body, double speed, const V& target, const V& target_velocity, bool high_arc) {
        return solve_for_body("aim_body", body, {target, target_velocity}, high_arc ? Arc::high : Arc::low,
                              GoalKind::fixed_speed, speed);
    }
    static Aim lob_body(const BodyRef& body, GoalKind goal, double value, const V& target, const V& target_velocity) {
        return solve_for_body("lob_body", body, {target, target_velocity}, Arc::low, goal, value);
    }

    static std::vector<V> sample(const char* method, const BasicFlight<V>& flight, const BasicBody<V>& launch,
                                 double duration, std::int64_t count) {
        constexpr std::int64_t most_points = 1'000'000;
        if (count < 2 || count > most_points) {
            complain(method, "takes from 2 to 1,000,000 points, not " + std::to_string(count));
            return {};
        }
        std::vector<V> points(static_cast<std::size_t>(count));
        return check(method, sample_flight<V>(flight, launch, duration, points)) ? points : std::vector<V>();
    }
    static std::vector<V> flight_path(const V& from, const V& velocity, const V& gravity, double duration,
                                      std::int64_t count) {
        return sample("flight_path", {gravity}, {from, velocity}, duration, count);
    }
    static std::vector<V> body_path(const BodyRef& body, const V& velocity, double duration, std::int64_t count) {
        const std::optional<BasicFlight<V>> flight = flight_of("body_path", body);
        return flight ? sample("body_path", *flight, {global_frame<V>(body).origin, velocity}, duration, count)
                      : std::vector<V>();
    }

    static std::vector<V> spread(const Ref<SpreadResource>& cone, const Frame<V>& muzzle, std::int64_t pellets,
                                 std::uint32_t shot, std::uint64_t seed) {
        if (!cone || pellets < 1 || pellets > 0xFFFF) {
            complain("spread", cone ? "takes from 1 to 65,535 pellets, not " + std::to_string(pellets)
                                    : "needs a DeadeyeSpread, but was given null");
            return {};
        }
        std::vector<V> directions;
        const auto count = static_cast<std::uint32_t>(pellets);
        for (std::uint32_t i = 0; i < count; ++i) {
            const Result<V> direction = spread_direction<V>(cone->spread(), facing_of(muzzle), {seed, shot, i, count});
            if (!check("spread", direction.status)) return {};
            directions.push_back(*direction);
        }
        return directions;
    }

    static V get_gravity(const NodeRef& node) { return atmosphere_at<V>(node).gravity; }
};

}  // namespace

void describe_constants() {
    Class<Constants>("Object", "The constants that the 2D and 3D classes share.",
                     "Start with a [DeadeyeWorld2D] or a [DeadeyeWorld3D]. For the mathematics alone, see [Deadeye2D] "
                     "and [Deadeye3D].")
        .abstract()
        .enumeration<EventKind>()
        .enumeration<JoinFailure>()
        .enumeration<Lead>()
        .enumeration<GoalKind>()
        .enumeration<Movement>()
        .enumeration<Model>()
        .enumeration<Refusal>()
        .enumeration<AimStatus>()
        .method("get_version", &Constants::get_version, {}, "The add-on's version.")
        .method("get_refusal_name", &Constants::get_refusal_name, {"refusal"},
                "Such as [code]fire_rate[/code], for a log.")
        .add_to_engine();
}

template <Vector V>
void describe_plain_calls() {
    using Calls = PlainCalls<V>;
    const Parameter target_velocity{"target_velocity", V{}};
    const Parameter high_arc{"high_arc", false};
    const Parameter points{"points", 32};
    Class<Calls>("Object", "The lead, arcs, spread and rigid-body throws, with no nodes.",
                 "These know nothing of walls. For a shot that clears the level, see [method DeadeyeGun{D}.aim_at].")
        .abstract()
        .method(
            "lead", &Calls::lead, {"from", "speed", "target", "target_velocity"},
            "The point where a straight shot first meets a target that keeps its velocity, or null if it never does.")
        .method("lead_time", &Calls::lead_time, {"from", "speed", "target", "target_velocity"},
                "Seconds until that meeting, or [constant @GDScript.NAN].")
        .method(
            "aim", &Calls::aim, {"from", "speed", "target", target_velocity, {"gravity", V{}}, high_arc},
            "The shot of a given speed that meets a target on an exact parabola, as the world's own projectiles fly.")
        .method("lob", &Calls::lob, {"from", "goal", "value", "target", "target_velocity", "gravity"},
                "As [method aim], but the speed is chosen to meet a [param goal], such as a flight time of [param "
                "value] seconds.")
        .method(
            "aim_body", &Calls::aim_body, {"body", "speed", "target", target_velocity, high_arc},
            "The [member RigidBody{D}.linear_velocity] that makes a body's origin meet a target, as the physics engine "
            "steps it. Its place, gravity scale, damping and constant force are read from it. Give it the velocity "
            "in the same physics frame. Areas that change gravity or damping are not allowed for.")
        .method(
            "lob_body", &Calls::lob_body, {"body", "goal", "value", "target", target_velocity},
            "As [method aim_body], but the speed is chosen to meet a [param goal], such as an apex [param value] high.")
        .method("flight_path", &Calls::flight_path, {"from", "velocity", "gravity", "duration", points},
                "Points at even times along a parabola, from the launch to [param duration] seconds later.")
        .method("body_path", &Calls::body_path, {"body", "velocity", "duration", points},
                "The same for a rigid body that is given a velocity, as in [method aim_body].")
        .method(
            "spread", &Calls::spread, {"spread", "muzzle", {"pellets", 1}, {"shot", 0}, {"seed", 0}},
            "The unit direction of each pellet of one shot, from a muzzle that faces as a [DeadeyeGun{D}] does. The "
            "same [param shot] and [param seed] give the same pellets on every machine.")
        .method("get_gravity", &Calls::get_gravity, {{"node", Variant()}},
                "The gravity of the physics space that a node is in, or without one the project's.")
        .add_to_engine();
}

template void describe_plain_calls<Vec2>();
template void describe_plain_calls<Vec3>();

}  // namespace deadeye::godot
