#include "cli/support/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <cmath>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "cli/support/errors.hpp"
#include "lab/text.hpp"

namespace deadeye::cli {
namespace {

/// Files that a signal must not leave behind. No command has more than this open at once.
std::array<std::atomic<const char*>, 4> unfinished;

extern "C" void remove_unfinished(int signal) {
    for (const auto& slot : unfinished) {
        if (const char* path = slot.load()) unlink(path);
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void replace_unfinished(const char* old_path, const char* new_path) {
    for (auto& slot : unfinished) {
        if (const char* expected = old_path; slot.compare_exchange_strong(expected, new_path)) return;
    }
}

[[noreturn]] void fail(const std::string& action, const std::string& path) {
    throw BadInput(fmt::format("cannot {} {}: {}", action, path, std::strerror(errno)));
}

/// What a file is, under any of its names.
using FileIdentity = std::pair<dev_t, ino_t>;

/// The files that this process reads and writes. Any that is both is refused, whichever is opened first.
struct FilesInUse {
    std::map<FileIdentity, std::string> inputs;
    std::set<FileIdentity> outputs;
    std::set<std::string> output_places;
    std::optional<FileIdentity> standard_output;  ///< If an output goes there, and it is a file.
    bool has_read_standard_input = false;

    void add_input(const struct stat& facts, const std::string& name) {
        if (!S_ISREG(facts.st_mode)) return;
        inputs.emplace(FileIdentity{facts.st_dev, facts.st_ino}, name);
        expect_apart({facts.st_dev, facts.st_ino});
    }
    void add_output(const struct stat& facts) {
        outputs.emplace(facts.st_dev, facts.st_ino);
        expect_apart({facts.st_dev, facts.st_ino});
    }
    void expect_apart(const FileIdentity& file) const {
        if (inputs.contains(file) && outputs.contains(file))
            throw BadUsage(inputs.at(file) +
                           " is an input, and an output would overwrite it; give the output another name");
    }
};

FilesInUse& files_in_use() {
    static FilesInUse files;
    return files;
}

/// The file that a chain of links ends in, which need not exist yet. Writing there leaves the links as they are.
std::string behind_links(std::filesystem::path path) {
    constexpr int most_links = 40;  // As Linux allows.
    std::error_code not_a_link;
    for (int links = 0; links < most_links; ++links) {
        const std::filesystem::path target = std::filesystem::read_symlink(path, not_a_link);
        if (not_a_link) return path;
        path = path.parent_path() / target;
    }
    errno = ELOOP;
    fail("write", path);
}

}  // namespace

void protect_input(const std::string& path) {
    if (struct stat facts{}; stat(path.c_str(), &facts) == 0) files_in_use().add_input(facts, path);
}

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
    if (path == "-" && std::exchange(files_in_use().has_read_standard_input, true))
        throw BadUsage("only one input can be standard input; give a file for the other");
    const int descriptor = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY);
    if (descriptor < 0) fail("open", name);
    const auto file = std::make_shared<File>(name, descriptor);
    fstat(descriptor, &file->facts);
    files_in_use().add_input(file->facts, name);
    const auto read_some = [file, name](std::span<char> buffer) {
        const ssize_t count = read(file->descriptor, buffer.data(), buffer.size());
        if (count < 0) fail("read", name);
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

void Progress::show(double share) {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_) return;
    next_ = now + std::chrono::milliseconds(100);
    if (!isatty(STDERR_FILENO)) return;
    shown_ = true;
    share = std::clamp(share, 0.0, 1.0);
    fmt::print(stderr, "\r{} [{:<30}] {:3.0f}%", label_, std::string(static_cast<std::size_t>(30 * share), '#'),
               100 * share);
}

void Progress::clear() {
    if (std::exchange(shown_, false)) std::fputs("\r\033[K", stderr);
}

Output::Output(const std::string& path) : path_(path.empty() || path == "-" ? "standard output" : path) {
    // Both then show as a failed write.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    const bool is_standard = path.empty() || path == "-";
    struct stat facts{};
    const bool exists = (is_standard ? fstat(STDOUT_FILENO, &facts) : stat(path.c_str(), &facts)) == 0;
    if (exists) files_in_use().add_output(facts);
    if (exists && S_ISREG(facts.st_mode)) {
        const FileIdentity file{facts.st_dev, facts.st_ino};
        if (is_standard) files_in_use().standard_output = file;
        expect_usage(is_standard || files_in_use().standard_output != file,
                     path + " is named for two outputs, as standard output goes there too; give each its own file");
    }
    if (is_standard) return;

    if (exists && !S_ISREG(facts.st_mode)) {
        descriptor_ = open(path.c_str(), O_WRONLY);
    } else {
        path_ = behind_links(path);
        std::error_code no_folder;
        place_ = std::filesystem::weakly_canonical(std::filesystem::absolute(path_), no_folder);
        expect_usage(files_in_use().output_places.insert(place_).second,
                     path + " is named for two outputs; give each its own file");
        temporary_ = fmt::format("{}.{}.part", path_, getpid());
        replace_unfinished(nullptr, temporary_.c_str());
        for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
            if (std::signal(signal, remove_unfinished) == SIG_IGN) std::signal(signal, SIG_IGN);
        }
        descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL, exists ? facts.st_mode & 0777U : 0666);
        if (descriptor_ < 0) replace_unfinished(temporary_.c_str(), nullptr);
    }
    if (descriptor_ < 0) fail("write", path);
}

Output::~Output() {
    files_in_use().output_places.erase(place_);
    if (descriptor_ > STDERR_FILENO) close(descriptor_);
    if (temporary_.empty()) return;
    unlink(temporary_.c_str());
    replace_unfinished(temporary_.c_str(), nullptr);
}

void Output::write(std::string_view text) {
    buffer_ += text;
    if (buffer_.size() >= 1U << 16U) flush();
}

void Output::start_cell() {
    if (std::exchange(in_row_, true)) buffer_ += ',';
}

void Output::cell(double value) {
    start_cell();
    std::array<char, 32> digits{};
    // Adding zero turns -0 into 0.
    buffer_.append(digits.data(), std::isnan(value)
                                      ? std::copy_n("nan", 3, digits.data())
                                      : std::to_chars(digits.data(), digits.data() + digits.size(), value + 0.0).ptr);
}

void Output::cell(std::uint32_t value) {
    start_cell();
    buffer_ += fmt::format_int(value).c_str();
}

void Output::cell(std::string_view text) {
    start_cell();
    // A spreadsheet would run text that starts like a formula.
    const bool is_formula = text.find_first_of("=+-@") == 0 && !lab::parse_number(text);
    const bool needs_quotes = text.find_first_of(",\"\n\r") != std::string_view::npos;
    if (needs_quotes) buffer_ += '"';
    if (is_formula) buffer_ += '\'';
    for (const char letter : text) buffer_.append(letter == '"' ? 2 : 1, letter);
    if (needs_quotes) buffer_ += '"';
}

void Output::flush() {
    for (std::string_view rest = buffer_; !rest.empty();) {
        const ssize_t count = ::write(descriptor_, rest.data(), rest.size());
        if (count < 0 && errno == EPIPE) throw PipeClosed();
        if (count < 0) fail("write", path_);
        rest.remove_prefix(static_cast<std::size_t>(count));
    }
    buffer_.clear();
}

void Output::commit() {
    flush();
    if (temporary_.empty() || descriptor_ < 0) return;
    if (close(std::exchange(descriptor_, -1)) != 0 || std::rename(temporary_.c_str(), path_.c_str()) != 0)
        fail("write", path_);
}

}  // namespace deadeye::cli
