#pragma once

// Generated triangle meshes, for tests and benchmarks.

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "deadeye/mesh.hpp"
#include "support/random.hpp"

namespace deadeye::testing {

struct Triangles {
    std::vector<Vec3> vertices;
    std::vector<std::uint32_t> indices;

    [[nodiscard]] std::size_t size() const { return indices.size() / 3; }
    [[nodiscard]] std::array<Vec3, 3> operator[](std::size_t face) const {
        return {vertices[indices[3 * face]], vertices[indices[3 * face + 1]], vertices[indices[3 * face + 2]]};
    }
    [[nodiscard]] Mesh mesh(const MeshOptions& options = {}) const { return *Mesh::create(vertices, indices, options); }

    void add(const Vec3& a, const Vec3& b, const Vec3& c) {
        for (const Vec3& corner : {a, b, c}) {
            indices.push_back(static_cast<std::uint32_t>(vertices.size()));
            vertices.push_back(corner);
        }
    }
    void add_parallelogram(const Vec3& corner, const Vec3& first, const Vec3& second) {
        add(corner, corner + first, corner + first + second);
        add(corner, corner + first + second, corner + second);
    }
    /// Its faces look outwards.
    void add_box(const Vec3& low, const Vec3& high) {
        const std::array<Vec3, 3> edges{Vec3{high.x - low.x}, Vec3{0, high.y - low.y}, Vec3{0, 0, high.z - low.z}};
        for (std::size_t i = 0; i < 3; ++i) {
            add_parallelogram(low, edges[(i + 2) % 3], edges[(i + 1) % 3]);
            add_parallelogram(low + edges[i], edges[(i + 1) % 3], edges[(i + 2) % 3]);
        }
    }
    /// Joins the vertices from `first` on, which are in rows of `columns`.
    void join_grid(std::uint32_t first, std::uint32_t rows, std::uint32_t columns) {
        for (std::uint32_t row = 1; row < rows; ++row) {
            for (std::uint32_t column = 1; column < columns; ++column) {
                const std::uint32_t i = first + row * columns + column;
                indices.insert(indices.end(), {i, i - 1, i - columns, i - 1, i - columns - 1, i - columns});
            }
        }
    }
    void turn_inside_out() {
        for (std::size_t i = 0; i < indices.size(); i += 3) std::swap(indices[i], indices[i + 1]);
    }
};

inline double hill_height(double x, double y) {
    return 6 * std::sin(x / 41) * std::cos(y / 53) + 1.5 * std::sin(x / 9.1 + y / 13) +
           0.2 * std::sin(1.7 * x) * std::sin(1.3 * y);
}

/// Rolling hills about the origin, of `cells` by `cells` squares. Every coordinate is a float.
inline Triangles terrain(std::uint32_t cells, double cell_size) {
    Triangles hills;
    for (std::uint32_t row = 0; row <= cells; ++row) {
        for (std::uint32_t column = 0; column <= cells; ++column) {
            const double x = (column - cells / 2.0) * cell_size;
            const double y = (row - cells / 2.0) * cell_size;
            hills.vertices.push_back(vec_cast<Vec3>(vec_cast<Vec3f>(Vec3{x, y, hill_height(x, y)})));
        }
    }
    hills.join_grid(0, cells + 1, cells + 1);
    return hills;
}

/// A closed, spiky surface that lies 6 to 10 from its centre. Its poles have slivers and faces without area.
inline Triangles cave(Random& random, const Vec3& centre) {
    constexpr std::uint32_t rings = 13, sectors = 20;
    Triangles shell;
    for (std::uint32_t ring = 0; ring < rings; ++ring) {
        const bool is_pole = ring == 0 || ring == rings - 1;
        const double tilt = ring == 1 ? 1e-5 : pi * ring / (rings - 1);
        for (std::uint32_t sector = 0; sector < sectors; ++sector) {
            const double turn = 2 * pi * sector / sectors;
            const double out = is_pole ? 0 : std::sin(tilt);
            const double distance = is_pole || ring == 1 ? 8 : random.between(6, 10);
            shell.vertices.push_back(centre +
                                     Vec3{out * std::cos(turn), out * std::sin(turn), std::cos(tilt)} * distance);
        }
        shell.vertices.push_back(shell.vertices[shell.vertices.size() - sectors]);
    }
    shell.join_grid(0, rings, sectors + 1);
    return shell;
}

}  // namespace deadeye::testing
