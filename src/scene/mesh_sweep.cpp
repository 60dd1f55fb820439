// Rays and spheres against a mesh's faces.
//
// A ray meets a face if its line pierces it, or crosses its plane within the seam. It also meets a face that it ends
// on, so that no chain of rays gets through at a joint. One that starts on a face meets it only by going into its
// front. At an edge it meets the face that it can see, and not one that is buried in the joint of two flush solids.
//
// A sphere meets a face's flat or its rim. The rim counts only if the sphere would cut into it by more than the seam,
// so one that slides over a floor does not trip on the edges in it.

#include "scene/mesh_sweep.hpp"

#include "math/simd/dispatch.hpp"
#include "scene/limits.hpp"
#include "scene/mesh_kernel.hpp"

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
        seam_ = owner.mesh_.seam(magnitude) + 8 * rounding_;
    }

    [[nodiscard]] bool is_met_from(Side side) const {
        return side == Side::either || (side == Side::front) == (rate_ < 0);
    }

    /// Where the centre's whole line crosses it.
    [[nodiscard]] FaceTouch line_crossing() const {
        if (rate_ == 0) return {};
        const double fraction = -height_ / rate_;
        return crossing_.is_pierced || is_on_face(fraction) ? flat_touch(fraction) : FaceTouch{};
    }

    [[nodiscard]] DEADEYE_INLINE FaceTouch ray_touch() const {
        const double end_height = height_ + rate_;
        if (abs(height_) <= rounding_)
            return rate_ < 0 && end_height < -end_rounding() && is_on_face(0) ? flat_touch(0) : FaceTouch{};
        if (height_ * rate_ >= 0) return {};
        if (abs(rate_) >= abs(height_)) return line_crossing();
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
        return on_rim + to_middle * min(64 * seam_ / norm(to_middle), 1.0);
    }

    /// How far in it the sphere starts, as a touch at 0, if it does. The depth is down to minus the rounding.
    [[nodiscard]] FaceTouch overlap() const {
        if (abs(height_) > sweep_.radius + rounding_) return {};
        const Vec3 offset = triangle_.offset_to(sweep_.from, normal_);
        const double distance = norm(offset);
        if (distance > sweep_.radius + rounding_) return {};
        return {0, distance > rounding_ ? offset / distance : normal_, index_, sweep_.radius - distance};
    }

    /// Where the sphere's whole line first cuts into it.
    [[nodiscard]] FaceTouch line_touch(double limit) const {
        const Triangle::Entry entry = triangle_.entry(sweep_, normal_);
        if (entry.fraction > limit) return {};
        if (!entry.is_on_rim) return flat_touch(entry.fraction);
        const Sweep thinner{sweep_.from, sweep_.move, sweep_.radius - graze()};
        if (triangle_.entry(thinner, normal_).fraction == never) return {};
        const Vec3 offset = triangle_.offset_to(sweep_.at(entry.fraction), normal_);
        return {entry.fraction, unit_or(offset, normal_), index_};
    }

    /// One that starts in it has the depth set. One that only starts on it touches it if it is moving in.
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
    [[nodiscard]] double end_rounding() const { return relative_rounding * max_norm(sweep_.move) * 0x1p-2 + rounding_; }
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
    double height_;  ///< Of the start, above the front.
    double rate_;    ///< What the whole move adds to the height.
    double rounding_ = 0, seam_ = 0;
};

template <class Visit>
DEADEYE_INLINE void MeshSweep::for_each_near_face(const Vec3& from, const double& limit, const Visit& visit) const {
    constexpr std::uint32_t most_cached_faces = 50'000;
    jobs::MeshWalk walk{mesh_.nodes, mesh_.corners,   mesh_.origin, from,  sweep_.move,
                        padding(),   mesh_.most_seam, limit,        visit, mesh_.face_count > most_cached_faces};
    run_on_widest(walk, mesh_.uses_avx2);
}

template <class Test>
FaceTouch MeshSweep::earliest(double start, double limit, const Test& test) const {
    FaceTouch best;
    double remaining = limit - start;
    for_each_near_face(sweep_.at(start), remaining, [&](LeafRun run, std::uint32_t lane, Crossing crossing) {
        const FaceTouch touch = test(Face(*this, run, lane, crossing), limit);
        if (touch.fraction > limit) return;
        // A tie goes to the deeper, and then to the caller's first face, so that the tree's order plays no part.
        if (touch.fraction == best.fraction &&
            (touch.depth == best.depth ? mesh_.faces[touch.index] > mesh_.faces[best.index] : touch.depth < best.depth))
            return;
        if (accepts_ && !(*accepts_)(touch)) return;
        best = touch;
        limit = touch.fraction;
        remaining = max(limit - start, 0.0);
    });
    return best;
}

double MeshSweep::merge_distance() const {
    const double rounding = 64 * relative_rounding * (mesh_.magnitude + start_magnitude_);
    return (2 * mesh_.most_seam + rounding) / norm(sweep_.move);
}

