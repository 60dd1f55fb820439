#pragma once

// The episodes that a situation brings to mind, turned into its frame and weighed by how alike they are.

#include "track/learn/recall.hpp"

namespace deadeye::detail {

/// A row of numbers, so that a weighted mean of memories is a product of matrices.
struct Memory {
    Outcome outcome, surprise;
    Vec3f velocity, acceleration;  ///< At its start, in its own frame.
    Vec3f offset;                  ///< Of its position, if it was recalled by place.
    float broad, sharp;            ///< Two weightings, each summing to 1: nearly even, and mostly on the nearest.
    std::array<float, 5> padding;
};
static_assert(sizeof(Memory) % sizeof(jobs::KeyPart) == 0);

/// There are none until there are enough episodes for all.
struct Memories {
    FixedVector<Memory, neighbour_count> list;
    float confidence;  ///< Near 1 when the nearest is close, and near 0 when it is not.
};

/// The weighted means of some memories.
struct Recollection {
    Outcome surprise{};
    Outcome repeat{};  ///< Their outcome, less the one that the regression gives now.
    Vec3f offset{};
};

/// Finds the episodes, and starts to bring them into the cache. Do other work before `remember`.
Neighbours look_up(const Recall& recall, Recall::Index index, const Situation& situation);
/// `memories` must be empty.
void remember(const Recall& recall, Recall::Index index, const Neighbours& near, const Situation& situation,
              Memories& memories);

Recollection recollect_all(const Memories& memories, const Outcome& regressed);
/// Of the nearest few, and scaled down by as much as even those are unlike.
Recollection recollect_closest(const Memories& memories, const Outcome& regressed);

}  // namespace deadeye::detail
