#pragma once

#include "deadeye/snapshot.hpp"
#include "math/arena.hpp"
#include "motion/hermite.hpp"

namespace deadeye::detail {

inline const Snapshot& lift(const Snapshot& snapshot) { return snapshot; }
Snapshot lift(const Snapshot2& snapshot);
Status check(const Snapshot& snapshot);

template <Vector V>
BasicView<V> lower(const View& view) {
    if constexpr (V::dimensions == 3)
        return view;
    else
        return {view.time, vec_cast<V>(view.position), vec_cast<V>(view.velocity), turn_of(view.rotation).z, view.epoch,
                view.stale};
}

/// One kept snapshot, in one cache line.
struct Knot {
    double time;
    Body body;
    std::uint32_t epoch;
    bool given_velocity, has_rotation, given_spin;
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
    Timeline(Ring& ring, Knot* knots, KnotSpin* spins, std::uint32_t capacity)
        : ring_(ring), knots_(knots), spins_(spins), capacity_(capacity) {}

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
        return i + 1 < size() && (*this)[i].epoch == (*this)[i + 1].epoch;
    }
    /// The time of the earliest knot since the last teleport.
    [[nodiscard]] double epoch_start() const;
    [[nodiscard]] Hermite segment(std::uint32_t i) const {
        return {(*this)[i].body, (*this)[i + 1].body, (*this)[i + 1].time - (*this)[i].time};
    }

    /// Interpolates between knots. Where there is no next one, it extrapolates for `max_extrapolation` and then rests.
    [[nodiscard]] View view(double time, double max_extrapolation) const;

    /// Puts a snapshot in its place, at the cost of the oldest when full. Returns false for a repeat or one too old.
    bool insert(const Snapshot& snapshot);
    void drop_newest() { --ring_.size; }
    void clear() { ring_ = {}; }
    /// From one of the same capacity.
    void copy_from(const Timeline& other) {
        ring_ = other.ring_;
        std::copy_n(other.knots_, capacity_, knots_);
        if (spins_) std::copy_n(other.spins_, capacity_, spins_);
    }

private:
    [[nodiscard]] std::uint32_t place(std::uint32_t i) const {
        return ring_.first + i - (ring_.first + i >= capacity_ ? capacity_ : 0);
    }
    void estimate_rates(std::uint32_t i);

    Ring& ring_;
    Knot* knots_;
    KnotSpin* spins_;
    std::uint32_t capacity_;
};

/// The storage of many timelines.
class Timelines {
public:
    static constexpr bool is_valid_length(std::uint32_t length) { return length >= 4 && length <= 4096; }

    Timelines(std::uint32_t count, std::uint32_t length, bool with_spins)
        : count_(count), length_(length), with_spins_(with_spins) {}

    void lay_out(Arena& arena) {
        rings_ = arena.take<Timeline::Ring>(count_);
        knots_ = arena.take_on_cache_line<Knot>(std::uint64_t{count_} * length_);
        spins_ = arena.take<KnotSpin>(with_spins_ ? std::uint64_t{count_} * length_ : 0);
    }
    Timeline operator[](std::size_t slot) const {
        return {rings_[slot], knots_ + slot * length_, with_spins_ ? spins_ + slot * length_ : nullptr, length_};
    }

private:
    std::uint32_t count_, length_;
    bool with_spins_;
    Timeline::Ring* rings_ = nullptr;
    Knot* knots_ = nullptr;
    KnotSpin* spins_ = nullptr;
};

/// The clock that extrapolation runs on: true time up to `limit`, then slowing evenly to a halt.
struct Coasting {
    static constexpr double braking_time = 0.2;
    double elapsed, pace;

    Coasting(double age, double limit) {
        const double braking = std::clamp(age - limit, 0.0, braking_time);
        pace = 1 - braking / braking_time;
        elapsed = smaller(age, limit) + braking * (1 + pace) / 2;
    }
};

/// Dead reckoning by one of the classic models.
Body reckon(Model model, const Motion& from, double elapsed);

}  // namespace deadeye::detail
