file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)

add_library(deadeye STATIC ${sources})
add_library(deadeye::deadeye ALIAS deadeye)
deadeye_set_core_options(deadeye)
set_target_properties(deadeye PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                         VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(deadeye PRIVATE . PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
