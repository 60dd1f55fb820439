#pragma once

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <string>

#include "deadeye/status.hpp"

namespace deadeye::cli {

/// Exit status 1.
struct BadInput : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Exit status 2.
struct BadUsage : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Whoever was reading the output has stopped, which is not a fault.
struct PipeClosed : std::exception {};

/// For a system call that has just failed.
[[noreturn]] inline void fail_with_errno(const char* action, const std::string& path) {
    const std::string cause = std::strerror(errno);
    throw BadInput(std::string("cannot ") + action + " " + path + ": " + cause);
}

/// For an error from lab/, where one about an option starts with its name.
inline void expect_no_error(const std::string& error) {
    if (error.starts_with("--")) throw BadUsage(error);
    if (!error.empty()) throw BadInput(error);
}

template <class Error = BadInput>
void expect_ok(Status status, const std::string& where) {
    if (status != Status::ok) throw Error(where + ": " + describe(status));
}

inline void expect_usage(bool condition, const std::string& message) {
    if (!condition) throw BadUsage(message);
}

/// The most rows that a command prints.
inline void expect_row_count(double rows, const std::string& remedy) {
    expect_usage(rows <= 1e9, "that would be over 10^9 rows; " + remedy);
}

}  // namespace deadeye::cli
