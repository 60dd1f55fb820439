// Building the grid is mostly choosing its cell size. Large cells let every probe look in just one, and small ones keep
// chains short. The constants that weigh the two affect only speed: the grid culls, and no result depends on it.

#include "scene/grid.hpp"

#include "math/sort.hpp"
#include "scene/limits.hpp"

namespace deadeye::detail {
namespace {

/// Each tier's cells are this many times as wide as the last one's, so that a few tiers span many sizes.
constexpr double tier_ratio = 8;
/// In cells. It covers the rounding of floats, and of doubles out to `farthest_cell`.
constexpr double cell_margin = 0x1p-10;
/// In cells from the origin. A double there still resolves 2^-14 of a cell.
constexpr double farthest_cell = 0x1p38;

/// Returns the sub-cells, as bits, that are in the slice of a coordinate or in a later one. The coordinate is on one
/// axis, and relative to its cell.
std::uint64_t sub_cells_from(std::size_t axis, double local, unsigned slices_further = 0) {
    static_assert(slices_per_cell == 4);
    static constexpr std::array<std::array<std::uint64_t, slices_per_cell + 1>, 3> from_slice{
        {{0xFFFF'FFFF'FFFF'FFFF, 0xEEEE'EEEE'EEEE'EEEE, 0xCCCC'CCCC'CCCC'CCCC, 0x8888'8888'8888'8888, 0},
         {0xFFFF'FFFF'FFFF'FFFF, 0xFFF0'FFF0'FFF0'FFF0, 0xFF00'FF00'FF00'FF00, 0xF000'F000'F000'F000, 0},
         {0xFFFF'FFFF'FFFF'FFFF, 0xFFFF'FFFF'FFFF'0000, 0xFFFF'FFFF'0000'0000, 0xFFFF'0000'0000'0000, 0}}};
    // The remainder matters only on a thread that does not round to nearest. It keeps the index in range there too.
    const unsigned slice = static_cast<unsigned>(static_cast<int>(slice_of(local))) % slices_per_cell;
    return from_slice[axis][slice + slices_further];
}

/// The one or two cells that an interval of one axis is in. All is in units of cells.
struct AxisSpan {
    double first_cell;
    unsigned count;
    std::array<std::uint64_t, 2> sub_cells;  ///< Those that it covers in each cell.

