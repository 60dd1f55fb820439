#pragma once

// The memory and the lifetime of the C API's opaque objects.

#include <atomic>

#include "c_api/arguments.hpp"

namespace deadeye::c {

/// The start of every opaque object. It lies in its own `memory`, and lasts while its caller or another object has it.
/// It is aligned for the arrays that some keep after themselves.
struct alignas(8) Opaque {
    detail::Block memory;
    mutable std::atomic<std::uint32_t> owners = 1;
    /// Its callbacks that are under way, on any thread. While there are any, it refuses to be changed.
    mutable std::atomic<std::uint32_t> questions = 0;

    [[nodiscard]] bool is_asking() const { return questions.load(std::memory_order_relaxed) > 0; }
};

/// Lasts for one callback.
class Asking {
public:
    explicit Asking(const Opaque& asker) : asker_(asker) { asker_.questions.fetch_add(1, std::memory_order_relaxed); }
    Asking(const Asking&) = delete;
    Asking& operator=(const Asking&) = delete;
    ~Asking() { asker_.questions.fetch_sub(1, std::memory_order_relaxed); }

private:
    const Opaque& asker_;
};

/// Null if there is no memory. The object is followed by `extra` bytes.
template <class Object>
Object* make(const Allocator& allocator, std::size_t extra = 0) {
    detail::Block memory = detail::Block(allocator).another(sizeof(Object) + extra);
    if (!memory.data()) return nullptr;
    auto* object = ::new (memory.data()) Object;
    object->memory = std::move(memory);
    return object;
}

template <class Object>
void release(const Object* shared) {
    if (!shared || shared->owners.fetch_sub(1, std::memory_order_acq_rel) > 1) return;
    auto* const object = const_cast<Object*>(shared);
    const detail::Block memory = std::move(object->memory);
    object->~Object();
}

template <class Object>
void destroy(Object* object) {
    release(object);
}

/// Most objects only wrap a C++ one.
template <class Object>
auto value_of(Object& object) -> decltype((object.value)) {
    return object.value;
}

template <class Object, class Value>
deadeye_status wrap(Object** out, const Allocator& allocator, Result<Value> made) {
    *out = made ? make<Object>(allocator) : nullptr;
    if (*out) value_of(**out) = std::move(*made);
    return made && !*out ? DEADEYE_STATUS_OUT_OF_MEMORY : code(made.status);
}

/// The same for an object that had to be made first, because its callbacks refer to it.
template <class Object, class Value>
deadeye_status finish(Object* self, Result<Value> made, Object** out) {
    value_of(*self) = std::move(*made);
    *out = made ? self : nullptr;
    if (!made) release(self);
    return code(made.status);
}

/// Keeps another object alive, so that callers may destroy theirs in any order.
template <class Object>
class Kept {
public:
    Kept() = default;
    Kept(const Kept&) = delete;
    Kept& operator=(const Kept&) = delete;
    ~Kept() { release(object_); }

    void reset(const Object* object) {
        if (object) object->owners.fetch_add(1, std::memory_order_relaxed);
        release(std::exchange(object_, object));
    }
    [[nodiscard]] const Object* get() const { return object_; }

private:
    const Object* object_ = nullptr;
};

/// Room for the C++ twins of a caller's array. It grows to the longest, so a steady game allocates nothing.
class Scratch {
public:
    explicit Scratch(const Allocator& allocator = {}) : block_(allocator) {}

    /// What was there is lost, unless there is no memory.
    template <class T>
    Result<std::span<T>> take(std::size_t count) {
        DEADEYE_TRY(make_room(count, sizeof(T)));
        return {Status::ok, {reinterpret_cast<T*>(block_.data()), count}};
    }

    template <class C>
    Result<std::span<Twin<C>>> twins_of(std::span<const C> items, bool is_flat) {
        const Result<std::span<Twin<C>>> twins = take<Twin<C>>(items.size());
        for (std::size_t i = 0; i < twins->size(); ++i) {
            if constexpr (requires(Twin<C> twin) { flatten(twin); })
                ::new (twins->data() + i) Twin<C>(in(&items[i], is_flat));
            else
                ::new (twins->data() + i) Twin<C>(in(&items[i]));
        }
        return twins;
    }

private:
    Status make_room(std::size_t count, std::size_t size) {
        DEADEYE_TRY(
            detail::require(count <= std::numeric_limits<std::size_t>::max() / 2 / size, Status::out_of_memory));
        if (count * size <= block_.size()) return Status::ok;
        detail::Block larger = block_.another(std::max(count * size, 2 * block_.size()));
        DEADEYE_TRY(detail::require(larger.data() != nullptr, Status::out_of_memory));
        block_ = std::move(larger);
        return Status::ok;
    }

    detail::Block block_;
};

}  // namespace deadeye::c

namespace deadeye::detail {

struct ForBindings {
    /// An object of a 3D type that may run in 2D.
    template <class Object, class... Options>
    static Result<Object> create(bool is_flat, const Options&... options) {
        return Object::create_as(is_flat, options...);
    }

    static SharedMesh& shared_by(Mesh& mesh) { return mesh.shared_; }
    static Scene& scene_of(World& world) { return world.scene_; }

    static Written<Event> advance_unless(const Callback<bool()>& is_cancelled, World& world, double end,
                                         std::span<Event> events, const ParallelFor& jobs) {
        return world.advance_unless(is_cancelled, end, events, jobs);
    }
};

}  // namespace deadeye::detail
