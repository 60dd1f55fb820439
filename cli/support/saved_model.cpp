#include "cli/support/saved_model.hpp"

#include <vector>

#include "cli/support/errors.hpp"

namespace deadeye::cli {
namespace {

// Far more than any model, so a file that goes on past this is something else.
constexpr std::size_t most_model_bytes = 64U << 20U;

const char* fault_of(Status status) {
    switch (status) {
        case Status::malformed: return "this is not a model; give a file that track --save-model wrote";
        case Status::truncated: return "the model is cut short; copy or save it again";
        case Status::damaged: return "the model has changed since it was saved; copy or save it again";
        case Status::wrong_version:
            return "the model is in a format that this version does not know; save it again with this one";
        case Status::does_not_fit: return "the model was learned in 2D or with another axis up; check --up";
        default: return describe(status);
    }
}

}  // namespace

void load_model(const std::string& path, Tracker& tracker) {
    const lab::Source source = open_input(path);
    const std::string bytes = read_bytes(source, most_model_bytes);
    const Status status = tracker.load_model({reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()});
    if (status != Status::ok) throw BadInput(source.name + ": " + fault_of(status));
}

void save_model(const Tracker& tracker, Output& output) {
    std::vector<std::uint8_t> bytes(tracker.save_model({}).needed);
    expect_ok(tracker.save_model(bytes).status, "--save-model");
    output.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    output.commit();
}

}  // namespace deadeye::cli
