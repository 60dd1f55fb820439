#pragma once

#include <array>
#include <cstdint>

#include "deadeye/allocator.hpp"
#include "deadeye/simd.hpp"
#include "deadeye/status.hpp"

namespace deadeye {

/// The hash of fixed work through one module, and the value that it has on every sound platform.
struct ModuleCheck {
    const char* name = "";     ///< Of the module, such as "aim".
    std::uint64_t hash = 0;    ///< What this build computed.
    std::uint64_t pinned = 0;  ///< What it should have computed.
};

/// What `selfcheck` found.
struct Selfcheck {
    /// `ok`, `flushes_denormals`, `wrong_rounding` or `results_differ`; or why the check could not run.
    Status status = Status::ok;
    std::array<ModuleCheck, 10> modules{};  ///< One for each module of the library.

    explicit operator bool() const { return status == Status::ok; }
};

/// Shows whether this build, on the calling thread, computes the same bits as every other. It takes some tens of
/// milliseconds and about 6 MB.
Selfcheck selfcheck(Simd simd = Simd::automatic, const Allocator& allocator = {});

}  // namespace deadeye
