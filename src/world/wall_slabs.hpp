#pragma once

// Lists what a penetrating shot goes through in one wall.

#include <new>

#include "scene/mesh_sweep.hpp"
#include "world/chord.hpp"

namespace deadeye::detail {

/// One solid or sheet, along the line that a shot's centre takes. The line's move has length 1, so `fraction` and
/// `exit` are the distances at which it goes in and out. A slab whose `exit` is `never` cannot be passed.
struct Slab : Impact {
    Vec3 exit_normal{};
    std::uint32_t exit_part = 0;
    bool is_sheet = false;     ///< It is a face with no thickness, and counts as its material's `sheet_thickness`.
    ProbeSet open_probes = 0;  ///< Those that have gone in by its front, and have not yet come out of a back face.

    [[nodiscard]] bool is_open() const { return open_probes != 0; }
};

/// Slabs may overlap. There is room for far more than one wall is ever built of, and the list still fits on the stack.
/// That room is over 8 KB, and most walls are one slab, so it is not initialised as a FixedVector's would be.
class Slabs {
public:
    Slabs() {}  // The union would delete a defaulted one.

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool is_full() const { return size_ == capacity; }
    [[nodiscard]] Slab* begin() { return items_; }
    [[nodiscard]] Slab* end() { return items_ + size_; }
    Slab& operator[](std::size_t index) {
        assert(index < size_);
        return items_[index];
    }
    Slab& back() { return (*this)[size_ - 1]; }

    /// Appends a slab. If the list is full, the slab is dropped.
    void push(const Slab& slab) {
        if (is_full()) return;
        ::new (items_ + size_) Slab(slab);
        ++size_;
    }
    /// Keeps only the first `size`.
    void truncate(std::size_t size) {
        assert(size <= size_);
        size_ = size;
    }

private:
    static constexpr std::size_t capacity = 64;

    union {
        Slab items_[capacity];
    };
    std::size_t size_ = 0;
};

struct WallCrossing {
    double clear;  ///< The distance at which the whole shot is out of the wall. Behind a plane it is `never`.
    double seam;   ///< Faces of the wall that are within this distance along the line count as flush.
};

/// Appends the slabs of a wall that is touched at the distance `reached`: at least one, if there is a way through. The
/// list must not be full.
WallCrossing add_slabs(const SceneCore& scene, double time, const Sweep& line, const Impact& wall, double reached,
                       Slabs& slabs);

}  // namespace deadeye::detail
