#pragma once

// The learner's inner loops, as jobs for whichever instruction set is widest. kernels.hpp runs them.

#include "math/base.hpp"

namespace deadeye::jobs {

/// Every row that a kernel runs along is a multiple of this many floats long: two AVX2 registers.
inline constexpr std::size_t learner_block = 16;

/// Sets `result` to `left` times `right`. `right` and `result` are stored by rows, and `left` in any order.
struct MatrixProduct {
    using Lane = float;
    const float* left;
    // The floats from one row of `left` to the next, and from one column to the next.
    std::size_t left_row_step;
    std::size_t left_column_step;
    const float* right;
    float* result;
    std::size_t rows;     ///< 1, or a multiple of 4.
    std::size_t depth;    ///< The columns of `left`, and the rows of `right`.
    std::size_t columns;  ///< A multiple of `learner_block`.
};

/// One step of Adam with decoupled weight decay (Loshchilov and Hutter, 2019), and of a running mean of the weights.
struct AdamStep {
    using Lane = float;
    const float* gradient;
    float* weights;
    float* averaged;       ///< The running mean of the weights.
    float* first_moment;   ///< The running mean of the gradient.
    float* second_moment;  ///< The running mean of its square.
    std::size_t count;     ///< Of each of those arrays: a multiple of `learner_block`.
    float learning_rate;
    float decay_factor;  ///< The fraction of each weight that decay leaves.
    // The fraction of the way to its new value that each running mean moves.
    float second_moment_rate;
    float average_rate;
};

/// The numbers in a key of the nearest-neighbour search.
inline constexpr std::size_t key_dimensions = 16;
/// Bounding boxes cover only this many of the first dimensions, which weigh the most, and alone rule out most samples.
inline constexpr std::size_t key_box_dimensions = 4;

/// One dimension of 16 keys, or of 16 boxes.
using KeyLanes = std::array<float, learner_block>;

/// The keys of a run of samples, in 16 blocks of 16. Valid when zeroed.
struct KeyPage {
    static constexpr std::uint32_t size = learner_block * learner_block;
    std::array<KeyLanes, key_box_dimensions> lows, highs;  ///< Once sorted: a box around the keys of each block.
    std::array<std::array<KeyLanes, key_dimensions>, learner_block> blocks;
    std::array<std::uint8_t, size> samples;  ///< Whose key is at each index, counted from the page's first.
    /// Whether similar keys have been brought together. Until then, they are in the order of their samples.
    alignas(sizeof(KeyLanes)) bool is_sorted;

    float& at(std::size_t index, std::size_t dimension) {
        assert(index < size && dimension < key_dimensions);
        return blocks[index / learner_block][dimension][index % learner_block];
    }
};

/// This makes 8,192 samples, which at the default budget are the last 40 s of a match.
inline constexpr std::uint32_t key_page_count = 32;
using KeyTable = std::array<KeyPage, key_page_count>;

/// Enough to show two or three ways that a moment can go, and few enough to be similar.
inline constexpr std::size_t neighbour_count = 32;
/// A rank is a squared distance whose lowest bits are replaced by the key's index, so it sorts as one float.
inline constexpr std::uint32_t rank_index_mask = key_page_count * KeyPage::size - 1;

/// Finds the nearest keys in a run of pages, which may wrap round the end of the table.
struct KeySearch {
    using Lane = float;
    const KeyTable* table;
    std::uint32_t size;  ///< The keys that the table holds.
    std::uint32_t newest_page;
    std::uint32_t pages;  ///< How many to search, going back from the newest.
    const float* key;
    std::size_t dimensions;  ///< Those of the key that count: an even number.
    /// 0, and then the ranks of the nearest in order. They start as infinity.
    std::array<float, 1 + neighbour_count> ranks;
};

/// A kernel density estimate at each of some weighted points, with the biweight kernel of radius 1. The arrays are
/// padded to whole blocks.
struct PointDensity {
    using Lane = float;
    const float *x, *y, *z, *weights;
    std::size_t count;
    float* densities;
};

}  // namespace deadeye::jobs

namespace deadeye::detail {

void run_job(jobs::MatrixProduct job);
void run_job(jobs::AdamStep job);
void run_job(jobs::KeySearch& job);
void run_job(jobs::PointDensity job);

}  // namespace deadeye::detail
