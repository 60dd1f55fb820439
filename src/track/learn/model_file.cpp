#include "track/learn/model_file.hpp"

namespace deadeye::detail {
namespace {

// A change to this list, or to what an input or an expert means, needs a new version, and a way to read the old.
constexpr Archive::Format model_format{"DEYM", 1};

}  // namespace

template <class T>
T ModelFile::number(T& field, double low, double high) {
    const auto is_allowed = [&](T value) { return within(static_cast<double>(value), low, high); };
    // Only absurd input overflows a sum, and what is saved must load all the same.
    T value = is_allowed(field) ? field : T{};
    archive_(value);
    if (!archive_.expect(is_allowed(value))) return {};
    if (keeps_) field = value;
    return value;
}

/// Finite numbers, in vectors and arrays of any depth.
template <class T>
void ModelFile::numbers(T& fields, double low) {
    if constexpr (std::is_floating_point_v<T>) {
        number(fields, low, DBL_MAX);
    } else if constexpr (requires { fields.z; }) {
        for (auto* part : {&fields.x, &fields.y, &fields.z}) numbers(*part, low);
    } else {
        for (auto& field : fields) numbers(field, low);
    }
}

void ModelFile::list_bearings(Learner& learner) {
    const Vec3 up{number(learner.up_.x, -1, 1), number(learner.up_.y, -1, 1), number(learner.up_.z, -1, 1)};
    archive_.expect(abs(dot(up, up) - 1) < 1e-9);
    archive_.expect(!learner.is_up_given_ || norm(up - learner.up_) < 1e-9, Status::does_not_fit);
    number(learner.guesses_up_, 0, 1);
    numbers(learner.travel_squares_, 0);
    number(learner.travels_, 0, 0x1p62);
    numbers(learner.origin_);
    numbers(learner.mean_square_speed_, 0);
    numbers(learner.speeds_, 0);
    Physique& physique = learner.physique_;
    for (Physique::Quantile* quantile : {&physique.stand_height, &physique.radius, &physique.gravity}) {
        numbers(quantile->value, 0);
        numbers(quantile->samples, 0);
    }
}

void ModelFile::list(Network& network) {
    numbers(network.averaged_);
    numbers(network.input_means_);
    numbers(network.input_variances_, 0);
    numbers(network.input_scales_, 0);
    numbers(network.change_variances_, 0);
    numbers(network.measured_, 0);
    numbers(network.age_, 0);
}

template <std::size_t inputs, std::size_t outputs>
void ModelFile::list(Ridge<inputs, outputs>& fit) {
    const NormalEquations equations{fit.sums.data(), inputs, outputs};
    for (std::size_t i = 0; i < inputs; ++i) {
        for (std::size_t j = i; j < equations.width(); ++j) numbers(equations.row(i)[j], j == i ? 0 : -DBL_MAX);
    }
    numbers(fit.samples, 0);
}

void ModelFile::list(Scoreboard& scoreboard) {
    constexpr std::uint32_t kept = Scoreboard::kept_trials;
    numbers(scoreboard.squared_errors_, 0);
    numbers(scoreboard.scored_, 0);
    for (std::size_t rung = 0; rung < Scoreboard::rung_count; ++rung) {
        const std::uint32_t trials = number(scoreboard.trials_[rung], 0, 2 * kept - 1);
        for (std::uint32_t i = 0; i < std::min(trials, kept); ++i) numbers(scoreboard.misses_[rung][i], 0);
    }
}

void ModelFile::list(Recall& recall) {
    const std::uint32_t size = number(recall.size_, 0, Recall::capacity);
    const std::uint32_t next = number(recall.next_, 0, Recall::capacity - 1);
    archive_.expect(size == Recall::capacity || next == size);
    for (std::uint32_t i = 0; i < size && archive_.is_ok(); ++i) {
        for (const Recall::Index index : {Recall::by_move, Recall::by_place}) {
            float* const key = recall.key_of(index, i);
            for (std::size_t part = 0; part < Recall::key_sizes[index]; ++part)
                numbers(key[part * jobs::learner_block]);
        }
        Episode& episode = recall[i];
        for (Vec3f* vector :
             {&episode.forward, &episode.side, &episode.place, &episode.velocity, &episode.acceleration})
            numbers(*vector);
        numbers(episode.outcome);
        numbers(episode.inputs.step, 0);
        for (std::int8_t& steps : episode.inputs.steps) {
            // The sign goes in the lowest bit, so that a small number takes one byte.
            auto folded = static_cast<std::uint8_t>(steps < 0 ? -2 * steps - 1 : 2 * steps);
            number(folded, 0, UINT8_MAX);
            if (keeps_) steps = static_cast<std::int8_t>(folded % 2 == 0 ? folded / 2 : -(folded / 2) - 1);
        }
    }
}

void ModelFile::list(Learner& learner, std::uint32_t dimensions) {
    Predictor& predictor = *learner.predictor_;
    archive_.setting(dimensions);
    list_bearings(learner);
    numbers(predictor.widest_squared_change_, 0);
    list(predictor.recall_);
    list(predictor.scoreboard_);
    list(predictor.regression_.fit_);
    for (auto& planes : predictor.blender_.fits_) {
        for (auto& fit : planes) list(fit);
    }
    list(predictor.network_);
}

void ModelFile::derive_the_rest(Predictor& predictor) {
    predictor.recall_.sort_full_pages();
    predictor.network_.weights_ = predictor.network_.averaged_;
    predictor.regression_.refit(1);
    predictor.blender_.refit(1);
    for (std::uint32_t i = 0; i < predictor.recall_.size(); ++i) {
        Episode& episode = predictor.recall_[i];
        const Outcome change = difference(episode.outcome, steady(episode.velocity));
        episode.surprise = difference(change, predictor.regression_(episode.inputs.unpacked()));
    }
}

Written<std::uint8_t> ModelFile::save(Learner& learner, std::uint32_t dimensions, std::span<std::uint8_t> bytes) {
    return Archive::save(model_format, bytes,
                         [&](Archive& archive) { ModelFile(archive, false).list(learner, dimensions); });
}

Status ModelFile::load(Learner& learner, std::uint32_t dimensions, std::span<const std::uint8_t> bytes) {
    const Result<std::span<const std::uint8_t>> payload = Archive::open(model_format, bytes);
    DEADEYE_TRY(payload.status);
    const auto read = [&](bool keeps) {
        return Archive::load(*payload, [&](Archive& archive) { ModelFile(archive, keeps).list(learner, dimensions); });
    };
    DEADEYE_TRY(read(false));

    const Vec3 old_origin = learner.origin_;
    learner.predictor_->forget();
    learner.drop_lessons();
    const Status status = read(true);
    assert(status == Status::ok);
    derive_the_rest(*learner.predictor_);
    learner.first_moves_ = learner.mean_square_speed_ > 0 ? Learner::doubtful_moves : 0;
    learner.guesses_up_ = learner.guesses_up_ && !learner.is_up_given_;
    for (Learner::Sighting& sighting : std::span(learner.sightings_, learner.slots_used_))
        sighting.place += vec_cast<Vec3f>(old_origin - learner.origin_);
    return status;
}

}  // namespace deadeye::detail
