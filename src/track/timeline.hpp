#pragma once

#include "track/game_values.hpp"
#include "track/reckoning.hpp"

namespace deadeye::detail {

inline const Snapshot& widen(const Snapshot& snapshot) { return snapshot; }
Snapshot widen(const Snapshot2& snapshot);
Status check(const Snapshot& snapshot);

template <Vector V>
BasicSnapshot<V> narrow(const Snapshot& s) {
    if constexpr (V::dimensions == 3) {
        return s;
    } else {
        Snapshot2 flat{.time = s.time,
                       .position = vec_cast<V>(s.position),
                       .epoch = s.epoch,
                       .group = s.group,
                       .values = s.values};
        if (s.velocity) flat.velocity = vec_cast<V>(*s.velocity);
        if (s.acceleration) flat.acceleration = vec_cast<V>(*s.acceleration);
        if (s.rotation) flat.rotation = turn_of(*s.rotation).z;
        if (s.angular_velocity) flat.angular_velocity = s.angular_velocity->z;
        return flat;
    }
}

template <Vector V>
BasicView<V> narrow(const View& view) {
    if constexpr (V::dimensions == 3)
        return view;
    else
        return {.time = view.time,
                .position = vec_cast<V>(view.position),
                .velocity = vec_cast<V>(view.velocity),
                .rotation = turn_of(view.rotation).z,
                .epoch = view.epoch,
                .stale = view.stale,
                .absent = view.absent};
}

/// One kept snapshot, in one cache line.
struct Knot {
    double time;
    Body body;
    std::uint32_t epoch;
    bool given_velocity, has_rotation, given_spin;
    bool is_end;  ///< The entity is not there from this time until the next knot.
};

/// A knot's orientation, apart and in float because many entities have none.
struct KnotSpin {
    std::array<float, 4> rotation;
    Vec3f velocity;
};

/// One entity's latest snapshots in order of time: a view of a ring that Timelines owns.
class Timeline {
public:
    struct Ring {
        std::uint16_t first, size;
    };
    Timeline(Ring& ring, Knot* knots, KnotSpin* spins, double* values, std::uint32_t capacity,
             std::uint32_t value_count)
        : ring_(ring), knots_(knots), spins_(spins), values_(values), capacity_(capacity), value_count_(value_count) {}

    [[nodiscard]] std::uint32_t size() const { return ring_.size; }
    /// 0 is the oldest.
    const Knot& operator[](std::uint32_t i) const { return knots_[place(i)]; }
    [[nodiscard]] const Knot& newest() const { return (*this)[size() - 1]; }
    [[nodiscard]] Spin spin(std::uint32_t i) const;
    [[nodiscard]] Spin newest_spin() const { return spin(size() - 1); }

    /// The last knot at or before `time`, or the first of all.
    [[nodiscard]] std::uint32_t knot_before(double time) const {
        std::uint32_t i = size() - 1;
        while (i > 0 && (*this)[i].time > time) --i;
        return i;
    }
    /// Whether the motion from knot i to the next is continuous.
    [[nodiscard]] bool continues(std::uint32_t i) const {
        if (i + 1 >= size()) return false;
        const Knot &knot = (*this)[i], &next = (*this)[i + 1];
        return knot.epoch == next.epoch && !knot.is_end && !next.is_end;
    }
    /// The time of the earliest knot since the last teleport.
    [[nodiscard]] double epoch_start() const;
    [[nodiscard]] Hermite segment(std::uint32_t i) const {
        return {(*this)[i].body, (*this)[i + 1].body, (*this)[i + 1].time - (*this)[i].time};
    }

    /// Interpolates between knots. Where there is no next one, it extrapolates and then rests.
    [[nodiscard]] View view(double time, const Extrapolation& extrapolation) const;
    /// The game's values, which are interpolated likewise. Only cycles are extrapolated.
    [[nodiscard]] Written<double> values_at(double time, const Extrapolation& extrapolation, const GameValues& rules,
                                            std::span<double> room) const;

    /// Puts a snapshot in its place, at the cost of the oldest when full. Returns false for a repeat or one too old.
    bool insert(const Snapshot& snapshot);
    /// Marks where and when the entity stops being there, at or after its newest knot.
    void end(double time, const Vec3& position);
    void drop_newest() { --ring_.size; }
    void clear() { ring_ = {}; }

private:
    [[nodiscard]] std::uint32_t place(std::uint32_t i) const {
        return ring_.first + i - (ring_.first + i >= capacity_ ? capacity_ : 0);
    }
    [[nodiscard]] double* values_of(std::uint32_t i) const { return values_ + place(i) * value_count_; }
    void copy_knot(std::uint32_t from, std::uint32_t to);
    std::uint32_t make_room(std::uint32_t i);
    void estimate_rates(std::uint32_t i);

    Ring& ring_;
    Knot* knots_;
    KnotSpin* spins_;
    double* values_;
    std::uint32_t capacity_;
    std::size_t value_count_;
};

/// The storage of many timelines.
class Timelines {
public:
    static constexpr bool is_valid_length(std::uint32_t length) { return length >= 4 && length <= 4096; }

    Timelines(std::uint32_t count, std::uint32_t length, bool with_spins, std::uint32_t value_count = 0)
        : count_(count), length_(length), value_count_(value_count), with_spins_(with_spins) {}

    void allocate(Arena& arena) {
        rings_ = arena.take<Timeline::Ring>(count_);
        knots_ = arena.take_on_cache_line<Knot>(std::uint64_t{count_} * knot_stride());
        spins_ = arena.take<KnotSpin>(with_spins_ ? std::uint64_t{count_} * length_ : 0);
        values_ = arena.take<double>(std::uint64_t{count_} * length_ * value_count_);
    }
    Timeline operator[](std::size_t slot) const {
        const std::size_t first = slot * length_;
        KnotSpin* const spins = with_spins_ ? spins_ + first : nullptr;
        Knot* const knots = knots_ + slot * knot_stride();
        return {rings_[slot], knots, spins, values_ + first * value_count_, length_, value_count_};
    }
    /// Games go through their entities in order, so this starts to bring a later one's newest knots into the cache.
    DEADEYE_INLINE void prefetch_after(std::size_t slot) const {
        // A read from memory takes about as long as this many views.
        constexpr std::size_t slots_ahead = 4;
        // A delayed view is usually within this many snapshots of the newest.
        constexpr std::uint32_t knots_read = 3;
        if (slot + slots_ahead >= count_) return;
        const Timeline later = (*this)[slot + slots_ahead];
        if (later.size() < knots_read) return;
        for (std::uint32_t back = 1; back <= knots_read; ++back) prefetch(&later[later.size() - back]);
    }

private:
    /// Entities that are sent together are at the same place in their rings. An odd number of cache lines apart, those
    /// places are spread over the whole cache, where a power of two would crowd them into a few of its sets.
    [[nodiscard]] std::uint32_t knot_stride() const { return length_ | 1U; }

    std::uint32_t count_, length_, value_count_;
    bool with_spins_;
    Timeline::Ring* rings_ = nullptr;
    Knot* knots_ = nullptr;
    KnotSpin* spins_ = nullptr;
    double* values_ = nullptr;
};

}  // namespace deadeye::detail