MeshSweep MeshSweep::with_radius(double radius) const {
    MeshSweep other = *this;
    other.sweep_.radius = radius;
    return other;
}

/// Whether some face is between the sweep's start and a point on another.
bool MeshSweep::is_hidden(const Vec3& point) const {
    MeshSweep look = *this;
    look.sweep_ = {sweep_.from, point - sweep_.from, 0};
    const auto test = [](const Face& face, double) { return face.ends_on_plane() ? FaceTouch{} : face.ray_touch(); };
    return static_cast<bool>(look.earliest(0, 1, test));
}

// Most rays go through the middle of a face, well away from their own ends, and then one division settles it.
FaceTouch MeshSweep::first_of_ray(double limit) const {
    FaceTouch best;
    double reach = limit;
    double first_uncertain = never;
    const double rounding = 8 * relative_rounding * (mesh_.magnitude + start_magnitude_ + max_norm(sweep_.move));
    for_each_near_face(sweep_.from, reach, [&](LeafRun run, std::uint32_t lane, Crossing crossing) {
        const Triangle triangle = mesh_.triangle(run, lane);
        const Vec3 outwards = triangle.outwards();
        const double height = dot(sweep_.from - triangle.a, outwards);
        const double rate = dot(sweep_.move, outwards);
        const std::uint32_t index = run.first + lane;
        const double blur = rounding * (abs(outwards.x) + abs(outwards.y) + abs(outwards.z));
        if (!crossing.is_central || min(abs(height), abs(height + rate)) <= blur) {
            const FaceTouch touch = Face(*this, run, lane, crossing).ray_touch();
            if (touch.fraction <= limit) first_uncertain = min(first_uncertain, touch.fraction);
            return;
        }
        const double fraction = rate != 0 ? -height / rate : never;
        if (within(fraction, 0, reach) && (fraction < best.fraction || mesh_.faces[index] < mesh_.faces[best.index])) {
            prefetch(mesh_.faces + index);
            prefetch(mesh_.materials + index);
            best = {fraction, outwards * std::copysign(1.0, -rate), index};
            reach = fraction;
        }
    });
    if (first_uncertain < never && first_uncertain <= reach) return first_at_an_edge(limit);
    return best ? FaceTouch{best.fraction, best.normal / norm(best.normal), best.index} : FaceTouch{};
}

FaceTouch MeshSweep::first_at_an_edge(double limit) const {
    FaceTouch seen = earliest(0, 1, [&](const Face& face, double so_far) {
        const FaceTouch touch = face.ray_touch();
        const bool is_on_rim = touch.fraction <= so_far && !face.is_central();
        return is_on_rim && is_hidden(face.just_inside(touch.fraction)) ? FaceTouch{} : touch;
    });
    // Whatever can be seen, the ray goes no further than a face that it pierces.
    const FaceTouch pierced = earliest(0, limit, [](const Face& face, double) {
        const FaceTouch touch = face.ray_touch();
        return face.is_pierced() && touch.fraction > 0 ? touch : FaceTouch{};
    });
    if (seen.fraction > pierced.fraction + merge_distance()) return pierced;
    seen.fraction = min(seen.fraction, pierced.fraction);
    return seen.fraction <= limit ? seen : FaceTouch{};
}

FaceTouch MeshSweep::first_of_sphere(double limit, double free_depth) const {
    const auto test = [](const Face& face, double so_far) { return face.sphere_touch(so_far); };
    const FaceTouch touch = earliest(0, limit, test);
    if (touch.depth == 0 || touch.depth > free_depth) return touch;
    // Nothing is deeper than this, so the smaller sphere starts in nothing.
    const FaceTouch sunk = with_radius(sweep_.radius - touch.depth).first(limit, 0);
    const FaceTouch ahead = earliest(0, min(sunk.fraction, limit), [](const Face& face, double so_far) {
        return face.starts_clear_of_plane() ? face.sphere_touch(so_far) : FaceTouch{};
    });
    return ahead ? ahead : sunk;
}

FaceTouch MeshSweep::first_accepted(FaceFilter accepts, double limit, double free_depth) const {
    MeshSweep filtered = *this;
    filtered.accepts_ = &accepts;
    return filtered.first(limit, free_depth);
}

double MeshSweep::first_near_box(double limit) const {
    const TreeRay ray(sweep_.from - mesh_.origin, sweep_.move, padding());
    jobs::LeafSearch search{mesh_.nodes, ray, limit};
    run_on_widest(search, mesh_.uses_avx2);
    return search.is_met ? max(search.limit, 0.0) : never;
}

