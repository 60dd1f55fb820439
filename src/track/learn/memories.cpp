#include "track/learn/memories.hpp"

namespace deadeye::detail {
namespace {

// Confidence is a half when the nearest key is this far off, squared and in usual speeds. A key of place also holds a
// position, so a good match is farther.
constexpr std::array<float, Recall::index_count> half_confidence{0.2F, 0.6F};
// The broad weight falls in a line from the nearest, and the farthest keeps this much.
constexpr float least_broad_weight = 0.2F;
// The sharp weight is an inverse cube. This share of the farthest distance is added to all, so that none is infinite.
constexpr float sharp_softening = 1.0F / 12;

/// What happens at a place keeps its direction in the world.
void turn_with_the_world(const Episode& episode, const Situation& situation, Memory& memory) {
    const Vec3f forward = situation.heading.local(episode.forward);
    const Vec3f side = situation.heading.local(episode.side);
    for (Outcome* outcome : {&memory.outcome, &memory.surprise}) {
        for (Vec3f& mean : *outcome)
            mean = {forward.x * mean.x + side.x * mean.y, forward.y * mean.x + side.y * mean.y, mean.z};
    }
    memory.offset = situation.heading.local(episode.place - situation.place);
}

Recollection recollect(const Memories& memories, const float& first_weight, float scale, const Outcome& regressed) {
    constexpr std::size_t row_size = sizeof(Memory) / sizeof(float);
    Recollection scaled;
    if (memories.list.count == 0) return scaled;
    Memory mean;
    run_job(jobs::MatrixProduct{.left = &first_weight,
                                .left_column_step = row_size,
                                .right = reinterpret_cast<const float*>(memories.list.begin()),
                                .result = reinterpret_cast<float*>(&mean),
                                .rows = 1,
                                .depth = memories.list.count,
                                .columns = row_size});
    add_to(scaled.surprise, mean.surprise, scale);
    add_to(scaled.repeat, difference(mean.outcome, regressed), scale);
    scaled.offset = mean.offset * scale;
    return scaled;
}

}  // namespace

Neighbours look_up(const Recall& recall, Recall::Index index, const Situation& situation) {
    const Neighbours near = recall.nearest(index, index == Recall::by_place ? situation.place_key : situation.move_key);
    for (const Neighbour& neighbour : near) prefetch_bytes(&recall[neighbour.episode], offsetof(Episode, inputs));
    return near;
}

void remember(const Recall& recall, Recall::Index index, const Neighbours& near, const Situation& situation,
              Memories& memories) {
    if (near.count < neighbour_count) return;
    // So that nothing is divided by 0 where all the keys are the same.
    constexpr float least_farthest = 1e-6F;
    const float scale = 1 / (situation.usual_speed * situation.usual_speed);
    const float nearest = near.items[0].distance * scale;
    const float farthest = near.items.back().distance * scale + least_farthest;
    memories.confidence = 1 / (1 + nearest / half_confidence[index]);
    memories.list.count = neighbour_count;
    float broad_sum = 0;
    float sharp_sum = 0;
    for (std::size_t i = 0; i < neighbour_count; ++i) {
        const Episode& episode = recall[near.items[i].episode];
        const float distance = near.items[i].distance * scale;
        const float closeness = (nearest + farthest * sharp_softening) / (distance + farthest * sharp_softening);
        Memory& memory = memories.list.items[i];
        memory.outcome = episode.outcome;
        memory.surprise = episode.surprise;
        memory.velocity = episode.velocity;
        memory.acceleration = episode.acceleration;
        memory.broad = 1 + least_broad_weight - distance / farthest;
        memory.sharp = closeness * closeness * closeness;
        if (index == Recall::by_place) turn_with_the_world(episode, situation, memory);
        broad_sum += memory.broad;
        sharp_sum += memory.sharp;
    }
    for (Memory& memory : memories.list.items) {
        memory.broad /= broad_sum;
        memory.sharp /= sharp_sum;
    }
    // Keys can be so far apart, in usual speeds, that a float does not hold the distance.
    if (!is_finite(farthest)) memories = {};
}

Recollection recollect_all(const Memories& memories, const Outcome& regressed) {
    return recollect(memories, memories.list.items[0].broad, 1, regressed);
}

Recollection recollect_closest(const Memories& memories, const Outcome& regressed) {
    return recollect(memories, memories.list.items[0].sharp, memories.confidence, regressed);
}

}  // namespace deadeye::detail
