// Runs every case beside its baseline, and writes case,ours_ns,baseline_ns,ratio to the file named by the last
// argument.

#include <benchmark/benchmark.h>

#include <cstdio>
#include <fstream>
#include <map>
#include <optional>
#include <vector>

#include "bench.hpp"

namespace deadeye::bench {
namespace {

struct Entry {
    std::string name;
    std::function<Case()> make;
    std::optional<Case> made;
};

std::vector<Entry>& entries() {
    static std::vector<Entry> all;
    return all;
}

/// Keeps each benchmark's median time per iteration.
class Medians : public benchmark::ConsoleReporter {
public:
    void ReportRuns(const std::vector<Run>& runs) override {
        for (const Run& run : runs) {
            if (run.aggregate_name == "median") nanoseconds[run.run_name.function_name] = run.GetAdjustedRealTime();
        }
    }
    std::map<std::string, double> nanoseconds;
};

void register_side(Entry& entry, const std::string& side, std::function<void()> Case::* work,
                   std::function<void()> Case::* before) {
    const auto run = [&entry, work, before](benchmark::State& state) {
        if (!entry.made) entry.made = entry.make();
        const std::function<void()>& once = (*entry.made).*work;
        while (state.KeepRunning()) {
            if (const std::function<void()>& prepare = (*entry.made).*before) {
                state.PauseTiming();
                prepare();
                state.ResumeTiming();
            }
            if (once) once();
            benchmark::ClobberMemory();
        }
    };
    benchmark::RegisterBenchmark((entry.name + "/" + side).c_str(), run)->Repetitions(7)->MinTime(0.1)->UseRealTime();
}

int run_all(const char* csv_path) {
    for (Entry& entry : entries()) {
        register_side(entry, "ours", &Case::ours, &Case::before_ours);
        register_side(entry, "baseline", &Case::baseline, &Case::before_baseline);
    }
    Medians medians;
    benchmark::RunSpecifiedBenchmarks(&medians);

    std::ofstream csv(csv_path);
    csv << "case,ours_ns,baseline_ns,ratio\n";
    std::printf("%-24s %14s %14s %8s   (%s)\n", "case", "ours_ns", "baseline_ns", "ratio", to_string(best_simd()));
    bool all_right = true;
    for (const Entry& entry : entries()) {
        if (!entry.made) continue;
        const Case& made = *entry.made;
        const auto items = static_cast<double>(made.items);
        const double ours = medians.nanoseconds[entry.name + "/ours"] / items;
        const double baseline =
            made.baseline ? medians.nanoseconds[entry.name + "/baseline"] / items : made.fixed_baseline;
        const bool right = made.check();
        all_right = all_right && right;
        std::printf("%-24s %14.2f %14.2f %8.2f%s\n", entry.name.c_str(), ours, baseline, baseline / ours,
                    right ? "" : "   WRONG RESULTS");
        if (made.remark) std::printf("    %s\n", made.remark().c_str());
        if (right) csv << entry.name << ',' << ours << ',' << baseline << ',' << baseline / ours << '\n';
    }
    return all_right && csv ? 0 : 1;
}

}  // namespace

bool add(const std::string& name, std::function<Case()> make) {
    entries().push_back({name, std::move(make), {}});
    return true;
}

}  // namespace deadeye::bench

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    return deadeye::bench::run_all(argc > 1 ? argv[argc - 1] : "bench.csv");
}
