#pragma once

#include <cstdint>
#include <limits>
#include <string>

#include "cli/support/errors.hpp"
#include "deadeye/mesh.hpp"

namespace deadeye::cli {

/// Readers check this as they count, so that a level past a limit is refused before anything is built.
struct LevelSize {
    static constexpr std::uint64_t most_bytes = std::uint64_t{1} << 30U;

    std::uint64_t bytes = 0;
    std::uint64_t triangles = 0;
    std::uint64_t materials = 0;

    /// Throws BadInput, with the limit that is passed.
    void expect_within_limits(const std::string& name) const {
        static_assert(max_mesh_faces == 33'554'432);
        if (bytes > most_bytes) throw BadInput(name + ": a level file is at most 1 GiB; split it into several");
        if (triangles > max_mesh_faces)
            throw BadInput(name + ": a level has at most 33,554,432 triangles; simplify it, or split it into several");
        if (materials > std::numeric_limits<MaterialId>::max())
            throw BadInput(name + ": a level has at most 65,535 materials; merge some");
    }
};

}  // namespace deadeye::cli
