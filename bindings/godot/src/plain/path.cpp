#include <deadeye/trajectory.hpp>

#include "engine/class.hpp"
#include "plain/plain_calls.hpp"

namespace deadeye::godot {
namespace {

template <Vector V>
class TimedPath : public Instance {
public:
    static constexpr const char* class_name = by_dimension<V>("DeadeyePath2D", "DeadeyePath3D");

    void add_point(double time, const V& position, const V& velocity) {
        succeeded(*this, "add_point", path_.add(time, {.position = position, .velocity = velocity}));
    }
    void drop_before(double time) {
        succeeded(*this, "drop_before", path_.empty() ? Status::ok : path_.drop_before(time));
    }
    void clear() { path_.clear(); }
    [[nodiscard]] std::size_t get_point_count() const { return path_.size(); }

    V get_position(double time) { return checked("get_position", path_.position(time, &cursor_)); }
    V get_velocity(double time) { return checked("get_velocity", path_.velocity(time, &cursor_)); }
    double get_distance(double from, double to) { return checked("get_distance", path_.distance(from, to)); }
    double get_time_at_distance(double from, double distance) {
        const Result<double> time = path_.time_at_distance(from, distance);
        return time.status == Status::unreachable ? detail::infinity : checked("get_time_at_distance", time);
    }

private:
    template <class T>
    T checked(const char* method, const Result<T>& result) const {
        succeeded(*this, method, result.status);
        return *result;
    }

    BasicTrajectory<V> path_;
    Cursor cursor_;
};

}  // namespace

template <Vector V>
void describe_path() {
    using Self = TimedPath<V>;
    Class<Self>("RefCounted", "A smooth path through timed points, such as a replay or a patrol.",
                "Between two points it is the cubic that meets both their velocities. Before the first and after the "
                "last it goes straight on.")
        .method("add_point", &Self::add_point, {"time", "position", "velocity"},
                "Appends a point that is later than the last.")
        .method("drop_before", &Self::drop_before, {"time"},
                "Drops the points that no question about a later time needs.")
        .method("clear", &Self::clear, {}, "Drops all points.")
        .method("get_point_count", &Self::get_point_count, {}, "How many points it holds.")
        .method("get_position", &Self::get_position, {"time"}, "Where it is at a time.")
        .method("get_velocity", &Self::get_velocity, {"time"}, "Its velocity at a time.")
        .method("get_distance", &Self::get_distance, {"from", "to"}, "How far it travels between two times.")
        .method("get_time_at_distance", &Self::get_time_at_distance, {"from", "distance"},
                "When it has gone so far since the time [param from]. It is infinite if it stops short.")
        .add_to_engine();
}

template void describe_path<Vec2>();
template void describe_path<Vec3>();

}  // namespace deadeye::godot
