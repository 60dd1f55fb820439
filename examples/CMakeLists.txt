# Every example checks its own outcome, and runs as a test.
find_package(Bullet REQUIRED)
find_package(Python3 REQUIRED)
find_library(ENET_LIBRARY enet REQUIRED)

# The manual's C++ samples are one more example.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(OUTPUT manual.cpp DEPENDS ${pages} ${PROJECT_SOURCE_DIR}/scripts/samples.py
                   COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/scripts/samples.py cpp manual.cpp)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source ${sources} ${CMAKE_CURRENT_BINARY_DIR}/manual.cpp)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  deadeye_set_options(${name})
  target_link_libraries(${name} PRIVATE deadeye::deadeye)
  add_test(NAME example.${name} COMMAND ${name})
endforeach()

target_compile_options(manual PRIVATE -Wno-unused)
target_include_directories(bullet_level SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
target_link_libraries(bullet_level PRIVATE ${BULLET_LIBRARIES})

add_executable(network network/main.cpp network/client.cpp network/game.cpp network/server.cpp network/socket.cpp)
deadeye_set_options(network)
target_link_libraries(network PRIVATE deadeye::deadeye ${ENET_LIBRARY})
add_test(NAME example.network COMMAND network)
set_tests_properties(example.network PROPERTIES TIMEOUT 60 RUN_SERIAL ON)
