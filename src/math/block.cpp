// A block of zeroed memory that owns itself. It comes from the host's allocator if there is one, or else from calloc.

#include <cstdlib>

#include "deadeye/allocator.hpp"
#include "math/base.hpp"

namespace deadeye::detail {

Block::Block(Block&& other) noexcept
    : allocator_(other.allocator_), data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}

Block& Block::operator=(Block&& other) noexcept {
    Block taken(std::move(other));
    std::swap(allocator_, taken.allocator_);
    std::swap(data_, taken.data_);
    std::swap(size_, taken.size_);
    return *this;
}

Block::~Block() {
    if (!allocator_.allocate)
        std::free(data_);
    else if (data_ && allocator_.release)
        allocator_.release(data_, size_, allocator_.user);
}

Block Block::another(std::size_t bytes) const {
    Block block(allocator_);
    void* memory = allocator_.allocate ? allocator_.allocate(bytes, allocator_.user) : std::calloc(bytes, 1);
    if (!memory) return block;
    if (allocator_.allocate) std::memset(memory, 0, bytes);
    block.data_ = static_cast<std::byte*>(memory);
    block.size_ = bytes;
    return block;
}

}  // namespace deadeye::detail
