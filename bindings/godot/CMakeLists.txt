# The Godot add-on's library, which is built only as the target deadeye_godot. It is built against the C header that the engine itself writes.
set(DEADEYE_GODOT_HEADER_DIR "" CACHE PATH "The folder of gdextension_interface.h, from `godot --headless --dump-gdextension-interface`")
if(NOT EXISTS "${DEADEYE_GODOT_HEADER_DIR}/gdextension_interface.h")
  message(FATAL_ERROR "Set DEADEYE_GODOT_HEADER_DIR to the folder in which you ran `godot --headless --dump-gdextension-interface`.")
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(deadeye_godot MODULE EXCLUDE_FROM_ALL ${sources})
deadeye_set_options(deadeye_godot)
target_include_directories(deadeye_godot PRIVATE src)
target_include_directories(deadeye_godot SYSTEM PRIVATE ${DEADEYE_GODOT_HEADER_DIR})
target_link_libraries(deadeye_godot PRIVATE deadeye)
set_target_properties(deadeye_godot PROPERTIES PREFIX lib CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

if(NOT MSVC)
  target_compile_options(deadeye_godot PRIVATE -fno-exceptions -fno-math-errno -ffunction-sections)
endif()
if(MINGW)
  # Windows does not have MinGW's runtime, so the library carries it.
  target_compile_options(deadeye_godot PRIVATE -Wa,-mbig-obj)
  target_link_options(deadeye_godot PRIVATE -static LINKER:--gc-sections,--no-insert-timestamp)
elseif(CMAKE_SYSTEM_NAME MATCHES "Linux|Android|BSD")
  target_link_options(deadeye_godot PRIVATE LINKER:--gc-sections,--no-undefined
                      LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
endif()
