// A file is written under another name, and renamed when it is whole. A signal removes what is unfinished.

#include "cli/support/output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <cmath>
#include <csignal>
#include <filesystem>
#include <utility>

#include "cli/support/errors.hpp"
#include "cli/support/files_in_use.hpp"
#include "lab/text.hpp"

namespace deadeye::cli {
namespace {

constexpr std::size_t bytes_per_write = 1U << 16U;
constexpr unsigned permission_bits = 0777;
constexpr unsigned new_file_mode = 0666;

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
    fail_with_errno("write", path);
}

/// Whether a spreadsheet would run it. Quotes before it may be taken as the cell's own.
bool is_like_a_formula(std::string_view text) {
    const std::size_t sign = text.find_first_of("=+-@");
    return sign != std::string_view::npos && sign == text.find_first_not_of('"') && !lab::parse_number(text);
}

}  // namespace

Output::Output(const std::string& path) : path_(path.empty() || path == "-" ? "standard output" : path) {
    // Both then show as a failed write.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    const bool is_standard = path.empty() || path == "-";
    struct stat facts{};
    const bool exists = (is_standard ? fstat(STDOUT_FILENO, &facts) : stat(path.c_str(), &facts)) == 0;
    if (exists && is_standard) note_standard_output(facts);
    if (is_standard) return;
    if (exists) note_output(facts, path);

    if (exists && !S_ISREG(facts.st_mode))
        descriptor_ = open(path.c_str(), O_WRONLY);
    else
        open_temporary(path, exists ? facts.st_mode & permission_bits : new_file_mode);
    if (descriptor_ < 0) fail_with_errno("write", path);
}

void Output::open_temporary(const std::string& path, unsigned mode) {
    path_ = behind_links(path);
    std::error_code no_folder;
    const std::string place = std::filesystem::weakly_canonical(std::filesystem::absolute(path_), no_folder);
    claim_output_place(place, path);
    temporary_ = fmt::format("{}.{}.part", path_, getpid());
    replace_unfinished(nullptr, temporary_.c_str());
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        const bool was_ignored = std::signal(signal, remove_unfinished) == SIG_IGN;
        if (was_ignored) std::signal(signal, SIG_IGN);
    }
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL, mode);
    if (descriptor_ < 0) replace_unfinished(temporary_.c_str(), nullptr);
}

Output::~Output() {
    if (descriptor_ > STDERR_FILENO) close(descriptor_);
    if (temporary_.empty()) return;
    unlink(temporary_.c_str());
    replace_unfinished(temporary_.c_str(), nullptr);
}

void Output::write(std::string_view text) {
    buffer_ += text;
    if (buffer_.size() >= bytes_per_write) flush();
}

void Output::start_cell() {
    if (std::exchange(in_row_, true)) buffer_ += ',';
}

void Output::cell(double value) {
    start_cell();
    if (std::isnan(value)) {
        buffer_ += "nan";
        return;
    }
    std::array<char, 32> digits{};
    // Adding zero turns -0 into 0.
    char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), value + 0.0).ptr;
    buffer_.append(digits.data(), end);
}

void Output::cell(std::uint32_t value) {
    start_cell();
    buffer_ += fmt::format_int(value).c_str();
}

void Output::cell(std::string_view text) {
    start_cell();
    const bool needs_quotes = text.find_first_of(",\"\n\r") != std::string_view::npos;
    if (needs_quotes) buffer_ += '"';
    // A spreadsheet that splits at semicolons or tabs sees each piece as a cell.
    for (std::string_view rest = text; !rest.empty();) {
        const std::size_t end = std::min(rest.find_first_of(";\t\n\r"), rest.size());
        if (is_like_a_formula(rest.substr(0, end))) buffer_ += '\'';
        const std::string_view piece = rest.substr(0, end + 1);
        for (const char letter : piece) buffer_.append(letter == '"' ? 2 : 1, letter);
        rest.remove_prefix(piece.size());
    }
    if (needs_quotes) buffer_ += '"';
}

void Output::flush() {
    for (std::string_view rest = buffer_; !rest.empty();) {
        const ssize_t count = ::write(descriptor_, rest.data(), rest.size());
        if (count < 0 && errno == EPIPE) throw PipeClosed();
        if (count < 0) fail_with_errno("write", path_);
        rest.remove_prefix(static_cast<std::size_t>(count));
    }
    buffer_.clear();
}

void Output::commit() {
    flush();
    if (temporary_.empty() || descriptor_ < 0) return;
    if (close(std::exchange(descriptor_, -1)) != 0 || std::rename(temporary_.c_str(), path_.c_str()) != 0)
        fail_with_errno("write", path_);
}

}  // namespace deadeye::cli
