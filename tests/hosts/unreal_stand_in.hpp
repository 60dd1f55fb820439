#pragma once

// Stands in for Unreal's CoreMinimal.h: the macros and types that matter to Deadeye, in the shapes that Unreal gives
// them.

#include <cstdint>
#include <cstdlib>

#define check(condition)                \
    {                                   \
        if (!(condition)) std::abort(); \
    }
#define checkf(condition, ...) check(condition)
#define verify(condition) check(condition)
#define verifyf(condition, ...) check(condition)
#define ensure(condition) (!!(condition))
#define unimplemented() check(false)
#define PI (3.1415926535897932f)
#define TEXT(text) u##text

using uint32 = std::uint32_t;

// Unreal's default constructors set nothing. These set a value that shows if it is kept.
inline constexpr int unreal_garbage = 12345;

template <class T>
struct TVector {
    union {
        struct {
            T X, Y, Z;
        };
        T XYZ[3];
    };
    TVector() : X(unreal_garbage), Y(unreal_garbage), Z(unreal_garbage) {}
    explicit TVector(T all) : X(all), Y(all), Z(all) {}
    TVector(T first, T second, T third) : X(first), Y(second), Z(third) {}
};

template <class T>
struct TVector2 {
    T X, Y;
    TVector2() : X(unreal_garbage), Y(unreal_garbage) {}
    TVector2(T first, T second) : X(first), Y(second) {}
};

using FVector = TVector<double>;
using FVector3f = TVector<float>;
using FVector2D = TVector2<double>;
