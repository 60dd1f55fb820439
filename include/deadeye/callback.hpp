#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <type_traits>

namespace deadeye {

/// Holds a copy of a small callable without allocating: a function, or a lambda with up to 48 bytes of plain captures.
/// Pass anything larger through `std::cref`. One made from a null function pointer is empty, and tests false.
template <class Signature>
class Callback;

template <class R, class... Args>
class Callback<R(Args...)> {
public:
    Callback() = default;

    template <class F>
        requires(!std::is_same_v<F, Callback> && std::is_invocable_r_v<R, const F&, Args...>)
    Callback(F callable)
        : call_([](const void* stored, Args... args) -> R {
              return (*std::launder(static_cast<const F*>(stored)))(args...);
          }) {
        static_assert(sizeof(F) <= sizeof(storage_) && alignof(F) <= alignof(double) &&
                          std::is_trivially_copy_constructible_v<F> && std::is_trivially_destructible_v<F>,
                      "this callable is too large or owns memory: capture by reference, or pass std::cref(callable)");
        ::new (static_cast<void*>(storage_.data())) F(callable);
        if constexpr (requires { requires std::is_same_v<typename F::Tagged, F>; }) tag_ = F::callback_tag;
        if constexpr (std::is_pointer_v<F>) {
            if (callable == nullptr) call_ = nullptr;
        }
    }

    explicit operator bool() const { return call_ != nullptr; }
    R operator()(Args... args) const { return call_(storage_.data(), args...); }

    /// Not part of the API. The callable, if it is one of the library's own types that it has a quicker way to use.
    template <class F>
    [[nodiscard]] const F* stored() const {
        return tag_ == F::callback_tag ? std::launder(reinterpret_cast<const F*>(storage_.data())) : nullptr;
    }

private:
    alignas(double) std::array<std::byte, 48> storage_{};
    R (*call_)(const void*, Args...) = nullptr;
    std::size_t tag_ = 0;
};

}  // namespace deadeye
