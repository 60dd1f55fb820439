find_package(assimp REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(Threads REQUIRED)

# Everything but the commands, so that tests and benchmarks can load scenarios and draw plots too.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(deadeye_cli_support STATIC ${support_sources})
deadeye_set_options(deadeye_cli_support)
target_link_libraries(deadeye_cli_support PUBLIC deadeye_lab Threads::Threads PRIVATE assimp::assimp nlohmann_json::nlohmann_json
                      tomlplusplus::tomlplusplus)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(deadeye_cli ${sources})
deadeye_set_options(deadeye_cli)
set_target_properties(deadeye_cli PROPERTIES OUTPUT_NAME deadeye RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(deadeye_cli PRIVATE deadeye_cli_support CLI11::CLI11 nlohmann_json::nlohmann_json)
