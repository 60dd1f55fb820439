#pragma once

#include <fmt/format.h>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "deadeye/vec.hpp"
#include "lab/table.hpp"

namespace deadeye::cli {

/// A file, or standard input for "-". Warnings go to standard error, as does a progress bar on a terminal.
lab::Source open_input(const std::string& path);

/// The same for a table. Throws BadUsage if one of its options is wrong.
lab::Source open_table(const std::string& path, const lab::TableOptionTexts& texts);

/// All of a file, or as much of a longer one as reaches `most_bytes`.
std::string read_bytes(const lab::Source& source, std::size_t most_bytes);

/// Throws BadUsage if any Output, now or later, would replace this file. `open_input` does this for its own.
void protect_input(const std::string& path);

void warn(const std::string& text);

/// A bar on standard error, if that is a terminal and the work has taken over a second.
class Progress {
public:
    explicit Progress(std::string label) : label_(std::move(label)) {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { clear(); }
    void show(double share);
    void clear();

private:
    std::string label_;
    std::chrono::steady_clock::time_point next_ = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    bool shown_ = false;
};

/// Standard output for "" or "-". A file appears whole on `commit`; until then, or on a signal, the old one stays.
class Output {
public:
    explicit Output(const std::string& path);
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;
    ~Output();

    void write(std::string_view text);

    /// CSV cells. Numbers take their shortest exact form, and a Vec3 is three cells.
    template <class... Values>
    void cells(const Values&... values) {
        (cell(values), ...);
    }
    template <class... Values>
    void row(const Values&... values) {
        cells(values...);
        in_row_ = false;
        write("\n");
    }

    /// Write nothing after it. A second call does nothing.
    void commit();

private:
    void cell(double value);
    void cell(std::uint32_t value);
    void cell(std::string_view text);
    void cell(const Vec3& v) { cells(v.x, v.y, v.z); }
    void start_cell();
    void flush();

    std::string path_, temporary_;
    int descriptor_ = 1;
    std::string buffer_;
    std::string place_;  ///< Its canonical path, if it is a file that will be replaced.
    bool in_row_ = false;
};

/// The file for a plot or a report, if one was asked for. Open it before the work, so that a bad path fails early.
inline std::optional<Output> open_if_named(const std::string& path) {
    if (path.empty()) return std::nullopt;
    return std::optional<Output>(std::in_place, path);
}

}  // namespace deadeye::cli
