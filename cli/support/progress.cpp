#include "cli/support/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

namespace deadeye::cli {

void Progress::show(double share) {
    constexpr int bar_width = 30;
    constexpr std::chrono::milliseconds redraw_interval(100);
    const auto now = std::chrono::steady_clock::now();
    if (now < next_) return;
    next_ = now + redraw_interval;
    if (!isatty(STDERR_FILENO)) return;
    shown_ = true;
    share = std::clamp(share, 0.0, 1.0);
    const std::string bar(static_cast<std::size_t>(bar_width * share), '#');
    fmt::print(stderr, "\r{} [{:<{}}] {:3.0f}%", label_, bar, bar_width, 100 * share);
}

void Progress::clear() {
    constexpr const char* erase_line = "\r\033[K";
    if (std::exchange(shown_, false)) std::fputs(erase_line, stderr);
}

}  // namespace deadeye::cli
