#include "deadeye/trajectory.hpp"
#include "math/simd/dispatch.hpp"
#include "math/traps.hpp"
#include "motion/body.hpp"
#include "motion/segment_kernel.hpp"

namespace deadeye {

using namespace detail;

template <class V>
Result<V> segment_position(const BasicSegment<V>& segment, double time) {
    DEADEYE_MASK_TRAPS(segment_position(segment, time));
    using T = ScalarOf<V>;
    const auto duration = static_cast<T>(segment.end_time - segment.start_time);
    const auto elapsed = static_cast<T>(time - segment.start_time);
    DEADEYE_TRY(require(is_finite(duration) && is_finite(elapsed), Status::bad_time));
    DEADEYE_TRY(require(duration > 0, Status::time_not_later));
    DEADEYE_TRY(check(widen(segment.start)));
    DEADEYE_TRY(check(widen(segment.end)));
    const V position = vec_cast<V>(hermite_position(splat<T>(segment.start.position), splat<T>(segment.start.velocity),
                                                    splat<T>(segment.end.position), splat<T>(segment.end.velocity),
                                                    elapsed, duration));
    DEADEYE_TRY(require(is_finite(position), Status::too_long));
    return {Status::ok, position};
}

template <class T>
Status segment_positions(const SegmentBatch<T>& batch) {
    DEADEYE_MASK_TRAPS(segment_positions(batch));
    const std::size_t count = batch.position.x.size();
    DEADEYE_TRY(check_lengths(count, batch.start_time, batch.end_time, batch.time, batch.start_position,
                              batch.start_velocity, batch.end_position, batch.end_velocity, batch.position));
    jobs::SegmentJob<T> job{.count = count,
                            .start_time = Column(batch.start_time),
                            .end_time = Column(batch.end_time),
                            .time = Column(batch.time),
                            .start_position = Column3(batch.start_position),
                            .start_velocity = Column3(batch.start_velocity),
                            .end_position = Column3(batch.end_position),
                            .end_velocity = Column3(batch.end_velocity),
                            .position = batch.position};
    DEADEYE_TRY(dispatch(batch.simd, job));

    // The kernel only notices that something is wrong. The single call then finds which items, and why.
    Status first_refusal = Status::ok;
    for (std::size_t i = 0; job.doubtful && i < count; ++i) {
        const BasicSegment<BasicVec3<T>> segment{.start_time = job.start_time[i],
                                                 .end_time = job.end_time[i],
                                                 .start = {job.start_position[i], job.start_velocity[i]},
                                                 .end = {job.end_position[i], job.end_velocity[i]}};
        const auto one = segment_position(segment, job.time[i]);
        store(job.position, i, splat<T>(*one));
        if (first_refusal == Status::ok) first_refusal = one.status;
    }
    return first_refusal;
}

#define DEADEYE_INSTANTIATE(V) template Result<V> segment_position(const BasicSegment<V>&, double);
DEADEYE_FOR_EACH_VECTOR(DEADEYE_INSTANTIATE)
#undef DEADEYE_INSTANTIATE
template Status segment_positions(const SegmentBatch<float>&);
template Status segment_positions(const SegmentBatch<double>&);

}  // namespace deadeye
