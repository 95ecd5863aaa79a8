set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)

include_directories(${PROJECT_SOURCE_DIR})  # a test may include any header
add_compile_definitions(JSON_DIAGNOSTICS=1)  # the tests read our JSON with nlohmann, which then names the member
add_library(sadvise_advisor INTERFACE)
target_link_libraries(sadvise_advisor INTERFACE
  advisor_fleet advisor_import advisor_job_end advisor_service)

option(SADVISE_FUZZ "Build only the fuzz targets, with libFuzzer; needs clang" OFF)
if(SADVISE_FUZZ)
  add_subdirectory(fuzz)
  return()
endif()

find_package(GTest REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS support/*.cc)
add_library(test_support STATIC ${sources})
file(RELATIVE_PATH build_to_source ${PROJECT_BINARY_DIR} ${PROJECT_SOURCE_DIR})
set_source_files_properties(support/shell.cc PROPERTIES
  COMPILE_DEFINITIONS SADVISE_BUILD_TO_SOURCE="${build_to_source}")
target_link_libraries(test_support PUBLIC sadvise_advisor GTest::gmock)
target_compile_options(test_support PUBLIC -O0)  # compiling the tests takes longer than running them
target_precompile_headers(test_support PRIVATE ${COMMON_HEADERS} <gmock/gmock.h> <nlohmann/json.hpp>)

include(${PROJECT_SOURCE_DIR}/cmake/tests.cmake)

# What the tests run and load comes first.
foreach(folder replay stand_ins workloads advisor bench fuzz)
  add_subdirectory(${folder})
endforeach()

sadvise_test(common LABEL unit SOURCES common/*/*.cc USES common_interpose)
sadvise_test(remedies LABEL unit SOURCES remedies/*.cc USES plugin_mps plugin_remedies
  NEEDS sadvise sadvise-mps sadvise-node)
sadvise_test(golden LABEL unit SOURCES golden/*.cc NEEDS sadvise)
sadvise_test(layout LABEL unit SOURCES layout/*.cc NEEDS product sadvise_lua sadvise_nccl)
sadvise_test(profiler LABEL unit SOURCES profiler/*.cc USES profiler_node
  NEEDS array_add product sadvise_nccl stand_in_node stand_in_nvml)

find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)
sadvise_test(property LABEL unit SOURCES property/*.cc USES ${RAPIDCHECK_LIBRARY})

sadvise_test(inject_core LABEL unit SOURCES inject/core/*.cc USES profiler_inject_core)
if(HAVE_CUDA)
  sadvise_test(inject LABEL unit SOURCES inject/*.cc inject/cupti/*.cc USES profiler_inject_cupti
    NEEDS sadvise sadvise-node sadvise_inject replay_cupti)
endif()
if(HAVE_SLURM)
  add_subdirectory(cluster)
  sadvise_test(package LABEL package SOURCES package/*.cc
    NEEDS product replay_cupti replay_profile sadvise_lua sadvise_nccl)
endif()
if(HAVE_CUDA AND HAVE_SLURM)
  sadvise_test(gpu LABEL gpu SOURCES gpu/*.cc USES profiler_nvml
    NEEDS array_add hazards known_counts late_cupti library_programs loops matrix_product
      memory_calls memory_loops nccl_pair own_profiler product sadvise_nccl scenes staged_halos
    PROPERTIES RUN_SERIAL ON SKIP_RETURN_CODE 77)
endif()
