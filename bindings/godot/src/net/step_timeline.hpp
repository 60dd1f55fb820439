#pragma once

// Shows the values that change in steps, such as the animation, at the very moment that they changed.
//
// A tracker holds a state until the next snapshot, which may be several ticks after the step, and it would sweep an
// animation's phase across a jump. The server would then rewind to a pose that the shooter was not shown. So each
// snapshot dates the last step, and a moment between two snapshots is shown as the one on its side of that date.

#include <deque>

#include "net/synced_values.hpp"

namespace deadeye::godot {

class StepTimeline {
public:
    /// Takes a snapshot's values, which must be finite. One that is no newer than the last is passed over.
    void add(double time, std::uint32_t epoch, const Values& values);
    /// Writes the stepped values and the animation as they were at a time. The phase may run on beyond 0 or 1.
    void read(double time, Values& values) const;

private:
    struct Sample {
        double time = 0;
        std::uint32_t epoch = 0;
        Values values{};
    };

    static void carry(const Sample& sample, double time, Values& values);
    static double phase_between(const Sample& from, const Sample& to, double time);

    std::deque<Sample> samples_;
};

}  // namespace deadeye::godot