    DEADEYE_INLINE AxisSpan(std::size_t axis, double low, double high) : first_cell(round_to_nearest(low)) {
        const double last_cell = round_to_nearest(high);
        count = last_cell > first_cell ? 2 : 1;
        const std::uint64_t from_low = sub_cells_from(axis, low - first_cell);
        const std::uint64_t to_high = ~sub_cells_from(axis, high - last_cell, 1);
        sub_cells = {count == 2 ? from_low : from_low & to_high, to_high};
    }
};

}  // namespace

void Grid::allocate(Arena& arena) {
    // An object is in at most eight cells, and at worst starts a group in each. Group 0 is the empty one.
    const std::uint64_t most_groups = 8 * std::uint64_t{capacity_} + 1;
    entries_ = arena.take<Entry>(capacity_);
    occupied_ = arena.take<std::uint64_t>(bucket_count(capacity_));
    buckets_ = arena.take<std::uint32_t>(bucket_count(capacity_));
    members_ = arena.take<Members>(most_groups);
    groups_ = arena.take_on_cache_line<Group>(most_groups);
}

void Grid::gather(const SceneCore& scene, double duration) {
    entry_count_ = 0;
    for (const std::span<const Slot> slots : {scene.index().movers().all(), scene.index().settling()}) {
        for (const Slot slot : slots) {
            const SceneObject& object = scene.object(slot);
            if (object.is_plane()) continue;
            const Vec3& velocity = object.collider.velocity;
            const Vec3 half_travel = velocity * (duration / 2 + time_slack);
            assert(entry_count_ < capacity_);
            entries_[entry_count_] = {
                .middle = object.centre() + velocity * (duration / 2),
                .half_size = object.half_size + object.jump_margin + abs_per_axis(half_travel),
                .bounding_radius = object.bounding_radius + norm(object.jump_margin + abs_per_axis(half_travel)),
                .slot = slot};
            ++entry_count_;
        }
    }
}

/// Returns a half size that most objects are within: a little over the upper quartile of a sample.
double Grid::usual_size() const {
    constexpr std::size_t sample_size = 32;
    constexpr double headroom = 1.5;
    FixedVector<double, sample_size> sizes;
    for (std::size_t i = 0; i < entry_count_; i += entry_count_ / sample_size + 1)
        sizes.push(max_norm(entries_[i].half_size));
    insertion_sort(std::span(sizes.items).first(sizes.count), std::less());
    return headroom * sizes.items[sizes.count * 3 / 4];
}

void Grid::build(const SceneCore& scene, double duration, double probe_size) {
    gather(scene, duration);
    const double usual = usual_size();

    // A tier costs every projectile a look-up. So cells that are large enough for nearly all sizes are tried first,
    // and given up if they get crowded.
    constexpr double widest_spread = 32;  // An object this many times the usual size is left to another tier.
    constexpr double to_spare = 1.02;     // Keeps rounding from pushing the largest one out of the finest tier.
    constexpr std::uint32_t uncrowded_chain = 1;
    constexpr std::uint32_t usual_most_pieces = 16;  // A longer probe than this is left to the tree.
    double largest = 0;
    for (const Entry& entry : std::span(entries_, entry_count_)) {
        if (const double size = max_norm(entry.half_size); size <= widest_spread * usual) largest = max(largest, size);
    }
    most_pieces_ = usual_most_pieces;
    if (largest * to_spare > usual && fill(largest * to_spare, max(probe_size, largest / 2), uncrowded_chain)) return;

    // Cells that suit fast projectiles may each hold a whole crowd of small objects. Then they are made smaller, and
    // those projectiles look in many.
    constexpr std::uint32_t crowded_chain = 32;
    constexpr int most_tries = 6;
    constexpr double shrinkage = 4;
    for (int tries = 0; tries < most_tries && probe_size > usual / 2; ++tries) {
        if (fill(usual, probe_size, crowded_chain)) return;
        most_pieces_ = entry_count_;
        probe_size /= shrinkage;
    }
    fill(usual, max(probe_size, usual / 2), std::numeric_limits<std::uint32_t>::max());
}

/// Enters every object, with the finest tier made for those up to `size`. False if many chains grow too long.
bool Grid::fill(double size, double probe_size, std::uint32_t longest_wanted) {
    // Points that stand still have no size at all, and the scale must stay finite.
    constexpr double least_probe_size = 1e-30;
    probe_size_ = max(probe_size, least_probe_size);
    shift_ = 64 - static_cast<unsigned>(std::countr_zero(bucket_count(entry_count_)));
    std::fill_n(occupied_, bucket_count(entry_count_), 0);
    std::fill_n(buckets_, bucket_count(entry_count_), 0);
    group_count_ = 1;
    longest_wanted_ = longest_wanted;
    excess_ = 0;
    bounds_ = {};
    scales_.count = 0;
    oversized_.count = 0;

    // A box that reaches less than half a cell from its middle is in at most two cells on each axis.
    const double finest = (0.5 - 4 * cell_margin) / (probe_size_ + size);
    for (const Entry& entry : std::span(entries_, entry_count_)) {
        const double grown = max_norm(entry.half_size) + probe_size_;
        double scale = finest;
        while (grown * scale > 0.5 - 2 * cell_margin || max_norm(entry.middle) * scale > farthest_cell)
            scale /= tier_ratio;
        // A tier costs more than testing every projectile against a few large boxes.
        if (scale != finest && oversized_.count < oversized_.items.size()) {
            oversized_.push(entry.slot);
            continue;
        }
        if (std::find(scales_.begin(), scales_.end(), scale) == scales_.end()) scales_.push(scale);
        enter(entry, scale);
        bounds_.include(Aabb::around(entry.middle, entry.half_size));
        // The grid is crowded once there is an excess group for every four objects.
        if (excess_ > entry_count_ / 4) return false;
    }
    return true;
}

/// Enters an object in each cell of a tier that its grown box touches.
void Grid::enter(const Entry& entry, double scale) {
    const Vec3 centre = entry.middle * scale;
    const Vec3 half = (entry.half_size + all_axes(probe_size_)) * scale + all_axes(cell_margin);
    const AxisSpan x(0, centre.x - half.x, centre.x + half.x);
    const AxisSpan y(1, centre.y - half.y, centre.y + half.y);
    const AxisSpan z(2, centre.z - half.z, centre.z + half.z);
    // `spans` has a bit for each axis on which the box is in two cells. The loop counts down through its subsets.
    const unsigned spans = (x.count - 1) | (y.count - 1) << 1U | (z.count - 1) << 2U;
    for (unsigned subset = spans + 1; subset != 0;) {
        subset = (subset - 1) & spans;
        const unsigned i = subset & 1U;
        const unsigned j = subset >> 1U & 1U;
        const unsigned k = subset >> 2U;
        const Vec3 cell{x.first_cell + i, y.first_cell + j, z.first_cell + k};
        const std::uint32_t bucket = bucket_of(cell_key(splat<double>(cell)), scale);
        occupied_[bucket] |= x.sub_cells[i] & y.sub_cells[j] & z.sub_cells[k];
        append(bucket, entry.slot, centre - cell, entry.bounding_radius * scale + cell_margin);
    }
}

/// Appends a sphere to a bucket's chain. The centre, which is relative to its cell, and the radius are in cells.
void Grid::append(std::uint32_t bucket, Slot slot, const Vec3& centre, double radius) {
    std::uint32_t& first = buckets_[bucket];
    std::uint32_t at = first == 0 ? 0 : members_[first].last;
    if (at == 0 || members_[at].count == width_of<Four>) {
        constexpr float none = std::numeric_limits<float>::quiet_NaN();
        assert(group_count_ <= 8 * std::uint64_t{capacity_});
        std::uint32_t& link = at == 0 ? first : members_[at].next;
        link = group_count_;
        at = group_count_;
        ++group_count_;
        groups_[at] = {.radius = {none, none, none, none}};
        members_[at] = {};
        members_[first].last = at;
        ++members_[first].length;
        if (members_[first].length > longest_wanted_) ++excess_;
    }
    Group& group = groups_[at];
    const auto local = vec_cast<Vec3f>(centre);
    const std::uint32_t i = members_[at].count;
    assert(i < width_of<Four>);
    ++members_[at].count;
    group.x[i] = local.x;
    group.y[i] = local.y;
    group.z[i] = local.z;
    group.radius[i] = static_cast<float>(radius);
    members_[at].slots[i] = slot;
}

bool Grid::for_each_near(const Probe& probe, FunctionRef<void(Slot)> visit) const {
    for (const Slot slot : oversized_) visit(slot);
    const double room = probe_size_ - probe.padding;
    if (max_norm(probe.half) <= room) return visit_cells(probe, visit);

    // A long probe is clipped to the objects' bounds by the slab method, and what is left is cut into pieces that fit.
    const double rounding = merge_rounding * (max_norm(probe.middle) + max_norm(probe.half));
    const Aabb among = bounds_.grown(probe.padding + rounding);
    double first = -1;
    double last = 1;
    for (const auto axis : coordinates) {
        if (probe.half.*axis == 0) continue;
        const double low = (among.low.*axis - probe.middle.*axis) / probe.half.*axis;
        const double high = (among.high.*axis - probe.middle.*axis) / probe.half.*axis;
        first = max(first, min(low, high));
        last = min(last, max(low, high));
    }
    if (scales_.count == 0 || first > last) return true;
    const double length = max_norm(probe.half) * (last - first) / 2;
    if (length >= (room - rounding) * most_pieces_) return false;
    const auto pieces = static_cast<std::uint32_t>(length / (room - rounding)) + 1;
    const double half_share = (last - first) / (2 * pieces);
    for (std::uint32_t i = 0; i < pieces; ++i) {
        const Probe piece{probe.middle + probe.half * (first + half_share * (2 * i + 1)), probe.half * half_share,
                          probe.padding + rounding};
        if (!visit_cells(piece, visit)) return false;
    }
    return true;
}

/// Visits the objects near a probe that fits in one cell. Returns false if a chain is too long.
bool Grid::visit_cells(const Probe& probe, FunctionRef<void(Slot)> visit) const {
    for (const double scale : scales_) {
        const Xyz<double> position = splat<double>(probe.middle * scale);
        const Xyz<double> cell = cell_of(position);
        const LocalProbe here{vec_cast<Vec3f>(position - cell), vec_cast<Vec3f>(probe.half * scale),
                              static_cast<float>(probe.padding * scale)};
        std::uint32_t length = 0;
        for (std::uint32_t at = first_group(bucket_of(cell_key(cell), scale)); at != 0; at = members_[at].next) {
            ++length;
            if (length > longest_chain) return false;
            for (unsigned lanes = touches(here, groups_[at]); lanes != 0; lanes &= lanes - 1)
                visit(members_[at].slots[static_cast<std::size_t>(std::countr_zero(lanes))]);
        }
    }
    return true;
}

}  // namespace deadeye::detail
