#pragma once

// What a game for Windows has defined before it comes to Deadeye: the real windows.h where there is one.

#include "unreal_stand_in.hpp"

#if defined(_WIN32)
#undef TEXT
#include <windows.h>
#else
#define near
#define far
#define pascal
#define IN
#define OUT
#define OPTIONAL
#define interface struct
#endif

// Microsoft's header has these three. MinGW's keeps them from C++.
#define small char
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
