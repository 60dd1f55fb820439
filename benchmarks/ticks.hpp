#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <vector>

namespace deadeye::bench {

/// Times each tick of a run that is repeated. A tick's time is its least, which leaves out the machine's other work.
class TickTimes {
public:
    template <class Tick>
    void run(std::size_t count, const Tick& tick) {
        least_.resize(count, 1e9);
        for (std::size_t i = 0; i < count; ++i) {
            const auto start = std::chrono::steady_clock::now();
            tick(i);
            const std::chrono::duration<double, std::milli> taken = std::chrono::steady_clock::now() - start;
            least_[i] = std::min(least_[i], taken.count());
        }
    }

    [[nodiscard]] std::string summary() const {
        double sum = 0;
        for (const double time : least_) sum += time;
        const auto worst = std::ranges::max_element(least_);
        if (worst == least_.end()) return "no tick was run";
        return fmt::format("mean tick {:.3f} ms, worst {:.3f} ms (tick {})", sum / static_cast<double>(least_.size()),
                           *worst, worst - least_.begin());
    }

private:
    std::vector<double> least_;
};

}  // namespace deadeye::bench
