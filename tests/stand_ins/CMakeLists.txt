add_compile_options(-O0)

add_library(faults MODULE faults.cc)
target_link_options(faults PRIVATE LINKER:--exclude-libs,ALL)  # or it replaces operator delete too
sadvise_never_sanitize(faults)  # it is also preloaded into the shell

add_library(stand_in_gpus SHARED stand_in_gpus.cc)
set_target_properties(stand_in_gpus PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/idle-gpus)
target_compile_definitions(stand_in_gpus PRIVATE BUSY_PERCENT=5)

add_library(stand_in_unused_gpus SHARED stand_in_gpus.cc)
set_target_properties(stand_in_unused_gpus PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/unused-gpus)
target_compile_definitions(stand_in_unused_gpus PRIVATE BUSY_PERCENT=0)

add_library(stand_in_node SHARED stand_in_node.cc)
set_target_properties(stand_in_node PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/described-gpus)

if(HAVE_SLURM)
  add_library(broken_spank MODULE broken_spank.cc)
  target_include_directories(broken_spank SYSTEM PRIVATE ${SLURM_HEADERS})
  set_target_properties(broken_spank PROPERTIES PREFIX "" OUTPUT_NAME spank_sadvise
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/broken)
endif()

# With Clang, a sanitized library needs symbols that the program which loads it does not export.
foreach(library stand_in_gpus stand_in_unused_gpus stand_in_node)
  sadvise_never_sanitize(${library})
endforeach()

add_library(kill_at_change MODULE kill_at_change.cc)
sadvise_never_sanitize(kill_at_change)
