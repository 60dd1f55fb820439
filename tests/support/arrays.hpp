#pragma once

#include <vector>

#include "deadeye/vec.hpp"

namespace deadeye::testing {

/// Owns the arrays behind a Columns.
template <class T>
struct Arrays {
    std::vector<T> x, y, z;

    explicit Arrays(std::size_t count = 0) : x(count), y(count), z(count) {}
    template <class V>
    void push(const V& v) {
        x.push_back(static_cast<T>(v.x));
        y.push_back(static_cast<T>(v.y));
        z.push_back(static_cast<T>(v.z));
    }
    BasicVec3<T> operator[](std::size_t i) const { return {x[i], y[i], z[i]}; }
    [[nodiscard]] Columns<const T> in() const { return {x, y, z}; }
    Columns<T> out() { return {x, y, z}; }
};

}  // namespace deadeye::testing
