#include "track/learn/model_file.hpp"

namespace deadeye::detail {
namespace {

// A change to the fields below, or to what a feature or an expert means, needs a new version, and a way to read the
// old.
constexpr Archive::Format model_format{"DEYM", 1};

}  // namespace

template <class T>
T ModelFile::number(T& field, double low, double high) {
    const auto is_allowed = [&](T value) { return within(static_cast<double>(value), low, high); };
    // Only absurd input overflows a sum, and what is saved must load all the same.
    T value = is_allowed(field) ? field : T{};
    archive_(value);
    if (!archive_.expect(is_allowed(value))) return {};
    if (stores_) field = value;
    return value;
}

/// Finite numbers, in vectors and arrays of any depth.
template <class T>
void ModelFile::numbers(T& fields, double low) {
    if constexpr (std::is_floating_point_v<T>) {
        number(fields, low, DBL_MAX);
    } else if constexpr (requires { fields.z; }) {
        for (auto* component : {&fields.x, &fields.y, &fields.z}) numbers(*component, low);
    } else {
        for (auto& field : fields) numbers(field, low);
    }
}

void ModelFile::serialize_world(Learner& learner) {
    // Two unit vectors that are meant to be the same differ by far less than this.
    constexpr double rounding = 1e-9;
    // A count from here can never overflow.
    constexpr double max_count = 0x1p62;
    Vec3 up;
    up.x = number(learner.up_.x, -1, 1);
    up.y = number(learner.up_.y, -1, 1);
    up.z = number(learner.up_.z, -1, 1);
    archive_.expect(abs(dot(up, up) - 1) < rounding);
    archive_.expect(!learner.is_up_given_ || norm(up - learner.up_) < rounding, Status::does_not_fit);
    number(learner.guesses_up_, 0, 1);
    numbers(learner.axis_squares_, 0);
    number(learner.axis_samples_, 0, max_count);
    numbers(learner.origin_);
    numbers(learner.mean_square_speed_, 0);
    numbers(learner.speed_samples_, 0);
    CharacterEstimate& character = learner.character_;
    for (CharacterEstimate::Quantile* quantile : {&character.stand_height, &character.radius, &character.gravity}) {
        numbers(quantile->value, 0);
        numbers(quantile->samples, 0);
    }
}

void ModelFile::serialize(NeuralNetwork& network) {
    numbers(network.averaged_);
    numbers(network.feature_means_);
    numbers(network.feature_variances_, 0);
    numbers(network.feature_scales_, 0);
    numbers(network.change_variances_, 0);
    numbers(network.scale_samples_, 0);
    numbers(network.total_steps_, 0);
}

template <std::size_t inputs, std::size_t outputs>
void ModelFile::serialize(Ridge<inputs, outputs>& fit) {
    const NormalEquations equations{fit.sums.data(), inputs, outputs};
    for (std::size_t i = 0; i < inputs; ++i) {
        // The diagonal holds sums of squares.
        for (std::size_t j = i; j < equations.width(); ++j) numbers(equations.row(i)[j], j == i ? 0 : -DBL_MAX);
    }
    numbers(fit.samples, 0);
}

void ModelFile::serialize(Scoreboard& scoreboard) {
    constexpr std::uint32_t capacity = Scoreboard::bucket_capacity;
    numbers(scoreboard.error_sums_, 0);
    numbers(scoreboard.total_weight_, 0);
    for (std::size_t bucket = 0; bucket < Scoreboard::bucket_count; ++bucket) {
        const std::uint32_t added = number(scoreboard.added_[bucket], 0, 2 * capacity - 1);
        for (std::uint32_t i = 0; i < std::min(added, capacity); ++i) numbers(scoreboard.buckets_[bucket][i], 0);
    }
}

void ModelFile::serialize(SampleStore& store) {
    const std::uint32_t size = number(store.size_, 0, SampleStore::capacity);
    const std::uint32_t next = number(store.next_, 0, SampleStore::capacity - 1);
    archive_.expect(size == SampleStore::capacity || next == size);
    for (std::uint32_t i = 0; i < size && archive_.is_ok(); ++i) {
        for (const SampleStore::KeyKind kind : {SampleStore::by_motion, SampleStore::by_position}) {
            float* const key = store.key_of(kind, i);
            for (std::size_t d = 0; d < SampleStore::dimensions[kind]; ++d) numbers(key[d * jobs::learner_block]);
        }
        TrainingSample& sample = store[i];
        for (Vec3f* vector : {&sample.forward, &sample.side, &sample.position, &sample.velocity, &sample.acceleration})
            numbers(*vector);
        numbers(sample.path);
        numbers(sample.features.scale, 0);
        for (std::int8_t& code : sample.features.codes) {
            // This is zigzag encoding: the sign goes in the lowest bit, so that a small number takes one byte.
            auto zigzag = static_cast<std::uint8_t>(code < 0 ? -2 * code - 1 : 2 * code);
            number(zigzag, 0, UINT8_MAX);
            if (stores_) code = static_cast<std::int8_t>(zigzag % 2 == 0 ? zigzag / 2 : -(zigzag / 2) - 1);
        }
    }
}

void ModelFile::serialize(Learner& learner, std::uint32_t dimensions) {
    Predictor& predictor = *learner.predictor_;
    archive_.setting(dimensions);
    serialize_world(learner);
    numbers(predictor.max_squared_change_, 0);
    serialize(predictor.samples_);
    serialize(predictor.scoreboard_);
    serialize(predictor.regression_.fit_);
    for (auto& directions : predictor.ensemble_.fits_) {
        for (auto& fit : directions) serialize(fit);
    }
    serialize(predictor.network_);
}

/// Works out again what the file leaves out.
void ModelFile::rebuild_derived(Predictor& predictor) {
    predictor.samples_.sort_full_pages();
    predictor.network_.weights_ = predictor.network_.averaged_;
    predictor.regression_.refit(1);
    predictor.ensemble_.refit(1);
    for (std::uint32_t i = 0; i < predictor.samples_.size(); ++i) {
        TrainingSample& sample = predictor.samples_[i];
        const MeanVelocities change = sample.change();
        sample.residual = difference(change, predictor.regression_.predict(sample.features.unpacked()));
    }
}

Written<std::uint8_t> ModelFile::save(Learner& learner, std::uint32_t dimensions, std::span<std::uint8_t> bytes) {
    return Archive::save(model_format, bytes, [&](Archive& archive) {
        ModelFile(archive, /*stores=*/false).serialize(learner, dimensions);
    });
}

Status ModelFile::load(Learner& learner, std::uint32_t dimensions, std::span<const std::uint8_t> bytes) {
    const Result<std::span<const std::uint8_t>> payload = Archive::open(model_format, bytes);
    DEADEYE_TRY(payload.status);
    const auto read = [&](bool stores) {
        return Archive::load(*payload,
                             [&](Archive& archive) { ModelFile(archive, stores).serialize(learner, dimensions); });
    };
    DEADEYE_TRY(read(/*stores=*/false));

    const Vec3 old_origin = learner.origin_;
    learner.predictor_->reset();
    learner.drop_pending_samples();
    const Status status = read(/*stores=*/true);
    assert(status == Status::ok);
    rebuild_derived(*learner.predictor_);
    learner.first_speeds_ = learner.mean_square_speed_ > 0 ? Learner::unchecked_speed_count : 0;
    learner.guesses_up_ = learner.guesses_up_ && !learner.is_up_given_;
    // The entities stay, so their positions are moved to the loaded origin.
    for (Learner::LastSeen& seen : std::span(learner.last_seen_, learner.slots_used_))
        seen.position += vec_cast<Vec3f>(old_origin - learner.origin_);
    return status;
}

}  // namespace deadeye::detail
