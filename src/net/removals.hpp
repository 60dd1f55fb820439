#pragma once

#include "deadeye/world.hpp"
#include "math/hasher.hpp"
#include "world/projectiles.hpp"

namespace deadeye::detail {

/// Takes projectiles out of a world by their labels, many in one pass over it. Handles would not do: a late joiner has
/// projectiles from a saved world, which it never saw fired.
template <Vector V>
class Removals {
public:
    explicit Removals(BasicWorld<V>& world) : world_(world) {}
    Removals(const Removals&) = delete;
    Removals& operator=(const Removals&) = delete;
    ~Removals() { flush(); }

    void add_pellet(const Label& label) { add({.label = label, .is_whole_shot = false}); }
    void add_shot(const Label& label) { add({.label = label, .is_whole_shot = true}); }

    /// To be called before a projectile of this shot is added or looked for, so that no earlier removal takes it.
    void settle_shot(const Label& label) {
        const auto is_of_shot = [&](const Entry& entry) { return is_same_shot(entry.label, label); };
        if (any_of(std::span(entries_).first(count_), is_of_shot)) flush();
    }

private:
    struct Entry {
        Label label;
        bool is_whole_shot;
    };
    /// Labels are gathered up to this many, and then removed in one pass.
    static constexpr std::size_t batch = 64;
    /// A Bloom filter with one hash rules most projectiles out. With 4,096 bits, a full batch lets 1 in 64 by.
    static constexpr std::size_t filter_words = 64;

    static std::size_t filter_bit(const Label& label) {
        Hasher hasher;
        hasher.add(label.owner, label.shot);
        return static_cast<std::size_t>(hasher.value() % (64 * filter_words));
    }

    void add(const Entry& entry) {
        if (count_ == batch) flush();
        entries_[count_] = entry;
        ++count_;
        const std::size_t bit = filter_bit(entry.label);
        filter_[bit / 64] |= std::uint64_t{1} << bit % 64;
    }

    [[nodiscard]] bool is_listed(const Label& label) const {
        const std::size_t bit = filter_bit(label);
        if ((filter_[bit / 64] >> bit % 64 & 1U) == 0) return false;
        return any_of(std::span(entries_).first(count_), [&](const Entry& entry) {
            return entry.is_whole_shot ? is_same_shot(entry.label, label) : is_same_pellet(entry.label, label);
        });
    }

    void flush() {
        if (count_ == 0) return;
        const ProjectileArrays live = world_.projectiles();
        for (std::size_t i = live.label.size(); i-- > 0;) {
            if (is_listed(live.label[i])) world_.remove(live.handle[i]);
        }
        count_ = 0;
        filter_ = {};
    }

    BasicWorld<V>& world_;
    std::array<Entry, batch> entries_{};
    std::size_t count_ = 0;
    std::array<std::uint64_t, filter_words> filter_{};
};

}  // namespace deadeye::detail
