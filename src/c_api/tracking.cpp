#include "c_api/mirror.hpp"

struct deadeye_trajectory {
    deadeye::detail::Block memory;
    deadeye::Trajectory value;
};

struct deadeye_tracker {
    deadeye::detail::Block memory;
    deadeye::Tracker value;
};

struct deadeye_history {
    deadeye::detail::Block memory;
    deadeye::History value;
};

namespace deadeye::c {
namespace {

deadeye_status give_estimate(deadeye_estimate* out, const Result<Prediction>& prediction, double at) {
    if (!prediction) return code(prediction.status);
    if (!detail::is_finite(at)) return DEADEYE_STATUS_BAD_TIME;
    *out = {vec_cast<deadeye_vec3>(prediction->position(at)), prediction->error(at)};
    return DEADEYE_STATUS_OK;
}

}  // namespace

extern "C" {

DEADEYE_API deadeye_status deadeye_trajectory_create(const deadeye_trajectory_options* options,
                                                     deadeye_trajectory** out_self) {
    DEADEYE_NEED(options, out_self);
    return wrap(out_self, in(&options->allocator), Result<Trajectory>{Status::ok, Trajectory(in(options))});
}

DEADEYE_API void deadeye_trajectory_destroy(deadeye_trajectory* self) { destroy(self); }

DEADEYE_API deadeye_status deadeye_trajectory_set_start(deadeye_trajectory* self, double time,
                                                        const deadeye_state* state) {
    DEADEYE_NEED(self, state);
    return code(self->value.set_start(time, in(state)));
}

DEADEYE_API deadeye_status deadeye_trajectory_set_end(deadeye_trajectory* self, double time,
                                                      const deadeye_state* state) {
    DEADEYE_NEED(self, state);
    return code(self->value.set_end(time, in(state)));
}

DEADEYE_API deadeye_status deadeye_trajectory_update(deadeye_trajectory* self, double time,
                                                     const deadeye_state* state) {
    DEADEYE_NEED(self, state);
    return code(self->value.update(time, in(state)));
}

DEADEYE_API deadeye_status deadeye_trajectory_add(deadeye_trajectory* self, double time, const deadeye_state* state) {
    DEADEYE_NEED(self, state);
    return code(self->value.add(time, in(state)));
}

DEADEYE_API deadeye_status deadeye_trajectory_drop_before(deadeye_trajectory* self, double time) {
    DEADEYE_NEED(self);
    return code(self->value.drop_before(time));
}

DEADEYE_API deadeye_status deadeye_trajectory_clear(deadeye_trajectory* self) {
    DEADEYE_NEED(self);
    self->value.clear();
    return DEADEYE_STATUS_OK;
}

DEADEYE_API deadeye_status deadeye_trajectory_size(const deadeye_trajectory* self, uint32_t* out_size) {
    DEADEYE_NEED(self, out_size);
    return give(out_size, Result<std::size_t>{Status::ok, self->value.size()});
}

DEADEYE_API deadeye_status deadeye_trajectory_sample(const deadeye_trajectory* self, double time,
                                                     deadeye_sample* out_sample) {
    DEADEYE_NEED(self, out_sample);
    return give(out_sample, self->value.sample(time));
}

DEADEYE_API deadeye_status deadeye_trajectory_position(const deadeye_trajectory* self, double time,
                                                       deadeye_vec3* out_position) {
    DEADEYE_NEED(self, out_position);
    return give(out_position, self->value.position(time));
}

DEADEYE_API deadeye_status deadeye_trajectory_chord_distance(const deadeye_trajectory* self, double from, double to,
                                                             uint32_t chords, double* out_distance) {
    DEADEYE_NEED(self, out_distance);
    return give(out_distance, self->value.chord_distance(from, to, chords));
}

DEADEYE_API deadeye_status deadeye_trajectory_distance(const deadeye_trajectory* self, double from, double to,
                                                       double tolerance, double* out_distance) {
    DEADEYE_NEED(self, out_distance);
    return give(out_distance, self->value.distance(from, to, tolerance));
}

DEADEYE_API deadeye_status deadeye_trajectory_time_at_distance(const deadeye_trajectory* self, double from,
                                                               double distance, double tolerance, double* out_time) {
    DEADEYE_NEED(self, out_time);
    return give(out_time, self->value.time_at_distance(from, distance, tolerance));
}

DEADEYE_API deadeye_status deadeye_trajectory_aim(const deadeye_trajectory* self, double now,
                                                  const deadeye_aim_request* request, deadeye_shot* out_shot) {
    DEADEYE_NEED(self, request, out_shot);
    return aim_at(request, self->value.path_from(now), out_shot);
}

DEADEYE_API deadeye_status deadeye_tracker_create(const deadeye_tracker_options* options, deadeye_tracker** out_self) {
    DEADEYE_NEED(options, out_self);
    return wrap(out_self, in(&options->allocator), Tracker::create(in(options)));
}

DEADEYE_API void deadeye_tracker_destroy(deadeye_tracker* self) { destroy(self); }

DEADEYE_API deadeye_status deadeye_tracker_receive(deadeye_tracker* self, uint32_t id, const deadeye_snapshot* snapshot,
                                                   double arrival) {
    DEADEYE_NEED(self, snapshot);
    return code(self->value.receive(id, in(snapshot), arrival));
}

DEADEYE_API deadeye_status deadeye_tracker_remove(deadeye_tracker* self, uint32_t id) {
    DEADEYE_NEED(self);
    return code(self->value.remove(id));
}

DEADEYE_API deadeye_status deadeye_tracker_advance(deadeye_tracker* self, double now) {
    DEADEYE_NEED(self);
    return code(self->value.advance(now));
}

DEADEYE_API deadeye_status deadeye_tracker_delayed(const deadeye_tracker* self, uint32_t id, deadeye_view* out_view) {
    DEADEYE_NEED(self, out_view);
    return give(out_view, self->value.delayed(id));
}

DEADEYE_API deadeye_status deadeye_tracker_present(const deadeye_tracker* self, uint32_t id, deadeye_view* out_view) {
    DEADEYE_NEED(self, out_view);
    return give(out_view, self->value.present(id));
}

DEADEYE_API deadeye_status deadeye_tracker_expected(const deadeye_tracker* self, uint32_t id, double at,
                                                    deadeye_estimate* out_estimate) {
    DEADEYE_NEED(self, out_estimate);
    return give_estimate(out_estimate, self->value.expected(id), at);
}

DEADEYE_API deadeye_status deadeye_tracker_likeliest(const deadeye_tracker* self, uint32_t id, double at, double radius,
                                                     deadeye_estimate* out_estimate) {
    DEADEYE_NEED(self, out_estimate);
    return give_estimate(out_estimate, self->value.likeliest(id, at, radius), at);
}

DEADEYE_API deadeye_status deadeye_tracker_aim(const deadeye_tracker* self, uint32_t id, double now, double radius,
                                               const deadeye_aim_request* request, deadeye_shot* out_shot) {
    DEADEYE_NEED(self, request, out_shot);
    Result<Prediction> prediction = self->value.expected(id);
    if (prediction && radius != 0) {
        aim_at(request, prediction->path_from(now), out_shot);
        prediction = self->value.likeliest(id, now + out_shot->fire_time + out_shot->time, radius);
    }
    if (!prediction) put(out_shot, Shot{prediction.status});
    return prediction ? aim_at(request, prediction->path_from(now), out_shot) : code(prediction.status);
}

DEADEYE_API deadeye_status deadeye_tracker_clock(const deadeye_tracker* self, deadeye_clock_estimate* out_clock) {
    DEADEYE_NEED(self, out_clock);
    put(out_clock, self->value.clock());
    return DEADEYE_STATUS_OK;
}

DEADEYE_API deadeye_status deadeye_history_create(const deadeye_history_options* options, deadeye_history** out_self) {
    DEADEYE_NEED(options, out_self);
    return wrap(out_self, in(&options->allocator), History::create(in(options)));
}

DEADEYE_API void deadeye_history_destroy(deadeye_history* self) { destroy(self); }

DEADEYE_API deadeye_status deadeye_history_record(deadeye_history* self, uint32_t id,
                                                  const deadeye_snapshot* snapshot) {
    DEADEYE_NEED(self, snapshot);
    return code(self->value.record(id, in(snapshot)));
}

DEADEYE_API deadeye_status deadeye_history_remove(deadeye_history* self, uint32_t id) {
    DEADEYE_NEED(self);
    return code(self->value.remove(id));
}

DEADEYE_API deadeye_status deadeye_history_rewind(const deadeye_history* self, uint32_t id, double time,
                                                  deadeye_view* out_view) {
    DEADEYE_NEED(self, out_view);
    return give(out_view, self->value.rewind(id, time));
}

DEADEYE_API deadeye_status deadeye_should_send(deadeye_send_filter* filter, const deadeye_snapshot* snapshot,
                                               deadeye_bool* out_send) {
    DEADEYE_NEED(filter, snapshot, out_send);
    SendFilter changed = in(filter);
    const deadeye_status status = give(out_send, changed.offer(in(snapshot)));
    put(filter, changed);
    return status;
}

}  // extern "C"
}  // namespace deadeye::c
