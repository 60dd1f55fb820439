#pragma once

// How the generated C functions take their arguments, and hand back their results.

#include "c_api/generated/conversions.hpp"
#include "math/traps.hpp"
#include "scene/flat.hpp"

namespace deadeye::c {

/// An array argument, which may be null only when it is empty.
class Array {
public:
    template <class T>
    Array(const T* items, std::size_t length) : is_given_(items != nullptr || length == 0) {}
    explicit operator bool() const { return is_given_; }

private:
    bool is_given_;
};

/// The npm package's module is only called by its own JavaScript, which makes these checks itself.
template <class... Pointers>
DEADEYE_INLINE bool all_given(const Pointers&... pointers) {
    return detail::favours_small_code || (static_cast<bool>(pointers) && ...);
}

/// The C++ twin of a struct. It may refer to arrays in that struct.
template <class C>
DEADEYE_NOINLINE Twin<C> in(const C* given) {
    Twin<C> twin{};
    carry_in(*given, twin);
    return twin;
}

/// The same, for an object that may be 2D.
template <class C>
Twin<C> in(const C* given, bool is_flat) {
    Twin<C> twin = in(given);
    if (!is_flat) return twin;
    flatten(twin);
    if constexpr (requires { twin.extent; })
        twin.extent = detail::solid_extent(twin.shape, vec_cast<Vec2>(twin.extent));
    return twin;
}

/// Whether a struct asks for 2D. Some of those from 1.0 cannot.
template <class C>
bool is_flat(const C* given) {
    if constexpr (requires { given->flat; })
        return given->flat != 0;
    else
        return false;
}

template <class T>
std::optional<T> if_given(const T* value) {
    return value ? std::optional<T>(*value) : std::nullopt;
}
inline Allocator if_given(const deadeye_allocator* allocator) { return allocator ? in(allocator) : Allocator{}; }

template <class Holder, class Value>
Holder with_values(Holder holder, std::span<const Value> values) {
    holder.values = values;
    return holder;
}

template <class C, class P>
DEADEYE_NOINLINE void put(C* out, const P& value) {
    *out = {};
    carry_out(value, *out);
}

/// The twin of a struct that a call changes. It is written back at the end of the statement.
template <class C>
class InOut {
public:
    explicit InOut(C* given) : given_(given), twin_(given ? in(given) : Twin<C>{}) {}
    InOut(const InOut&) = delete;
    InOut& operator=(const InOut&) = delete;
    ~InOut() {
        if (given_) put(given_, twin_);
    }

    Twin<C>& value() { return twin_; }
    Twin<C>* pointer() { return given_ ? &twin_ : nullptr; }

private:
    C* given_;
    Twin<C> twin_;
};

inline deadeye_status code(Status status) { return static_cast<deadeye_status>(status); }

/// A shot is written whatever its status, as it then tells which came closest.
template <class C, class P>
deadeye_status give(C* out, const P& value) {
    put(out, value);
    if constexpr (std::is_base_of_v<Shot, P>)
        return code(value.status);
    else
        return DEADEYE_STATUS_OK;
}

/// Writes the value only if there is one.
template <class C, class P>
deadeye_status give(C* out, const Result<P>& result) {
    if (result) put(out, *result);
    return code(result.status);
}

template <class C, class P>
deadeye_status give(C* out, const std::optional<P>& value) {
    return value ? give(out, *value) : DEADEYE_STATUS_UNREACHABLE;
}

/// The count is wanted with `full` too.
inline deadeye_status give_count(std::size_t* out, const Result<std::size_t>& count) {
    *out = *count;
    return code(count.status);
}

template <class T>
deadeye_status give_count(std::size_t* out, const Written<T>& written) {
    return give_count(out, Result<std::size_t>{written.status, written ? written.size() : written.needed});
}

template <class P, class C>
deadeye_status copy_items(std::span<const P> from, C* to, std::size_t capacity, std::size_t* out_count) {
    const bool fits = from.size() <= capacity;
    for (std::size_t i = 0; fits && i < from.size(); ++i) put(to + i, from[i]);
    return give_count(out_count, {detail::require(fits, Status::full), from.size()});
}

/// Lets a C++ call fill the caller's array with its own smaller structs, which are then widened from the last one back.
template <class C>
class InPlace {
public:
    using P = Twin<C>;
    static_assert(sizeof(P) <= sizeof(C) && alignof(P) <= alignof(C));

    InPlace(C* items, std::size_t capacity) : items_(items), capacity_(capacity) {}
    [[nodiscard]] std::span<P> span() const { return {reinterpret_cast<P*>(items_), capacity_}; }

    deadeye_status finish(std::size_t* out_count, const Written<P>& written) const {
        for (std::size_t i = written.size(); i-- > 0;) {
            P item;
            std::memcpy(static_cast<void*>(&item), span().data() + i, sizeof(P));
            put(items_ + i, item);
        }
        return give_count(out_count, written);
    }

private:
    C* items_;
    std::size_t capacity_;
};

}  // namespace deadeye::c
