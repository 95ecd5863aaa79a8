add_executable(replay_profile replay_profile.cc)
target_link_libraries(replay_profile PRIVATE common_profile)

# The stand-ins bear the names of the real libraries, in a folder that only their users search.
function(sadvise_stand_in target name)
  add_library(${target} SHARED ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/stand-ins)
endfunction()

sadvise_stand_in(stand_in_nvml nvidia-ml stand_in_nvml.cc)
sadvise_never_sanitize(stand_in_nvml)  # see tests/stand_ins

if(HAVE_CUDA)
  add_library(cupti_recorder MODULE recorder.cc)
  target_link_libraries(cupti_recorder PRIVATE profiler_inject_cupti ${CUPTI_LIBRARY})
  target_link_options(cupti_recorder PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)

  sadvise_stand_in(stand_in_cuda cuda stand_in_cupti.cc stand_in_driver.cc)
  target_include_directories(stand_in_cuda SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS} ${CUPTI_HEADERS})
  target_link_options(stand_in_cuda PRIVATE LINKER:--exclude-libs,ALL)

  add_executable(replay_cupti replay_cupti.cc tape.cc)
  # The profiler opens NVML by name, and LD_LIBRARY_PATH must not bring in the real libraries.
  target_link_options(replay_cupti PRIVATE LINKER:--no-as-needed LINKER:--disable-new-dtags)
  target_link_options(replay_cupti PRIVATE LINKER:--export-dynamic-symbol=clock_gettime)
  target_link_libraries(replay_cupti PRIVATE stand_in_cuda stand_in_nvml common_profile Threads::Threads)
  set_target_properties(replay_cupti PROPERTIES BUILD_RPATH_USE_ORIGIN ON)
endif()
