// The module's heap, in place of the C library's, which is ten times the code.
//
// The library allocates a few large blocks, and only when something is created, so one free list does well. It is kept
// in order of address, so that neighbours join up.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>

namespace {

struct alignas(16) Chunk {
    std::size_t size;  ///< With this header.
    Chunk* next;       ///< While it is free.
};

constexpr std::size_t page_size = 65536;
Chunk* free_chunks = nullptr;

Chunk* after(Chunk* chunk, std::size_t bytes) { return chunk + bytes / sizeof(Chunk); }

void give_back(Chunk* chunk) {
    Chunk* before = nullptr;
    Chunk** link = &free_chunks;
    for (; *link && *link < chunk; link = &before->next) before = *link;
    chunk->next = *link;
    *link = chunk;
    for (Chunk* const lower : {chunk, before}) {
        if (!lower || !lower->next || after(lower, lower->size) != lower->next) continue;
        lower->size += lower->next->size;
        lower->next = lower->next->next;
    }
}

/// From the front of the first chunk that is large enough, or null.
Chunk* take(std::size_t size) {
    Chunk** link = &free_chunks;
    while (*link && (*link)->size < size) link = &(*link)->next;
    Chunk* const chunk = *link;
    if (!chunk) return nullptr;
    *link = chunk->next;
    if (chunk->size > size) {
        *link = after(chunk, size);
        **link = {chunk->size - size, chunk->next};
    }
    chunk->size = size;
    return chunk;
}

}  // namespace

extern "C" {

/// Growing the memory replaces its buffer, so JavaScript must make its views again.
__attribute__((import_module("host"), import_name("grown"))) void host_grown();

__attribute__((export_name("calloc"))) void* calloc(std::size_t count, std::size_t each) {
    const std::uint64_t bytes = std::uint64_t{count} * each;
    if (bytes > SIZE_MAX / 2) return nullptr;
    const std::size_t size = (bytes + 2 * sizeof(Chunk) - 1) / sizeof(Chunk) * sizeof(Chunk);
    Chunk* chunk = take(size);
    if (!chunk) {
        const std::size_t pages = (size + page_size - 1) / page_size;
        const std::size_t first_page = __builtin_wasm_memory_grow(0, pages);
        if (first_page == SIZE_MAX) return nullptr;
        host_grown();
        auto* const fresh = reinterpret_cast<Chunk*>(first_page * page_size);  // NOLINT(performance-no-int-to-ptr)
        fresh->size = pages * page_size;
        give_back(fresh);
        chunk = take(size);
    }
    return std::memset(chunk + 1, 0, bytes);
}

__attribute__((export_name("free"))) void free(void* block) {
    if (block) give_back(static_cast<Chunk*>(block) - 1);
}

/// For a struct, this loop is several times quicker than any way that JavaScript has to copy it.
__attribute__((export_name("bridge_copy"), no_builtin)) void bridge_copy(std::uint64_t* to, const std::uint64_t* from,
                                                                         std::size_t bytes) {
    std::size_t i = 0;
    for (; i < bytes / 8; ++i) to[i] = from[i];
    if (bytes % 8 != 0) __builtin_memcpy(to + i, from + i, 4);
}

}  // extern "C"
