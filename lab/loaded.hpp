#pragma once

#include <string>

namespace deadeye::lab {

/// A value, or a message that gives the file, line, column, cause and remedy.
/// If the fault is in an option and not in the file, the message starts with that option's name.
template <class T>
struct Loaded {
    T value{};
    std::string error{};
};

}  // namespace deadeye::lab