// A face that is near the line cannot be touched before the sphere has reached both its plane and its nearest corner.
double MeshSweep::first_near(double limit) const {
    double first = never;
    const double length = norm(sweep_.move);
    for_each_near_face(sweep_.from, limit, [&](LeafRun run, std::uint32_t lane, Crossing) {
        const Triangle face = mesh_.triangle(run, lane);
        const Vec3 outwards = face.outwards();
        const double height = dot(sweep_.from - face.a, outwards);
        const double gap = abs(height) - sweep_.radius * norm(outwards);
        const double closing = dot(sweep_.move, outwards) * std::copysign(1.0, -height);
        if (gap > 0 && gap > closing * limit) return;
        double fraction = gap > 0 ? gap / closing : 0;
        if (length > 0) {
            const auto ahead = [&](const Vec3& corner) { return dot(corner - sweep_.from, sweep_.move); };
            const double nearest = min(ahead(face.a), min(ahead(face.b), ahead(face.c)));
            fraction = max(fraction, (nearest / length - sweep_.radius) / length);
        }
        if (fraction > limit) return;
        first = fraction;
        limit = fraction > 0 ? fraction : -1;
    });
    return first;
}

FaceTouch MeshSweep::nearest() const {
    return earliest(0, 0, [](const Face& face, double) { return face.overlap(); });
}

FaceTouch MeshSweep::crossing_after(double start, double limit, Side side) const {
    return with_radius(0).earliest(start, limit, [&](const Face& face, double) {
        const FaceTouch touch = face.is_met_from(side) ? face.line_crossing() : FaceTouch{};
        return touch.fraction > start ? touch : FaceTouch{};
    });
}

FaceTouch MeshSweep::next(double start, double limit) const {
    if (sweep_.move == Vec3{}) return {};
    start += merge_distance();
    if (start > limit) return {};
    if (is_ray()) return crossing_after(start, limit, Side::either);
    return earliest(start, limit, [&](const Face& face, double so_far) {
        const FaceTouch touch = face.line_touch(so_far);
        return touch.fraction > start ? touch : FaceTouch{};
    });
}

double MeshSweep::end_of_touch(double fraction) const {
    if (is_ray()) return fraction;
    for (double end = fraction;; fraction = end) {
        earliest(fraction, fraction, [&](const Face& face, double) {
            end = max(end, face.end_of_touch(fraction));
            return FaceTouch{};
        });
        if (end <= fraction + merge_distance()) return end;
    }
}

// Solids may overlap, so the fronts that the centre goes in by are counted against the backs that it comes out of.
double MeshSweep::end_of_solid(double entry) const {
    // More fronts than this in a row are sheets, such as leaves, and looking further would only cost time.
    constexpr int deepest_nesting = 8;
    const double far_side =
        (norm(sweep_.from - mesh_.bounds.centre()) + 2 * norm(mesh_.bounds.half_size())) / norm(sweep_.move);
    const double gap = merge_distance();
    FaceTouch front = crossing_after(entry + gap, far_side, Side::front);
    double searched = entry - gap;
    for (int depth = 1; depth <= deepest_nesting;) {
        if (const FaceTouch back = crossing_after(searched, min(front.fraction - gap, far_side), Side::back)) {
            if (--depth == 0) return max(entry, back.fraction);
            searched = back.fraction + gap;
            continue;
        }
        if (!front) break;
        ++depth;
        searched = max(searched, front.fraction - gap);
        front = crossing_after(front.fraction + gap, far_side, Side::front);
    }
    return entry;
}

void MeshSweep::for_each_slab(double start, double end,
                              FunctionRef<void(const FaceTouch&, const FaceTouch&)> visit) const {
    const double gap = merge_distance();
    const auto reversed = [](FaceTouch face) {
        face.normal = -face.normal;
        return face;
    };
    bool has_front = false;
    for (double searched = start - gap; FaceTouch in = crossing_after(searched, end + gap, Side::front);) {
        has_front = true;
        const double far_side = end_of_solid(in.fraction);
        // Solids that are flush or overlap are one, but each of their materials is a layer.
        for (FaceTouch inner = in; (inner = crossing_after(inner.fraction + gap, far_side - gap, Side::front));) {
            if (mesh_.materials[inner.index] == mesh_.materials[in.index]) continue;
            visit(in, reversed(inner));
            in = inner;
        }
        const FaceTouch back = crossing_after(far_side - gap, far_side + gap, Side::back);
        visit(in, reversed(back && far_side > in.fraction ? back : in));
        searched = far_side + gap;
    }
    if (has_front) return;
    if (const FaceTouch back = crossing_after(start - gap, end + gap, Side::back)) visit(back, reversed(back));
}

double MeshSweep::exit(double entry) const {
    if (sweep_.move == Vec3{}) return entry;
    const double gap = merge_distance();
    double end = end_of_touch(entry);
    for (double searched = entry - gap;;) {
        const FaceTouch front = crossing_after(searched, end + gap, Side::front);
        if (!front) return end;
        const double far_side = end_of_solid(front.fraction);
        if (far_side > end) end = end_of_touch(far_side);
        searched = far_side + gap;
    }
}

}  // namespace deadeye::detail
