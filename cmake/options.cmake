# Warnings, and the floating-point rules that keep results the same everywhere. They come after the host's own flags.
function(deadeye_set_options target)
  # CMake refuses a C++ feature for a target in a folder that has not enabled C++.
  target_compile_features(${target} PRIVATE cxx_std_20 INTERFACE $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /fp:precise $<$<CXX_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                                             -ffp-contract=off $<$<BOOL:${DEADEYE_WERROR}>:-Werror>)
    # GCC 12 reports overlaps that cannot happen inside std::string (its bug 105329).
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
    # In a unity build, GCC takes each source for a header, and Clang sees locals shadow other files' private names.
    if(CMAKE_UNITY_BUILD)
      target_compile_options(${target} PRIVATE $<IF:$<CXX_COMPILER_ID:GNU>,-Wno-subobject-linkage,-Wno-shadow>)
    endif()
  endif()
endfunction()

# For code that must also run where there are no exceptions, RTTI or errno.
function(deadeye_set_core_options target)
  deadeye_set_options(${target})
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -fno-fast-math -ffp-contract=off -fno-math-errno -fno-exceptions -fno-rtti
                                             -fno-strict-aliasing -ffunction-sections)
    # Left alone, compilers load a caller's freshly stored x and y as one pair, which stalls. SIMD here is explicit.
    target_compile_options(${target} PRIVATE $<IF:$<CXX_COMPILER_ID:GNU>,-fno-tree-slp-vectorize,-fno-slp-vectorize>)
    target_compile_definitions(${target} PRIVATE DEADEYE_NO_SLP)
    # Otherwise GCC copies structs of registers through the stack in halves, and reading them back whole stalls.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=2048>)
    # With this analysis, GCC 12 can forget that a function reads a struct which it passes on by value, and then drops the
    # caller's stores to it. It shows where sources are compiled together, as in a unity build.
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 11)
      target_compile_options(${target} PRIVATE -fno-ipa-modref)
    endif()
    # The modules share a namespace, so in one unit their names shadow each other. The install test checks file by file.
    if(CMAKE_UNITY_BUILD)
      target_compile_options(${target} PRIVATE -Wno-shadow)
    endif()
  endif()
endfunction()
