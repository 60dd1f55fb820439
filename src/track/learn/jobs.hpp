#pragma once

// The learner's inner loops, as jobs for whichever instruction set is widest. kernels.hpp runs them.

#include "math/base.hpp"

namespace deadeye::jobs {

/// Every row that a kernel runs along is a multiple of this many floats long: two AVX2 registers.
inline constexpr std::size_t learner_block = 16;

/// result = left x right. `right` and `result` are stored by rows, and `left` in any order.
struct MatrixProduct {
    using Lane = float;
    const float* left;
    std::size_t left_row_step, left_column_step;
    const float* right;
    float* result;
    std::size_t rows;  ///< 1, or a multiple of 4.
    std::size_t depth, columns;
};

/// One step of Adam with decoupled weight decay (Loshchilov and Hutter, 2019), and of a running mean of the weights.
struct AdamStep {
    using Lane = float;
    const float* gradient;
    float *weights, *averaged, *momentum, *energy;
    std::size_t count;
    float rate;
    float kept;                         ///< The share of each weight that decay leaves.
    float energy_share, average_share;  ///< How far each running mean moves towards its new value.
};

inline constexpr std::size_t key_size = 16;
/// The first parts of a key weigh the most, and alone rule out most episodes.
inline constexpr std::size_t key_head_size = 4;

/// One part of 16 keys, or of 16 boxes.
using KeyPart = std::array<float, learner_block>;

/// The keys of a run of episodes, in 16 blocks of 16. Valid when zeroed.
struct KeyPage {
    static constexpr std::uint32_t size = learner_block * learner_block;
    std::array<KeyPart, key_head_size> lows, highs;  ///< Once sorted: a box around the heads of each block.
    std::array<std::array<KeyPart, key_size>, learner_block> blocks;
    std::array<std::uint8_t, size> episodes;  ///< Whose key is in each place, counted from the page's first.
    /// Whether alike keys have been brought together. Until then, they are in the order of their episodes.
    alignas(sizeof(KeyPart)) bool is_sorted;

    float& at(std::size_t place, std::size_t part) {
        return blocks[place / learner_block][part][place % learner_block];
    }
};

inline constexpr std::uint32_t key_page_count = 32;
using KeyTable = std::array<KeyPage, key_page_count>;

/// Enough to show two or three ways that a moment can go, and few enough to be alike.
inline constexpr std::size_t neighbour_count = 32;
/// A rank is a squared distance whose lowest bits are replaced by the key's index, so it sorts as one float.
inline constexpr std::uint32_t rank_index_mask = key_page_count * KeyPage::size - 1;

/// Finds the nearest of a run of pages, which may wrap round the end of the table.
struct KeySearch {
    using Lane = float;
    const KeyTable* table;
    std::uint32_t size;  ///< The keys that the table holds.
    std::uint32_t newest_page, pages;
    const float* key;
    std::size_t parts;  ///< Those of the key that count: an even number.
    /// 0, and then the ranks of the nearest in order. They start as infinity.
    std::array<float, 1 + neighbour_count> ranks;
};

/// How thickly weighted points lie around each of them, by the biweight kernel of reach 1. The arrays are padded
/// to whole blocks.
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
