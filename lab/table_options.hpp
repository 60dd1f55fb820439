#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lab/loaded.hpp"

namespace deadeye::lab {

/// What a user says about a table that does not explain itself.
struct TableOptions {
    struct Choice {
        std::string ours;
        std::string theirs;  ///< Empty to read none of the file's columns as ours.
    };
    std::vector<Choice> columns{};
    std::vector<std::string> header{};              ///< For a file that has none.
    std::optional<double> time_units_per_second{};  ///< 1000 for milliseconds.
    std::optional<double> frame_rate{};             ///< Frames a second, for times that count frames.
    std::string prefix = "--";                      ///< Of the options' names, in messages.
};

/// The options as they are typed. One that is empty was not given.
struct TableOptionTexts {
    std::string columns{};     ///< Such as "t=TimestampMS,x=PositionX".
    std::string header{};      ///< Such as "t,x,y,z".
    std::string time_unit{};   ///< "s", "ms", "us" or "ns".
    std::string frame_rate{};  ///< Such as "60".
    std::string prefix = "--";
};

/// An error starts with the name of the option that is wrong.
Loaded<TableOptions> parse_table_options(const TableOptionTexts& texts);

}  // namespace deadeye::lab
