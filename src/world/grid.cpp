#include "world/grid.hpp"

#include "world/limits.hpp"

namespace deadeye::detail {
namespace {

constexpr double level_ratio = 8;
/// In cells. It covers the rounding of floats, and of doubles out to `farthest_cell`.
constexpr double margin = 0x1p-10, farthest_cell = 0x1p38;

Vec3 swept_reach(const Placed& placed, double duration) {
    const Vec3 move = placed.collider.velocity * (duration / 2 + time_slack);
    return placed.solid.reach + Vec3{abs(move.x), abs(move.y), abs(move.z)};
}

/// A size that most colliders are within, from a sample.
double usual_reach(std::span<const Placed> colliders, double duration) {
    Few<double, 32> sizes;
    for (std::size_t i = 0; i < colliders.size(); i += colliders.size() / 32 + 1) {
        if (colliders[i].solid.shape != Shape::plane) sizes.push(largest_part(swept_reach(colliders[i], duration)));
    }
    insertion_sort(std::span(sizes.items).first(sizes.count), std::less());
    return 1.5 * sizes.items[sizes.count * 3 / 4];
}

}  // namespace

void Grid::lay_out(Arena& arena) {
    buckets_ = arena.take<std::uint32_t>(bucket_count(capacity_));
    unbounded_ = arena.take<std::uint32_t>(capacity_);
    const std::uint64_t most = 8 * std::uint64_t{capacity_} + 1;
    members_ = arena.take<Members>(most);
    groups_ = arena.take_on_cache_line<Group>(most);
}

void Grid::enter(std::uint32_t collider, const Vec3& cell, double scale, const Vec3& centre, double radius) {
    std::uint32_t& first = buckets_[bucket_of(key_of(splat<double>(cell)), scale)];
    std::uint32_t at = first == 0 ? 0 : members_[first].last;
    if (at == 0 || members_[at].count == 4) {
        constexpr float none = std::numeric_limits<float>::quiet_NaN();
        (at == 0 ? first : members_[at].next) = group_count_;
        at = group_count_++;
        groups_[at] = {.radius = {none, none, none, none}}, members_[at] = {};
        members_[first].last = at;
    }
    Group& group = groups_[at];
    const auto local = vec_cast<Vec3f>(centre - cell);
    const std::uint32_t i = members_[at].count++;
    group.x[i] = local.x, group.y[i] = local.y, group.z[i] = local.z, group.radius[i] = static_cast<float>(radius);
    members_[at].collider[i] = collider;
}

void Grid::build(std::span<const Placed> colliders, double duration, double reach) {
    const double usual = usual_reach(colliders, duration);
    reach_ = larger(larger(reach, usual / 2), 1e-30);
    collider_count_ = static_cast<std::uint32_t>(colliders.size());
    shift_ = 64 - static_cast<unsigned>(std::countr_zero(bucket_count(colliders.size())));
    std::fill_n(buckets_, bucket_count(colliders.size()), 0);
    group_count_ = 1;
    unbounded_count_ = 0;
    scales_ = {};

    const double finest = 1 / (2 * (reach_ + usual));
    for (std::uint32_t i = 0; i < colliders.size(); ++i) {
        const Placed& placed = colliders[i];
        const Vec3 middle = placed.collider.position + placed.collider.velocity * (duration / 2),
                   grown = swept_reach(placed, duration) + Vec3{reach_, reach_, reach_};
        double scale = finest;
        std::size_t level = 0;
        for (; level < scales_.items.size() &&
               (largest_part(grown) * scale > 0.5 - 2 * margin || largest_part(middle) * scale > farthest_cell);
             ++level)
            scale /= level_ratio;
        // A level costs every projectile a look-up, which is more than testing it against a few large boxes.
        if (placed.solid.shape == Shape::plane || level == scales_.items.size() ||
            (level > 0 && unbounded_count_ < 2)) {
            unbounded_[unbounded_count_++] = i;
            continue;
        }
        if (std::ranges::find(scales_, scale) == scales_.end()) scales_.push(scale);

        const Vec3 centre = middle * scale, half = grown * scale + Vec3{margin, margin, margin};
        const auto low = vec_cast<Vec3>(cell_of(splat<double>(centre - half))),
                   high = vec_cast<Vec3>(cell_of(splat<double>(centre + half)));
        const double radius =
            (placed.solid.bound + norm(placed.collider.velocity) * (duration / 2 + time_slack)) * scale + margin;
        // Counting down through the subsets of the axes on which the box spans two cells.
        const unsigned spans = bits(high.x > low.x) | bits(high.y > low.y) << 1U | bits(high.z > low.z) << 2U;
        for (unsigned after = spans + 1; after != 0;) {
            after = (after - 1) & spans;
            enter(i, low + Vec3{1.0 * (after & 1U), 1.0 * (after >> 1U & 1U), 1.0 * (after >> 2U)}, scale, centre,
                  radius);
        }
    }
}

void Grid::for_each_near(const Probe& probe, FunctionRef<void(std::uint32_t)> visit) const {
    const double room = reach_ - probe.padding, needed = whole_below(largest_part(probe.half) / room) + 1;
    const auto level_count = static_cast<double>(scales_.count);
    if (!(room > 0 && level_count > 0 && (needed == 1 || needed * level_count < collider_count_))) {
        for (std::uint32_t i = 0; i < collider_count_; ++i) visit(i);
        return;
    }
    for (const std::uint32_t i : unbounded()) visit(i);
    const auto pieces = static_cast<int>(needed);
    const Vec3 half = probe.half / needed;
    for (const double scale : scales_) {
        for (int piece = 0; piece < pieces; ++piece) {
            const Xyz<double> place = splat<double>((probe.middle + half * (2 * piece + 1 - pieces)) * scale),
                              cell = cell_of(place);
            const Query here{vec_cast<Vec3f>(place - cell), vec_cast<Vec3f>(half * scale),
                             static_cast<float>(probe.padding * scale)};
            for (std::uint32_t at = first_group(bucket_of(key_of(cell), scale)); at != 0; at = members_[at].next) {
                for (unsigned lanes = touches(here, groups_[at]); lanes != 0; lanes &= lanes - 1)
                    visit(members_[at].collider[static_cast<std::size_t>(std::countr_zero(lanes))]);
            }
        }
    }
}

}  // namespace deadeye::detail
