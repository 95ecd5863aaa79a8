# The profile that stands in where a site has measured none is compiled in.
set(built_in_machine ${PROJECT_SOURCE_DIR}/policies/machines/h100-xeon.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${built_in_machine})
file(READ ${built_in_machine} yaml)
file(CONFIGURE OUTPUT built_in_machine.inc CONTENT "R\"yaml(@yaml@)yaml\"\n" @ONLY)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cc)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
list(REMOVE_ITEM sources ${commands})
add_library(sadvise_advisor STATIC ${sources})
target_include_directories(sadvise_advisor PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(sadvise_advisor PUBLIC sadvise_protocol sadvise_reduce sadvise_yaml
  ${SQLITE_LIBRARY} ${DW_LIBRARIES} Threads::Threads ${CMAKE_DL_LIBS})

add_executable(sadvise ${commands})
target_compile_definitions(sadvise PRIVATE SADVISE_VERSION="${PROJECT_VERSION}")
target_link_libraries(sadvise PRIVATE sadvise_advisor)
sadvise_compile_by_folder(sadvise_advisor sadvise)
sadvise_add_subfolders()
