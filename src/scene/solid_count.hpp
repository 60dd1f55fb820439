#pragma once

// Follows a line through a mesh's solids, which may overlap or be flush, by matching front faces to back faces like
// brackets. A line on an edge may be in one solid on its left and in another on its right, so each probe has a count.
//
// A front face may turn out to be a sheet, which nothing closes. So the line is known to have been inside only up to
// the last back face that closed a solid of the *run*: those that it went into first, and any that it was in when it
// came out of one of them.

#include "scene/mesh_sweep.hpp"

namespace deadeye::detail {

class SolidCount {
public:
    /// Takes the next faces on the line. Returns true if they begin the run, or close one of its solids.
    bool cross(const FlushFaces& faces) {
        bool extends_run = !is_inside();
        ProbeSet inside = 0;
        std::array<int, probe_count> fronts{};
        std::array<int, probe_count> backs{};
        for (const FlushFace& face : faces) {
            if (face.is_front) add(fronts, face.probes);
        }
        for (std::size_t i = 0; i < probe_count; ++i) {
            if (open_[i] + fronts[i] > 0) inside |= 1U << i;
        }
        // Cracks may leave a front and its back with no probe in common.
        for (const FlushFace& face : faces) {
            if (!face.is_front) add(backs, (face.probes & inside) != 0 ? face.probes : all_probes);
        }
        for (std::size_t i = 0; i < probe_count; ++i) {
            extends_run = extends_run || (in_run_[i] > 0 && open_[i] - backs[i] < in_run_[i]);
            open_[i] = std::max(open_[i] + fronts[i] - backs[i], 0);
        }
        if (extends_run) in_run_ = open_;
        return extends_run;
    }

    /// Whether a solid of the run is still open.
    [[nodiscard]] bool is_inside() const { return in_run_ != std::array<int, probe_count>{}; }

    /// The most fronts that are open on one probe, beyond those of the run.
    [[nodiscard]] int nesting() const {
        int most = 0;
        for (std::size_t i = 0; i < probe_count; ++i) most = std::max(most, open_[i] - in_run_[i]);
        return most;
    }

private:
    static constexpr std::size_t probe_count = 8 * sizeof(ProbeSet);

    static void add(std::array<int, probe_count>& counts, ProbeSet probes) {
        for (std::size_t i = 0; i < probe_count; ++i) counts[i] += probes >> i & 1;
    }

    std::array<int, probe_count> open_{};    ///< The front faces that no back has closed.
    std::array<int, probe_count> in_run_{};  ///< How many of those belong to the run.
};

}  // namespace deadeye::detail
