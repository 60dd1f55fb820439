#include "cli/support/input.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <memory>
#include <utility>

#include "cli/support/errors.hpp"
#include "cli/support/files_in_use.hpp"
#include "cli/support/progress.hpp"

namespace deadeye::cli {

void warn(const std::string& text) { fmt::print(stderr, "deadeye: warning: {}\n", text); }

lab::Source open_input(const std::string& path) {
    struct File {
        File(const std::string& name, int opened) : descriptor(opened), progress("reading " + name) {}
        File(const File&) = delete;
        File& operator=(const File&) = delete;
        ~File() { close(descriptor); }
        int descriptor;
        Progress progress;
        struct stat facts{};
        double done = 0;
    };
    const std::string name = path == "-" ? "standard input" : path;
    if (path == "-") claim_standard_input();
    const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY);
    if (descriptor < 0) fail_with_errno("open", name);
    const auto file = std::make_shared<File>(name, descriptor);
    fstat(descriptor, &file->facts);
    note_input(file->facts, name);
    const auto read_some = [file, name](std::span<char> buffer) {
        const ssize_t count = read(file->descriptor, buffer.data(), buffer.size());
        if (count < 0) fail_with_errno("read", name);
        file->done += static_cast<double>(count);
        if (count == 0)
            file->progress.clear();
        else if (file->facts.st_size > 0)
            file->progress.show(file->done / static_cast<double>(file->facts.st_size));
        return static_cast<std::size_t>(count);
    };
    return {name, read_some, warn};
}

lab::Source open_table(const std::string& path, const lab::TableOptionTexts& texts) {
    lab::Loaded<lab::TableOptions> options = lab::parse_table_options(texts);
    expect_no_error(options.error);
    lab::Source source = open_input(path);
    source.options = std::move(options.value);
    return source;
}

std::string read_bytes(const lab::Source& source, std::size_t most_bytes) {
    std::string bytes;
    std::string piece(1U << 16U, 0);
    while (bytes.size() < most_bytes) {
        const std::size_t count = source.bytes(piece);
        if (count == 0) break;
        bytes.append(piece, 0, count);
    }
    return bytes;
}

}  // namespace deadeye::cli
