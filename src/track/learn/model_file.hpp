#pragma once

// Saves and loads what a learner knows. One list of its fields serves both, so that the two cannot disagree.
//
// There is no room for a second model, so a load goes through the bytes twice: first to check them and store nothing,
// and then to store them. A load that fails therefore changes nothing.

#include "math/archive.hpp"
#include "track/learn/learner.hpp"

namespace deadeye::detail {

/// `dimensions` is 2 or 3, and a model loads only into a tracker with as many.
class ModelFile {
public:
    static Written<std::uint8_t> save(Learner& learner, std::uint32_t dimensions, std::span<std::uint8_t> bytes);
    static Status load(Learner& learner, std::uint32_t dimensions, std::span<const std::uint8_t> bytes);

private:
    ModelFile(Archive& archive, bool stores) : archive_(archive), stores_(stores) {}

    /// Writes or reads a number from `low` to `high`. Returns its value in the file, whether or not that is stored.
    template <class T>
    T number(T& field, double low, double high);
    template <class T>
    void numbers(T& fields, double low = -DBL_MAX);

    void serialize(Learner& learner, std::uint32_t dimensions);
    void serialize_world(Learner& learner);
    void serialize(NeuralNetwork& network);
    template <std::size_t inputs, std::size_t outputs>
    void serialize(Ridge<inputs, outputs>& fit);
    void serialize(Scoreboard& scoreboard);
    void serialize(SampleStore& store);
    static void rebuild_derived(Predictor& predictor);

    Archive& archive_;
    bool stores_;  ///< Whether what is read is put in the learner.
};

}  // namespace deadeye::detail
