find_package(GTest REQUIRED)
find_package(Bullet REQUIRED)
find_package(box2d REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(glm REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_library(MPFR_LIBRARY mpfr REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(deadeye_tests ${sources})
deadeye_set_options(deadeye_tests)
target_include_directories(deadeye_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_include_directories(deadeye_tests SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
target_compile_definitions(deadeye_tests PRIVATE DEADEYE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# Test bodies gain little from optimisation, and take three times as long to compile with it.
target_compile_options(deadeye_tests PRIVATE -O1)
target_link_libraries(deadeye_tests PRIVATE deadeye_cli_support GTest::gtest_main ${BULLET_LIBRARIES} box2d::box2d
                      nlohmann_json::nlohmann_json glm::glm Eigen3::Eigen ${MPFR_LIBRARY} Threads::Threads)

include(GoogleTest)
gtest_discover_tests(deadeye_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
