# How a folder of sources becomes a target.

# Reading these costs most sources more than their own code does.
set(COMMON_HEADERS <algorithm> <array> <charconv> <chrono> <cmath> <filesystem> <functional> <map>
  <memory> <mutex> <numeric> <optional> <set> <span> <string> <thread> <tl/expected.hpp>
  <unordered_map> <variant> <vector>)
file(CONFIGURE OUTPUT precompiled.cc CONTENT "")
add_library(precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cc)
target_precompile_headers(precompiled PRIVATE ${COMMON_HEADERS})

# sadvise_folder(model USES advisor_fabric [EXCEPT main.cc]), in advisor/, makes the library
# advisor_model of the sources in and below advisor/model.
#
# It can include only its own headers, and those of the targets that it USES and that they use. Each
# target's include path holds nothing but a link to its folder, so any other header is not found.
function(sadvise_folder name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "USES;EXCEPT")
  set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${folder})
  string(REPLACE / _ target ${path})

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.cc)
  list(REMOVE_ITEM sources ${given_EXCEPT} "")
  list(TRANSFORM sources PREPEND ${folder}/)
  if(sources)
    add_library(${target} STATIC ${sources})
    target_precompile_headers(${target} REUSE_FROM precompiled)
    set(scope PUBLIC)
  else()
    add_library(${target} INTERFACE)
    set(scope INTERFACE)
  endif()

  set(include ${PROJECT_BINARY_DIR}/include/${target})
  cmake_path(GET path PARENT_PATH parent)
  file(MAKE_DIRECTORY ${include}/${parent})
  file(CREATE_LINK ${folder} ${include}/${path} SYMBOLIC)
  target_include_directories(${target} ${scope} ${include})
  target_link_libraries(${target} ${scope} ${given_USES})
endfunction()

# A library that is loaded into someone else's process, of the source with its entry points. It
# exports what the exports.map beside that source lists, and is never unloaded. Its symbols are
# bound as it loads: a missing one then keeps it out, where later it would end its host.
function(sadvise_guest_library name source)
  cmake_path(ABSOLUTE_PATH source)
  cmake_path(REPLACE_FILENAME source exports.map OUTPUT_VARIABLE exports)
  add_library(${name} MODULE ${source})
  set_target_properties(${name} PROPERTIES LINK_DEPENDS ${exports})
  target_link_libraries(${name} PRIVATE ${ARGN})
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed
    LINKER:--version-script=${exports} LINKER:-z,nodelete,-z,now)
endfunction()
