set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)

include_directories(${PROJECT_SOURCE_DIR})  # a test may include any header
add_library(sadvise_advisor INTERFACE)
target_link_libraries(sadvise_advisor INTERFACE
  advisor_fleet advisor_import advisor_job_end advisor_service)

option(SADVISE_FUZZ "Build only the fuzz targets, with libFuzzer; needs clang" OFF)
if(SADVISE_FUZZ)
  add_subdirectory(fuzz)
  return()
endif()

find_package(GTest REQUIRED)

add_library(test_support STATIC support/profiled.cc support/shell.cc support/slurm_test.cc)
file(RELATIVE_PATH build_to_source ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR})
set_source_files_properties(support/shell.cc PROPERTIES
  COMPILE_DEFINITIONS SADVISE_BUILD_TO_SOURCE="${build_to_source}")
target_link_libraries(test_support PUBLIC sadvise_advisor GTest::gmock)
target_compile_options(test_support PUBLIC -O0)  # compiling the tests takes longer than running them
target_precompile_headers(test_support PRIVATE ${COMMON_HEADERS} <gmock/gmock.h> <nlohmann/json.hpp>)

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list ${lists})
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

# One program, named FOLDER_test, of all the sources in a folder.
function(sadvise_test folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  add_executable(${folder}_test ${sources})
  target_link_libraries(${folder}_test PRIVATE test_support ${ARGN})
  target_precompile_headers(${folder}_test REUSE_FROM test_support)
  add_test(NAME ${folder} COMMAND ${folder}_test)
  set_tests_properties(${folder} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

foreach(folder advisor golden layout plugin profiler)
  sadvise_test(${folder} GTest::gmock_main)
endforeach()
target_link_libraries(profiler_test PRIVATE profiler_nvml)
add_dependencies(profiler_test stand_in_node)
if(HAVE_CUDA)
  sadvise_test(inject profiler_inject GTest::gmock_main)
endif()
if(HAVE_SLURM)
  sadvise_test(cluster GTest::gmock_main)
  add_dependencies(cluster_test broken_spank)
endif()
if(HAVE_CUDA AND HAVE_SLURM)
  sadvise_test(gpu profiler_nvml)
  set_tests_properties(gpu PROPERTIES RUN_SERIAL ON)
endif()
