set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)

option(SADVISE_FUZZ "Build only the fuzz targets, with libFuzzer; needs clang" OFF)
if(SADVISE_FUZZ)
  add_subdirectory(fuzz)
  return()
endif()

find_package(GTest REQUIRED)

sadvise_add_subfolders()

add_compile_options(-O0)  # compiling the tests takes longer than running them

add_library(test_support STATIC support/profiled.cc support/shell.cc support/slurm_test.cc)
file(RELATIVE_PATH build_to_source ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR})
target_compile_definitions(test_support PRIVATE SADVISE_BUILD_TO_SOURCE="${build_to_source}")
target_link_libraries(test_support PUBLIC sadvise_advisor GTest::gmock)
sadvise_compile_by_folder(test_support)

# One program, named FOLDER_test, of all the sources in a folder.
function(sadvise_test folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  add_executable(${folder}_test ${sources})
  target_link_libraries(${folder}_test PRIVATE test_support ${ARGN})
  sadvise_compile_by_folder(${folder}_test)
  add_test(NAME ${folder} COMMAND ${folder}_test)
  set_tests_properties(${folder} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endfunction()

foreach(folder advisor golden layout plugin profiler)
  sadvise_test(${folder} GTest::gmock_main)
endforeach()
target_sources(advisor_test PRIVATE ../advisor/cli/allocation.cc)
target_link_libraries(profiler_test PRIVATE sadvise_nvml)
add_dependencies(profiler_test stand_in_node)
if(HAVE_CUDA)
  sadvise_test(inject sadvise_tracer GTest::gmock_main)
endif()
if(HAVE_SLURM)
  sadvise_test(cluster GTest::gmock_main)
  add_dependencies(cluster_test broken_spank)
endif()
if(HAVE_CUDA AND HAVE_SLURM)
  sadvise_test(gpu sadvise_nvml)
  set_tests_properties(gpu PROPERTIES RUN_SERIAL ON)
endif()
