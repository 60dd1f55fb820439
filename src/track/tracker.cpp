// The public tracker and prediction. They check their arguments, and pass them on in 3D to a TrackerCore.

#include "deadeye/tracker.hpp"

#include "math/traps.hpp"
#include "track/learn/model_file.hpp"
#include "track/tracker_core.hpp"

namespace deadeye {

using namespace detail;

namespace {

// The limits that TrackerOptions documents. Each is far beyond what a game needs.
constexpr double min_time_scale = 1e-3;
constexpr double max_time_scale = 1e3;
constexpr double max_least_latency = 10;
constexpr double max_lessons_per_second = 1e5;

Status check_time_scale(double scale) {
    return require(within(scale, min_time_scale, max_time_scale), Status::bad_time);
}

Status check_options(const TrackerOptions& options) {
    DEADEYE_TRY(
        require(within(options.max_entities, 1, IdMap::max_capacity) && Timelines::is_valid_length(options.history),
                Status::bad_capacity));
    DEADEYE_TRY(
        require(is_up_to(options.model, Model::turning) && is_up_to(options.blend, Blend::snap), Status::bad_option));
    DEADEYE_TRY(require(is_positive(options.blend_time) && options.max_extrapolation >= 0 &&
                            within(options.least_latency, 0, max_least_latency),
                        Status::bad_time));
    DEADEYE_TRY(check_time_scale(options.time_scale));
    DEADEYE_TRY(require(within(options.groups, 1, max_groups), Status::bad_group));
    DEADEYE_TRY(check(options.values));
    for (const std::optional<std::uint32_t>& index : {options.view.yaw, options.view.pitch})
        DEADEYE_TRY(require(!index || *index < options.values.size(), Status::bad_game_value));
    DEADEYE_TRY(require(within(options.lessons_per_second, 0, max_lessons_per_second), Status::bad_capacity));
    return require(is_finite(options.up) && is_finite(options.view.forward), Status::bad_direction);
}

Status check_learns(const Block& memory) {
    const auto* core = core_of<TrackerCore>(memory);
    DEADEYE_TRY(require(core != nullptr, Status::not_created));
    return require(core->learns(), Status::bad_option);
}

/// Answers with `read(core, slot)` if the entity is known.
template <class Read>
DEADEYE_INLINE auto read_entity(const Block& memory, EntityId id, const Read& read)
    -> Result<std::invoke_result_t<Read, const TrackerCore&, std::uint32_t>> {
    const auto* core = core_of<TrackerCore>(memory);
    DEADEYE_TRY(require(core != nullptr, Status::not_created));
    const std::uint32_t slot = core->slot_of(id);
    DEADEYE_TRY(require(slot != IdMap::none, Status::unknown_id));
    return {Status::ok, read(*core, slot)};
}

}  // namespace

template <Vector V>
V BasicPrediction<V>::position(double at) const {
    DEADEYE_MASK_TRAPS(position(at));
    const double elapsed = (at - path_.time) * path_.time_scale;
    const auto& [position, velocity] = path_.start;
    if (const std::optional<Vec3>& acceleration = path_.turning_acceleration)
        return vec_cast<V>(dead_reckon(Model::turning, {position, velocity, *acceleration}, elapsed).position);
    const auto mean_velocity = [&](std::size_t k) { return path_.mean_velocities[k]; };
    return vec_cast<V>(follow_path(path_.start, mean_velocity, path_.clipping, elapsed).position);
}

template <Vector V>
double BasicPrediction<V>::error(double at) const {
    DEADEYE_MASK_TRAPS(error(at));
    const double elapsed = max((at - path_.time) * path_.time_scale, 0.0);
    const auto [k, fraction] = HorizonSegment(elapsed);
    const double before = k > 0 ? path_.errors[k - 1] : 0;
    // Past the last horizon the line goes on, but never downwards.
    const double min_growth = fraction > 1 ? 0 : -infinity;
    return before + max(path_.errors[k] - before, min_growth) * fraction;
}

template <Vector V>
Result<BasicTracker<V>> BasicTracker<V>::create(const TrackerOptions& options) {
    return create_as(V::dimensions == 2, options);
}

template <Vector V>
Result<BasicTracker<V>> BasicTracker<V>::create_as(bool is_flat, const TrackerOptions& options) {
    DEADEYE_MASK_TRAPS(create_as(is_flat, options));
    DEADEYE_TRY(check_options(options));
    Result<BasicTracker> made;
    made.status = create_in_block(made->memory_, options.allocator, TrackerCore(options, is_flat));
    return made;
}

template <Vector V>
Status BasicTracker<V>::receive(EntityId id, const BasicSnapshot<V>& snapshot, double arrival) {
    DEADEYE_MASK_TRAPS(receive(id, snapshot, arrival));
    auto* core = core_of<TrackerCore>(memory_);
    return core ? core->receive(id, widen(snapshot), arrival) : Status::not_created;
}

template <Vector V>
Status BasicTracker<V>::receive_time(double time, double arrival) {
    DEADEYE_MASK_TRAPS(receive_time(time, arrival));
    auto* core = core_of<TrackerCore>(memory_);
    return core ? core->receive_time(time, arrival) : Status::not_created;
}

template <Vector V>
Status BasicTracker<V>::remove(EntityId id) {
    DEADEYE_MASK_TRAPS(remove(id));
    auto* core = core_of<TrackerCore>(memory_);
    return core ? core->remove(id) : Status::not_created;
}

template <Vector V>
Status BasicTracker<V>::retire(EntityId id, double time) {
    DEADEYE_MASK_TRAPS(retire(id, time));
    auto* core = core_of<TrackerCore>(memory_);
    return core ? core->retire(id, time) : Status::not_created;
}

template <Vector V>
Status BasicTracker<V>::set_time_scale(double scale) {
    DEADEYE_MASK_TRAPS(set_time_scale(scale));
    auto* core = core_of<TrackerCore>(memory_);
    DEADEYE_TRY(require(core != nullptr, Status::not_created));
    DEADEYE_TRY(check_time_scale(scale));
    core->set_time_scale(scale);
    return Status::ok;
}

template <Vector V>
Status BasicTracker<V>::advance(double now) {
    DEADEYE_MASK_TRAPS(advance(now));
    auto* core = core_of<TrackerCore>(memory_);
    return core ? core->advance(now) : Status::not_created;
}

template <Vector V>
Result<BasicView<V>> BasicTracker<V>::delayed(EntityId id) const {
    DEADEYE_MASK_TRAPS(delayed(id));
    return read_entity(memory_, id,
                       [](const TrackerCore& core, std::uint32_t slot) { return narrow<V>(core.delayed(slot)); });
}

template <Vector V>
Result<BasicView<V>> BasicTracker<V>::present(EntityId id) const {
    DEADEYE_MASK_TRAPS(present(id));
    return read_entity(memory_, id,
                       [](const TrackerCore& core, std::uint32_t slot) { return narrow<V>(core.present(slot)); });
}

template <Vector V>
Written<double> BasicTracker<V>::delayed_values(EntityId id, std::span<double> values) const {
    DEADEYE_MASK_TRAPS(delayed_values(id, values));
    const Result<Written<double>> found = read_entity(
        memory_, id, [&](const TrackerCore& core, std::uint32_t slot) { return core.delayed_values(slot, values); });
    return found ? *found : Written<double>{found.status};
}

template <Vector V>
Written<double> BasicTracker<V>::present_values(EntityId id, std::span<double> values) const {
    DEADEYE_MASK_TRAPS(present_values(id, values));
    const Result<Written<double>> found = read_entity(
        memory_, id, [&](const TrackerCore& core, std::uint32_t slot) { return core.present_values(slot, values); });
    return found ? *found : Written<double>{found.status};
}

template <Vector V>
Result<BasicPrediction<V>> BasicTracker<V>::expected(EntityId id) const {
    DEADEYE_MASK_TRAPS(expected(id));
    return read_entity(memory_, id, [](const TrackerCore& core, std::uint32_t slot) {
        return BasicPrediction<V>(core.predict(slot, 0, std::nullopt));
    });
}

template <Vector V>
Result<BasicPrediction<V>> BasicTracker<V>::likeliest(EntityId id, double at, double radius) const {
    DEADEYE_MASK_TRAPS(likeliest(id, at, radius));
    DEADEYE_TRY(require(is_finite(at), Status::bad_time));
    DEADEYE_TRY(require(is_non_negative(radius), Status::bad_radius));
    return read_entity(memory_, id, [&](const TrackerCore& core, std::uint32_t slot) {
        return BasicPrediction<V>(core.predict(slot, at, radius));
    });
}

template <Vector V>
Status BasicTracker<V>::set_level(const BasicScene<V>* scene, std::uint32_t mask) {
    DEADEYE_MASK_TRAPS(set_level(scene, mask));
    DEADEYE_TRY(check_learns(memory_));
    // A scene that was never created says so to any query.
    if (scene) DEADEYE_TRY(require(scene->cast({}).status != Status::not_created, Status::not_created));
    core_of<TrackerCore>(memory_)->learner().set_level(make_level(scene, mask));
    return Status::ok;
}

template <Vector V>
Written<std::uint8_t> BasicTracker<V>::save_model(std::span<std::uint8_t> bytes) const {
    DEADEYE_MASK_TRAPS(save_model(bytes));
    DEADEYE_TRY(check_learns(memory_));
    auto* core = core_of<TrackerCore>(memory_);
    return ModelFile::save(core->learner(), core->dimensions(), bytes);
}

template <Vector V>
Status BasicTracker<V>::load_model(std::span<const std::uint8_t> bytes) {
    DEADEYE_MASK_TRAPS(load_model(bytes));
    DEADEYE_TRY(check_learns(memory_));
    auto* core = core_of<TrackerCore>(memory_);
    return ModelFile::load(core->learner(), core->dimensions(), bytes);
}

template <Vector V>
LearningProgress BasicTracker<V>::learning_progress() const {
    auto* core = core_of<TrackerCore>(memory_);
    return core ? core->learner().progress() : LearningProgress{};
}

template <Vector V>
ClockEstimate BasicTracker<V>::clock() const {
    DEADEYE_MASK_TRAPS(clock());
    const auto* core = core_of<TrackerCore>(memory_);
    return core ? core->clock(0) : ClockEstimate{};
}

template <Vector V>
Result<ClockEstimate> BasicTracker<V>::clock_of(std::uint32_t group) const {
    DEADEYE_MASK_TRAPS(clock_of(group));
    const auto* core = core_of<TrackerCore>(memory_);
    DEADEYE_TRY(require(core != nullptr, Status::not_created));
    DEADEYE_TRY(require(group < core->groups(), Status::bad_group));
    return {Status::ok, core->clock(group)};
}

template <Vector V>
double BasicTracker<V>::game_time() const {
    const auto* core = core_of<TrackerCore>(memory_);
    return core ? core->game_time() : -infinity;
}

template <Vector V>
Written<EntityId> BasicTracker<V>::entities(std::span<EntityId> ids) const {
    const auto* core = core_of<TrackerCore>(memory_);
    return core ? core->entities(ids) : Written<EntityId>{Status::not_created};
}

template <Vector V>
std::size_t BasicTracker<V>::size() const {
    const auto* core = core_of<TrackerCore>(memory_);
    return core ? core->size() : 0;
}

template class BasicPrediction<Vec2>;
template class BasicPrediction<Vec3>;
template class BasicTracker<Vec2>;
template class BasicTracker<Vec3>;

}  // namespace deadeye
