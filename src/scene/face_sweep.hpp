#pragma once

// Tests a ray or a sphere against one face of a mesh.
//
// A ray meets a face if its line pierces it, or crosses its plane within the seam. It also meets a face that it ends
// on, so that no chain of rays gets through at a joint. One that starts on a face meets it only by going into its
// front. At an edge it meets the face that it can see, and not one that is buried in the joint of two flush solids.
//
// A sphere meets a face's flat or its rim. The rim counts only if the sphere would cut into it by more than the seam,
// so one that slides over a floor does not trip on the edges in it.

#include "scene/mesh_sweep.hpp"

namespace deadeye::detail {

/// A face near the sweep, with what every test of it needs.
class MeshSweep::Face {
public:
    DEADEYE_INLINE Face(const MeshSweep& owner, const LeafRun& run, std::uint32_t lane, Crossing crossing)
        : sweep_(owner.sweep_),
          triangle_(owner.mesh_.triangle(run, lane)),
          index_(run.first + lane),
          crossing_(crossing),
          normal_(triangle_.outwards() / norm(triangle_.outwards())),
          height_(dot(sweep_.from - triangle_.a, normal_)),
          rate_(dot(sweep_.move, normal_)) {
        const double magnitude = triangle_.magnitude();
        rounding_ = relative_rounding * (magnitude + owner.start_magnitude_);
        // The seam is widened by several times the rounding, so that a touch that was rounded is still within it.
        seam_ = owner.mesh_.seam(magnitude) + 8 * rounding_;
    }

    [[nodiscard]] bool is_met_from(Side side) const {
        return side == Side::either || (side == Side::front) == (rate_ < 0);
    }

    /// Returns where the whole line of the sphere's centre crosses the face.
    [[nodiscard]] FaceTouch line_crossing() const {
        if (rate_ == 0) return {};
        const double fraction = -height_ / rate_;
        return crossing_.is_pierced || is_on_face(fraction) ? flat_touch(fraction) : FaceTouch{};
    }

    /// Returns where a ray meets the face, between its start and its end.
    [[nodiscard]] DEADEYE_INLINE FaceTouch ray_touch() const {
        const double end_height = height_ + rate_;
        if (abs(height_) <= rounding_) {
            const bool goes_into_front = rate_ < 0 && end_height < -end_rounding();
            return goes_into_front && is_on_face(0) ? flat_touch(0) : FaceTouch{};
        }
        if (height_ * rate_ >= 0) return {};
        if (abs(rate_) >= abs(height_)) return line_crossing();
        // It stops short of the plane, but perhaps only by rounding.
        return abs(end_height) <= 4 * end_rounding() && is_on_face(1) ? flat_touch(1) : FaceTouch{};
    }

    [[nodiscard]] bool is_pierced() const { return crossing_.is_pierced; }
    [[nodiscard]] bool is_central() const { return crossing_.is_central; }
    [[nodiscard]] bool starts_clear_of_plane() const { return abs(height_) > sweep_.radius; }
    [[nodiscard]] bool ends_on_plane() const { return abs(height_ + rate_) <= seam_; }
    /// A point of the face that is near a touch on its rim, but clear of the seams.
    [[nodiscard]] Vec3 just_inside(double fraction) const {
        const Vec3 on_rim = sweep_.at(fraction) - triangle_.offset_to(sweep_.at(fraction), normal_);
        const Vec3 to_middle = (triangle_.a + triangle_.b + triangle_.c) / 3 - on_rim;
        constexpr double seams_inwards = 64;  // Well past any neighbour's seam, and still a tiny distance.
        return on_rim + to_middle * min(seams_inwards * seam_ / norm(to_middle), 1.0);
    }

    /// Returns a touch at 0, with its depth, if the sphere starts on or in the face. Rounding may make the depth
    /// negative.
    [[nodiscard]] FaceTouch overlap() const {
        if (abs(height_) > sweep_.radius + rounding_) return {};
        const Vec3 offset = triangle_.offset_to(sweep_.from, normal_);
        const double distance = norm(offset);
        if (distance > sweep_.radius + rounding_) return {};
        return {0, distance > rounding_ ? offset / distance : normal_, index_, sweep_.radius - distance};
    }

    /// Returns where the sphere first cuts into the face, anywhere on its line up to `limit`. The fraction may be
    /// negative.
    [[nodiscard]] FaceTouch line_touch(double limit) const {
        const Triangle::Entry entry = triangle_.entry(sweep_, normal_);
        if (entry.fraction > limit) return {};
        if (!entry.is_on_rim) return flat_touch(entry.fraction);
        const Sweep thinner{sweep_.from, sweep_.move, sweep_.radius - graze()};
        if (triangle_.entry(thinner, normal_).fraction == never) return {};
        const Vec3 offset = triangle_.offset_to(sweep_.at(entry.fraction), normal_);
        return {entry.fraction, unit_or(offset, normal_), index_};
    }

    /// Returns the sphere's first touch. One that starts in the face gets a depth. One that only starts on it touches
    /// it if it is moving in.
    [[nodiscard]] FaceTouch sphere_touch(double limit) const {
        const double nearest_height = height_ > 0 ? height_ + rate_ * limit : -height_ - rate_ * limit;
        const double least_height = min(abs(height_), height_ > 0 ? height_ + rate_ : -height_ - rate_);
        // One that only slides along the plane, give or take the rounding, does not touch it.
        const bool slides = least_height >= sweep_.radius - 2 * end_rounding() && abs(rate_) <= 4 * end_rounding();
        if (slides && abs(height_) >= sweep_.radius - max(graze(), 2 * rounding_)) return {};
        if (FaceTouch start = overlap()) {
            if (start.depth > graze()) return start;
            start.depth = 0;
            return dot(sweep_.move, start.normal) < -end_rounding() && line_touch(1) ? start : FaceTouch{};
        }
        if (abs(height_) > sweep_.radius && nearest_height > sweep_.radius + rounding_) return {};
        const FaceTouch touch = line_touch(limit);
        return touch.fraction >= 0 ? touch : FaceTouch{};
    }

    /// Where the sphere's whole line leaves it, if the sphere is touching it at `fraction`; or else that fraction.
    [[nodiscard]] double end_of_touch(double fraction) const {
        if (norm(triangle_.offset_to(sweep_.at(fraction), normal_)) > sweep_.radius + seam_) return fraction;
        return max(fraction, -triangle_.entry(sweep_.reversed(), normal_).fraction);
    }

private:
    /// A bound on the error of the height at the end of the move.
    [[nodiscard]] double end_rounding() const { return relative_rounding * max_norm(sweep_.move) / 4 + rounding_; }
    /// A cut that is shallower than this is no touch.
    [[nodiscard]] double graze() const { return min(seam_, sweep_.radius / 4); }
    [[nodiscard]] bool is_on_face(double fraction) const {
        return norm(triangle_.offset_to(sweep_.at(fraction), normal_)) <= seam_;
    }
    [[nodiscard]] FaceTouch flat_touch(double fraction) const {
        return {fraction, rate_ < 0 ? normal_ : -normal_, index_};
    }

    const Sweep& sweep_;
    Triangle triangle_;
    std::uint32_t index_;
    Crossing crossing_;
    Vec3 normal_;
    double height_;        ///< How far the sweep's start is above the face's front.
    double rate_;          ///< What the whole move adds to the height.
    double rounding_ = 0;  ///< A bound on the error of `height_`.
    double seam_ = 0;      ///< How far the face reaches past its edges.
};

}  // namespace deadeye::detail
