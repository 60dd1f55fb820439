#pragma once

// Finds the faces near a path, by the watertight ray-triangle test (Woop, Benthin and Wald, 2013). The tree rules out
// most faces. The rest are projected along the path, four at a time, so that the path is a point and the test is 2D. A
// corner lands on the same point for every face that has it, and an edge's side test is the exact negative of its
// neighbour's, so a line cannot pass between two faces.

#include "math/simd/xyz.hpp"
#include "scene/tree_jobs.hpp"
#include "scene/tree_walk.hpp"

namespace deadeye::DEADEYE_ISA {

/// The view along a path: a shear that takes the path to a point.
class PathView {
public:
    using N = Lanes<double, 4>;
    /// Each mask has a bit for each of four faces.
    struct FaceMasks {
        unsigned is_near;     ///< The path may come within its padding of the face.
        unsigned is_pierced;  ///< As in Crossing.
        unsigned is_central;  ///< As in Crossing.
    };

    DEADEYE_INLINE PathView(const Vec3& from, const Vec3& move, double padding) {
        const std::array<double, 3> start{from.x, from.y, from.z};
        const std::array<double, 3> step{move.x, move.y, move.z};
        // The view is along the axis on which the path moves furthest.
        const std::size_t longer = abs(move.y) > abs(move.x) ? 1 : 0;
        depth_ = abs(move.z) > abs(step[longer]) ? 2 : longer;
        across_ = depth_ == 0 ? 1 : 0;
        up_ = depth_ == 2 ? 1 : 2;
        start_ = {start[across_], start[up_], start[depth_]};
        const double length = step[depth_] == 0 ? 1 : step[depth_];
        shear_across_ = step[across_] / length;
        shear_up_ = step[up_] / length;
        // Neither shear is over 1, so a length grows by at most the square root of 2 on each axis.
        constexpr double just_over_root_2 = 1.4143;
        padding_ = padding * just_over_root_2;
    }

    /// Tests the four faces from `rows` on, whose rows are `stride` apart.
    [[nodiscard]] DEADEYE_INLINE FaceMasks classify(const double* rows, std::size_t stride) const {
        Point a = project(rows, stride);
        Point b = project(rows + 3 * stride, stride);
        Point c = project(rows + 6 * stride, stride);
        N ab = side(a, b);
        N bc = side(b, c);
        N ca = side(c, a);
        // This is positive inside the face, whichever way round it is seen.
        N inside = max(min(min(ab, bc), ca), -max(max(ab, bc), ca));
        Point low{min(min(a.x, b.x), c.x), min(min(a.y, b.y), c.y)};
        Point high{max(max(a.x, b.x), c.x), max(max(a.y, b.y), c.y)};
        // A side test is a distance times an edge's length, and no edge is longer than this.
        N padding(padding_);
        N room = (high.x - low.x + (high.y - low.y)) * padding;
        // The padded edges of a sliver, or of a face seen edge on, enclose far more than the face. Its box cuts that
        // off.
        N outside = max(max(low.x, low.y), -min(high.x, high.y));
        const unsigned is_near = bits(inside >= -room && outside <= padding);
        if (is_near == 0) return {};
        return {is_near, bits(inside >= N(0) && outside <= N(0)), bits(inside > room)};
    }

private:
    struct Point {
        N x, y;
    };

    [[nodiscard]] DEADEYE_INLINE Point project(const double* corner, std::size_t stride) const {
        N depth = load<N>(corner + depth_ * stride) - N(start_.z);
        return {load<N>(corner + across_ * stride) - N(start_.x) - depth * N(shear_across_),
                load<N>(corner + up_ * stride) - N(start_.y) - depth * N(shear_up_)};
    }
    /// The edge function, whose sign says which side of an edge the path is on.
    static DEADEYE_INLINE N side(const Point& from, const Point& to) { return from.x * to.y - from.y * to.x; }

    std::size_t across_, up_, depth_;  ///< Which of the mesh's axes is each of the view's.
    Xyz<double> start_;
    double shear_across_, shear_up_, padding_;
};

DEADEYE_INLINE void prefetch_bytes(const void* start, std::size_t size) {
    constexpr std::size_t cache_line = 64;
    for (std::size_t offset = 0; offset < size; offset += cache_line)
        detail::prefetch(static_cast<const char*>(start) + offset);
}

/// Hands a leaf's faces that are near the path to the job.
struct LeafVisitor {
    const jobs::MeshWalk& job;
    PathView view;

    DEADEYE_INLINE void prefetch(std::uint32_t child) const {
        if (!job.prefetches) return;
        if ((child & detail::TreeNode::leaf_flag) == 0)
            return prefetch_bytes(job.nodes + child, sizeof(detail::TreeNode));
        const auto run = detail::LeafRun::of(child & ~detail::TreeNode::leaf_flag);
        prefetch_bytes(job.corners + run.first * detail::numbers_per_face,
                       run.count * detail::numbers_per_face * sizeof(double));
    }

    DEADEYE_INLINE void operator()(std::uint32_t leaf) const {
        const auto run = detail::LeafRun::of(leaf);
        const double* const rows = job.corners + run.first * detail::numbers_per_face;
        for (std::uint32_t first = 0; first < run.count; first += width_of<PathView::N>) {
            const PathView::FaceMasks masks = view.classify(rows + first, run.count);
            const unsigned in_run = (1U << (run.count - first)) - 1;
            for (unsigned lanes = masks.is_near & in_run; lanes != 0; lanes &= lanes - 1) {
                const auto lane = static_cast<std::uint32_t>(std::countr_zero(lanes));
                job.visit(run, first + lane,
                          {.is_pierced = (masks.is_pierced >> lane & 1U) != 0,
                           .is_central = (masks.is_central >> lane & 1U) != 0});
            }
        }
    }
};

/// Notes where the ray first enters a leaf's box, and reads no face.
struct FirstLeaf {
    jobs::LeafSearch& job;

    DEADEYE_INLINE void prefetch(std::uint32_t child) const {
        if ((child & detail::TreeNode::leaf_flag) == 0) prefetch_bytes(job.nodes + child, sizeof(detail::TreeNode));
    }
    DEADEYE_INLINE void reach_leaf(float entry) const {
        job.is_met = true;
        job.limit = entry > 0 ? entry : static_cast<float>(detail::stop_walk);
    }
};

template <class N>
void run_lanes(On<N>, jobs::LeafSearch& job) {
    walk_tree(job.nodes, 0, job.ray, job.limit, FirstLeaf{job});
}

template <class N>
void run_lanes(On<N>, jobs::MeshWalk& job) {
    const detail::TreeRay ray(job.from - job.origin, job.move, job.padding);
    walk_tree(job.nodes, 0, ray, job.limit, LeafVisitor{job, {job.from, job.move, job.padding + job.seam}});
}

}  // namespace deadeye::DEADEYE_ISA
