#pragma once

// An object that allocates once describes its arrays in one function, `allocate(Arena&)`. That runs twice: first to add
// up their sizes, and then to point them into the block. So the sizes and the layout cannot disagree.

#include <new>

#include "deadeye/allocator.hpp"
#include "math/base.hpp"

namespace deadeye::detail {

/// A bump allocator, which hands out consecutive arrays of one zeroed block. Without a block it only adds up sizes.
class Arena {
public:
    explicit Arena(std::byte* block = nullptr) : block_(block) {}

    template <class T>
    T* take(std::uint64_t count) {
        static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= alignment);
        const std::uint64_t start = used_;
        used_ += (count * sizeof(T) + alignment - 1) / alignment * alignment;
        return block_ ? reinterpret_cast<T*>(block_ + start) : nullptr;
    }
    /// As `take`, but the array starts on a cache line.
    template <class T>
    T* take_on_cache_line(std::uint64_t count) {
        auto* const bytes = take<std::byte>(count * sizeof(T) + (cache_line - 1));
        const std::uintptr_t padding = (0 - reinterpret_cast<std::uintptr_t>(bytes)) % cache_line;
        return reinterpret_cast<T*>(bytes + padding);
    }
    [[nodiscard]] std::uint64_t used() const { return used_; }

private:
    static constexpr std::size_t alignment = 8;    ///< Bytes. Doubles need it, and `malloc` gives at least that.
    static constexpr std::size_t cache_line = 64;  ///< Bytes, on x86-64 and most ARM processors.
    std::byte* block_;
    std::uint64_t used_ = 0;
};

/// The object at the start of a block from `create_in_block`, or null.
template <class Core>
Core* core_of(const Block& block) {
    return reinterpret_cast<Core*>(block.data());
}

/// Points the core's arrays into its own block.
template <class Core>
void allocate(Core& core, Arena& arena) {
    arena.take<Core>(1);
    core.allocate(arena);
}

/// One allocation that holds a copy of `core` and then the arrays that its `allocate(Arena&)` takes.
template <class Core>
Status create_in_block(Block& block, const Allocator& allocator, Core core) {
    Arena sizes;
    allocate(core, sizes);
    DEADEYE_TRY(require(sizes.used() <= std::numeric_limits<std::size_t>::max() / 2, Status::out_of_memory));
    block = Block(allocator).another(static_cast<std::size_t>(sizes.used()));
    DEADEYE_TRY(require(block.data() != nullptr, Status::out_of_memory));
    Arena arena(block.data());
    Core* const created = ::new (block.data()) Core(core);
    allocate(*created, arena);
    assert(arena.used() == sizes.used());
    return Status::ok;
}

}  // namespace deadeye::detail
