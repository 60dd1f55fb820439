#pragma once

#include "math/archive.hpp"
#include "track/learn/learner.hpp"

namespace deadeye::detail {

/// Lists what a learner knows, once, for saving and for loading.
///
/// There is no room for a second model, so a load goes through the bytes twice: first to check them and keep nothing,
/// and then to keep them.
class ModelFile {
public:
    static Written<std::uint8_t> save(Learner& learner, std::uint32_t dimensions, std::span<std::uint8_t> bytes);
    static Status load(Learner& learner, std::uint32_t dimensions, std::span<const std::uint8_t> bytes);

private:
    ModelFile(Archive& archive, bool keeps) : archive_(archive), keeps_(keeps) {}

    /// Gives the field's value in the file, whether or not that is kept.
    template <class T>
    T number(T& field, double low, double high);
    template <class T>
    void numbers(T& fields, double low = -DBL_MAX);

    void list(Learner& learner, std::uint32_t dimensions);
    void list_bearings(Learner& learner);
    void list(Network& network);
    template <std::size_t inputs, std::size_t outputs>
    void list(Ridge<inputs, outputs>& fit);
    void list(Scoreboard& scoreboard);
    void list(Recall& recall);
    static void derive_the_rest(Predictor& predictor);

    Archive& archive_;
    bool keeps_;
};

}  // namespace deadeye::detail
