cmake_minimum_required(VERSION 3.21)
project(test_package C CXX)

find_package(deadeye 1.0 REQUIRED CONFIG)

add_executable(from_cpp ../examples/tower_defence.cpp)
add_executable(from_c ../tests/hosts/c_project/game.c)
target_link_libraries(from_cpp PRIVATE deadeye::deadeye)
target_link_libraries(from_c PRIVATE deadeye::deadeye)
