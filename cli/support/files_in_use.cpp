#include "cli/support/files_in_use.hpp"

#include <map>
#include <optional>
#include <set>
#include <utility>

#include "cli/support/errors.hpp"

namespace deadeye::cli {
namespace {

using FileIdentity = std::pair<dev_t, ino_t>;

struct FilesInUse {
    std::map<FileIdentity, std::string> inputs;
    std::set<FileIdentity> outputs;
    std::set<std::string> output_places;
    std::optional<FileIdentity> standard_output;
    bool has_read_standard_input = false;
};

FilesInUse& files_in_use() {
    static FilesInUse files;
    return files;
}

FileIdentity identity_of(const struct stat& facts) { return {facts.st_dev, facts.st_ino}; }

void expect_not_both(const FileIdentity& file) {
    const FilesInUse& files = files_in_use();
    if (!files.inputs.contains(file) || !files.outputs.contains(file)) return;
    throw BadUsage(files.inputs.at(file) +
                   " is an input, and an output would overwrite it; give the output another name");
}

}  // namespace

void note_input(const struct stat& facts, const std::string& name) {
    // A terminal or /dev/null may well be both.
    if (!S_ISREG(facts.st_mode)) return;
    files_in_use().inputs.emplace(identity_of(facts), name);
    expect_not_both(identity_of(facts));
}

void protect_input(const std::string& path) {
    struct stat facts{};
    if (stat(path.c_str(), &facts) == 0) note_input(facts, path);
}

void claim_standard_input() {
    const bool was_read = std::exchange(files_in_use().has_read_standard_input, true);
    expect_usage(!was_read, "only one input can be standard input; give a file for the other");
}

void note_output(const struct stat& facts, const std::string& name) {
    if (!S_ISREG(facts.st_mode)) return;
    files_in_use().outputs.insert(identity_of(facts));
    expect_not_both(identity_of(facts));
    expect_usage(files_in_use().standard_output != identity_of(facts),
                 name + " is named for two outputs, as standard output goes there too; give each its own file");
}

void note_standard_output(const struct stat& facts) {
    files_in_use().standard_output = identity_of(facts);
    files_in_use().outputs.insert(identity_of(facts));
    expect_not_both(identity_of(facts));
}

void claim_output_place(const std::string& place, const std::string& name) {
    const bool is_new = files_in_use().output_places.insert(place).second;
    expect_usage(is_new, name + " is named for two outputs; give each its own file");
}

}  // namespace deadeye::cli
