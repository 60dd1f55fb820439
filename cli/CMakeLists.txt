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

# Everything but main, so that a fuzzer can parse command lines.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp)
add_library(deadeye_commands STATIC ${sources})
deadeye_set_options(deadeye_commands)
target_link_libraries(deadeye_commands PUBLIC deadeye_cli_support PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(deadeye_cli main.cpp)
deadeye_set_options(deadeye_cli)
set_target_properties(deadeye_cli PROPERTIES OUTPUT_NAME deadeye RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(deadeye_cli PRIVATE deadeye_commands)
