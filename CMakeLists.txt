cmake_minimum_required(VERSION 3.25)
project(sadvise VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Says whether a job's GPU offload pays, and has Slurm act on it")

option(SADVISE_CUDA "Build the parts that need a CUDA toolkit, if there is one" ON)
option(SADVISE_SLURM "Build the Slurm plugins, if Slurm's headers are there" ON)
option(SADVISE_TESTS "Build the tests" ON)
option(SADVISE_WERROR "Treat warnings as errors" OFF)

include(cmake/settings.cmake)
include(cmake/dependencies.cmake)
include(cmake/folders.cmake)

add_subdirectory(common)
add_subdirectory(profiler)
add_subdirectory(plugin)
add_subdirectory(advisor)

add_custom_target(product)
foreach(part sadvise sadvise-node sadvise-calibrate sadvise-mps sadvise_inject sadvise_remedies
    spank_sadvise job_submit_sadvise)
  if(TARGET ${part})
    add_dependencies(product ${part})
  endif()
endforeach()
add_subdirectory(packaging)

if(SADVISE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
