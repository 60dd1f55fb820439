#pragma once

#include <chrono>
#include <string>
#include <utility>

namespace deadeye::cli {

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

}  // namespace deadeye::cli
