file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
set(c_api ${sources})
list(FILTER c_api INCLUDE REGEX /c_api/)

# A unity build keeps these apart: the kernels are compiled again for AVX2, and the C API again for the shared library.
file(GLOB_RECURSE avx2_sources CONFIGURE_DEPENDS avx2.cpp)
set_source_files_properties(${avx2_sources} ${c_api} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

function(deadeye_library target kind)
  add_library(${target} ${kind} ${ARGN})
  deadeye_set_core_options(${target})
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                             VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(${target} PRIVATE . PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endfunction()

deadeye_library(deadeye STATIC ${sources})
add_library(deadeye::deadeye ALIAS deadeye)

# A project that has not enabled C++ links with its C compiler, which must be told of the C++ runtime.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM cxx_runtime "" ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_DUPLICATES cxx_runtime)
foreach(library ${cxx_runtime})
  target_link_libraries(deadeye INTERFACE $<$<LINK_LANGUAGE:C>:${library}>)
endforeach()

# The shared library exports the C API alone, which is the only one whose ABI can be kept across compilers.
if(DEADEYE_BUILD_SHARED)
  deadeye_library(deadeye_shared SHARED ${c_api})
  add_library(deadeye::shared ALIAS deadeye_shared)
  target_compile_definitions(deadeye_shared PRIVATE DEADEYE_EXPORTS)
  target_link_libraries(deadeye_shared PRIVATE $<BUILD_INTERFACE:deadeye>)
  set_target_properties(deadeye_shared PROPERTIES OUTPUT_NAME deadeye EXPORT_NAME shared
                        ARCHIVE_OUTPUT_NAME deadeye_import VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  if(CMAKE_SYSTEM_NAME MATCHES "Linux|Android|BSD")
    target_link_options(deadeye_shared PRIVATE LINKER:--gc-sections
                        LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
  endif()
endif()
