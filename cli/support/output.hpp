#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "deadeye/vec.hpp"

namespace deadeye::cli {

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
    void open_temporary(const std::string& path, unsigned mode);
    void cell(double value);
    void cell(std::uint32_t value);
    void cell(std::string_view text);
    void cell(const Vec3& v) { cells(v.x, v.y, v.z); }
    void start_cell();
    void flush();

    std::string path_;
    std::string temporary_;  ///< Where the text goes until `commit`, if it is for a file.
    int descriptor_ = 1;
    std::string buffer_;
    bool in_row_ = false;
};

/// The file for a plot or a report, if one was asked for. Open it before the work, so that a bad path fails early.
inline std::optional<Output> open_if_named(const std::string& path) {
    if (path.empty()) return std::nullopt;
    return std::optional<Output>(std::in_place, path);
}

}  // namespace deadeye::cli
