# A game that enables no language but C. It takes Deadeye from DEADEYE_FOLDER, or else as an installed package.
cmake_minimum_required(VERSION 3.21)
project(game C)

if(DEADEYE_FOLDER)
  add_subdirectory(${DEADEYE_FOLDER} deadeye)
else()
  find_package(deadeye 1.0 REQUIRED)
endif()

add_executable(game game.c)
target_link_libraries(game PRIVATE deadeye::deadeye)
