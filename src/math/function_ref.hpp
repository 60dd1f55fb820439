#pragma once

namespace deadeye::detail {

/// A reference to a callable, which must outlive it. Unlike a template parameter, it lets a solver be compiled once.
template <class Signature>
class FunctionRef;

template <class R, class... Args>
class FunctionRef<R(Args...)> {
public:
    template <class F>
    FunctionRef(const F& f)
        : callable_(static_cast<const void*>(&f)),
          call_([](const void* callable, Args... args) -> R { return (*static_cast<const F*>(callable))(args...); }) {}
    R operator()(Args... args) const { return call_(callable_, args...); }

private:
    const void* callable_;
    R (*call_)(const void*, Args...);
};

}  // namespace deadeye::detail
