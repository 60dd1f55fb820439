#pragma once

#include <cstddef>

namespace deadeye {

/// The host's memory. Set both functions, or neither for `malloc` and `free`.
struct Allocator {
    /// Returns `bytes` bytes, aligned as `malloc` aligns them, or null when there are none.
    void* (*allocate)(std::size_t bytes, void* user) = nullptr;
    /// Takes back a block, with the size that it was asked for at.
    void (*release)(void* block, std::size_t bytes, void* user) = nullptr;
    void* user = nullptr;  ///< Passed to both functions.
};

namespace detail {

/// What the C API may do and C++ programs may not, such as to run 2D on the 3D types. Not part of the API.
struct ForBindings;

/// Owns one block from an Allocator. Not part of the API.
class Block {
public:
    Block() = default;
    explicit Block(const Allocator& allocator) : allocator_(allocator) {}
    Block(Block&& other) noexcept;
    Block& operator=(Block&& other) noexcept;
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block();

    /// A new, zeroed block from the same allocator. Its data is null if there was no memory.
    [[nodiscard]] Block another(std::size_t bytes) const;
    [[nodiscard]] std::byte* data() const { return data_; }
    [[nodiscard]] std::size_t size() const { return size_; }

private:
    Allocator allocator_;
    std::byte* data_ = nullptr;
    std::size_t size_ = 0;
};

}  // namespace detail
}  // namespace deadeye
