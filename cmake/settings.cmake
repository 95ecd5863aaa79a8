# How everything is compiled, and where it lands. The build folder is laid out as an installation.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_EXTENSIONS OFF)
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)  # which CMake 3.25.1 does not know
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set(CMAKE_INSTALL_PREFIX /opt/sadvise CACHE PATH "Where cmake --install puts sadvise" FORCE)
endif()

include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(JSON_DIAGNOSTICS=1)
set(warnings -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${SADVISE_WERROR}>:-Werror>)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${warnings};-ffunction-sections;-fdata-sections>"
                    "$<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${SADVISE_WERROR}>>:-Werror=all-warnings>")
# A job may bring an older libstdc++ than ours.
add_link_options(-static-libstdc++ -static-libgcc LINKER:--gc-sections)

# A library that is loaded into someone else's process. It exports what exports.map in `folder`
# lists, and is never unloaded. Its symbols are bound as it loads: a missing one then keeps it out,
# where later it would end its host.
function(sadvise_guest_library name folder)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/exports.map)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES LINK_DEPENDS ${exports})
  target_link_options(${name} PRIVATE
    LINKER:--exclude-libs,ALL LINKER:--version-script=${exports} LINKER:-z,nodelete,-z,now)
endfunction()

# Adds each folder below this one that has a CMakeLists.txt.
function(sadvise_add_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list ${lists})
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# Compiles the sources of each folder as one unit. Reading the headers costs most files more than
# their own code does, and costs clang-tidy as much again. So private names must differ within a
# folder. -DSADVISE_UNITY=OFF makes small rebuilds quicker.
option(SADVISE_UNITY "Compile each folder as one unit" ON)
function(sadvise_compile_by_folder)
  foreach(target ${ARGN})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${SADVISE_UNITY} UNITY_BUILD_MODE GROUP
      UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
    get_target_property(sources ${target} SOURCES)
    foreach(source ${sources})
      cmake_path(ABSOLUTE_PATH source)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endforeach()
endfunction()
