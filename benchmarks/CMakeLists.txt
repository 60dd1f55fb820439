find_package(benchmark REQUIRED)
find_package(Boost REQUIRED)
find_package(Bullet REQUIRED)
find_package(GSL REQUIRED)
find_package(embree 3 REQUIRED)
find_package(Threads REQUIRED)
find_program(CLANG_CXX clang++-19 REQUIRED)

# One baseline is the textbook loop as Clang vectorises it for this very machine. Given AVX-512, Clang would load it with
# gathers, which take over twice as long on AMD's processors.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(no_gathers -mno-gather)
endif()
add_custom_command(
  OUTPUT textbook_clang.o
  COMMAND ${CLANG_CXX} -std=c++20 -O3 -march=native ${no_gathers} -fno-math-errno -c ${CMAKE_CURRENT_SOURCE_DIR}/textbook_clang.cpp -o textbook_clang.o
  DEPENDS textbook_clang.cpp textbook.hpp)

file(GLOB sources CONFIGURE_DEPENDS *_bench.cpp)
add_executable(deadeye_bench main.cpp ${sources} textbook_clang.o)
deadeye_set_options(deadeye_bench)
target_include_directories(deadeye_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_include_directories(deadeye_bench SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
target_compile_definitions(deadeye_bench PRIVATE DEADEYE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(deadeye_bench PRIVATE deadeye_cli_support benchmark::benchmark Boost::boost GSL::gsl embree
                      ${BULLET_LIBRARIES} Threads::Threads)
