#pragma once

// What a reconciler has fired and seen, and not yet had an answer to.

#include "deadeye/claim.hpp"
#include "math/arena.hpp"
#include "net/framing.hpp"

namespace deadeye::detail {

/// A short list in order of age, in an arena.
template <class T>
class Pending {
public:
    explicit Pending(std::uint32_t capacity) : capacity_(capacity) {}
    void allocate(Arena& arena) { items_ = arena.take<T>(capacity_); }

    [[nodiscard]] std::span<T> all() const { return {items_, size_}; }
    [[nodiscard]] bool is_full() const { return size_ == capacity_; }
    void add(const T& item) {
        assert(!is_full());
        items_[size_] = item;
        ++size_;
    }
    /// Asks `is_settled` about each item in turn, and removes those that are. Returns whether any was.
    template <class IsSettled>
    bool settle(const IsSettled& is_settled) {
        std::uint32_t kept = 0;
        for (std::uint32_t i = 0; i < size_; ++i) {
            if (is_settled(items_[i])) continue;
            if (kept != i) items_[kept] = items_[i];
            ++kept;
        }
        const bool has_removed = kept < size_;
        size_ = kept;
        return has_removed;
    }

private:
    T* items_ = nullptr;
    std::uint32_t capacity_, size_ = 0;
};

/// An own shot that waits for its verdict.
struct PendingShot {
    Label label;
    double time;  ///< When it began to wait.
    bool is_instant;
    std::uint16_t claim_size;
    std::array<std::uint8_t, max_claim_bytes> claim;  ///< Its message, which is sent again in every packet.
};

/// An own pellet's hit that only one side has had so far.
struct PendingHit {
    Label label;
    double time;  ///< When it began to wait.
    EntityId id;
    std::uint32_t part;
    MaterialId material;
    Vec3 point, normal;
    double hit_time;
    /// The server told of it first. It is kept so that it is not predicted as well, and needs no answer.
    bool is_added;
};

}  // namespace deadeye::detail
