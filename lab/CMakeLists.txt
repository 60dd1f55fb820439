find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(utf8cpp REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(deadeye_lab STATIC ${sources})
deadeye_set_core_options(deadeye_lab)
target_include_directories(deadeye_lab PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(deadeye_lab PUBLIC deadeye fmt::fmt PRIVATE FastFloat::fast_float utf8cpp)
# Clang 19 blames callers of std::stable_sort for a deprecated call inside libstdc++ 12.
target_compile_options(deadeye_lab PUBLIC $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
