// The input is tried as a model, and is then a list of changes to a real one, whose checksum is put right so that the
// loader's own checks are reached. What is refused must change nothing. What loads must save, load again, learn on, and
// predict finite paths.

#include <cstdlib>

#include "support/saved_bytes.hpp"
#include "track/yard_match.hpp"

using namespace deadeye;
using testing::SavedBytes;

namespace {

SavedBytes learned_model() {
    testing::YardMatch<Vec3> match;
    match.play(2);
    return testing::saved_model(match.tracker);
}

/// Every other change is near the start, where the counts and bearings are.
SavedBytes changed(SavedBytes bytes, std::span<const std::uint8_t> changes) {
    for (std::size_t i = 0; i + 4 <= changes.size() && i < 64; i += 4) {
        const std::size_t place = changes[i] | changes[i + 1] << 8U | changes[i + 2] << 16U;
        bytes[place % (i % 8 == 0 ? 256 : bytes.size())] = changes[i + 3];
    }
    testing::seal(bytes);
    return bytes;
}

void expect(bool condition) {
    if (!condition) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const SavedBytes original = learned_model();
    static const SavedBytes empty = testing::saved_model(testing::YardMatch<Vec3>().tracker);
    testing::YardMatch<Vec3> match({.players = 1});
    if (match.tracker.load_model({data, size}) == Status::ok) return 0;
    const SavedBytes bytes = changed(original, {data, size});
    if (match.tracker.load_model(bytes) != Status::ok) {
        expect(bytes != original && testing::saved_model(match.tracker) == empty);
        return 0;
    }

    // Learning is slow under the sanitizers, so only some inputs go on for long enough to finish a lesson.
    match.play(size % 16 == 0 ? 1.4 : 0.1);
    const double then = match.time() + 0.5;
    const Prediction likeliest = *match.tracker.likeliest(0, then, 0.5);
    expect(std::isfinite(length(likeliest.position(then)) + likeliest.error(then)));
    expect(std::isfinite(length(match.tracker.present(0)->position)));
    if (size % 16 == 0) expect(match.tracker.load_model(testing::saved_model(match.tracker)) == Status::ok);
    return 0;
}
