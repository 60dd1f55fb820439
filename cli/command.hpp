#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/support/errors.hpp"
#include "cli/support/input.hpp"
#include "cli/support/output.hpp"
#include "cli/support/progress.hpp"
#include "cli/support/units.hpp"
#include "deadeye/deadeye.hpp"

namespace CLI {
class App;
}

namespace deadeye::cli {

/// For a number of rows that follows from a file's times, and so may surprise. Past 10^8 they take minutes and
/// gigabytes.
inline void check_rows_from_times(double rows, const std::string& remedy) {
    expect_row_count(rows, remedy);
    if (rows > 1e8) warn(fmt::format("this may print {:.0f} million rows; for fewer, {}", rows / 1e6, remedy));
}

/// The value of a choice whose `names` are in the order of `Enum`.
template <class Enum>
Enum named(const std::vector<std::string>& names, const std::string& name) {
    return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

/// Declares one command's arguments, and keeps CLI11's large header out of the commands' files.
class Arguments {
public:
    explicit Arguments(CLI::App& app) : app_(app) {}

    void file(const std::string& name, std::string& path, const std::string& help);
    void flag(const std::string& name, bool& value, const std::string& help);
    void text(const std::string& name, std::string& value, const std::string& kind, const std::string& help);
    void choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
                const std::string& help);
    /// A finite number from `low` to `high`.
    void number(const std::string& name, std::optional<double>& value, double low, double high,
                const std::string& help);
    void whole(const std::string& name, std::uint64_t& value, std::uint64_t low, std::uint64_t high,
               const std::string& help);
    /// Finite numbers between commas.
    void list(const std::string& name, std::vector<double>& values, const std::string& kind, const std::string& help);
    /// X,Y or X,Y,Z.
    void vector(const std::string& name, std::vector<double>& parts, const std::string& help);
    /// --columns, --header, --time-unit and --frame-rate, for `open_table`. Each name starts with `texts.prefix`.
    void table_options(lab::TableOptionTexts& texts, const std::string& group = "Reading the table");

private:
    CLI::App& app_;
};

inline Vec3 to_vector(const std::vector<double>& parts) {
    return {parts[0], parts[1], parts.size() > 2 ? parts[2] : 0};
}

class Command {
public:
    struct Help {
        const char* name;
        const char* summary;
        const char* details;
    };
    Command() = default;
    Command(const Command&) = delete;
    Command& operator=(const Command&) = delete;
    virtual ~Command() = default;
    [[nodiscard]] virtual Help help() const = 0;
    virtual void declare(Arguments& arguments) = 0;
    virtual void run(Output& output, Simd simd) = 0;
};

std::unique_ptr<Command> aim_command();
std::unique_ptr<Command> spread_command();
std::unique_ptr<Command> path_command();
std::unique_ptr<Command> track_command();
std::unique_ptr<Command> replay_command();
std::unique_ptr<Command> cast_command();
std::unique_ptr<Command> run_command();
std::unique_ptr<Command> selfcheck_command();

}  // namespace deadeye::cli
