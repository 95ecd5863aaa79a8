sadvise_folder(nvml USES common_profile)

sadvise_folder(traffic USES common_profile EXCEPT nccl_plugin.cc)
# In a folder of its own, under the name that NCCL looks for by itself: see SetUpNccl.
sadvise_guest_library(sadvise_nccl traffic/nccl_plugin.cc profiler_traffic)
set_target_properties(sadvise_nccl PROPERTIES
  OUTPUT_NAME nccl-profiler LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/nccl)
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)  # Clang leaves its sanitizers' symbols to the program
  target_link_options(sadvise_nccl PRIVATE LINKER:-z,defs)
endif()

sadvise_folder(node USES profiler_nvml profiler_traffic ${DW_LIBRARIES} EXCEPT main.cc)
add_executable(sadvise-node node/main.cc)
target_link_libraries(sadvise-node PRIVATE profiler_node)
add_dependencies(sadvise-node sadvise_nccl)

find_program(SADVISE_PY_SPY py-spy PATHS ${PROJECT_SOURCE_DIR}/build/py-spy/bin NO_DEFAULT_PATH
  DOC "py-spy, which reads Python's stacks; scripts/get-py-spy fetches it")
if(SADVISE_PY_SPY)
  configure_file(${SADVISE_PY_SPY} ${PROJECT_BINARY_DIR}/lib/py-spy COPYONLY)
else()
  message(NOTICE "Left out, for want of py-spy: the lines of Python jobs. See scripts/get-py-spy.")
endif()

sadvise_folder(calibrate USES common_profile EXCEPT main.cc no_gpu.cc)
set_source_files_properties(calibrate/cpu.cc PROPERTIES
  COMPILE_OPTIONS "-O3;-ffp-contract=fast" SKIP_PRECOMPILE_HEADERS ON)
add_executable(sadvise-calibrate calibrate/main.cc
  $<IF:$<BOOL:${HAVE_CUDA}>,calibrate/gpu.cu,calibrate/no_gpu.cc>)
target_link_libraries(sadvise-calibrate PRIVATE profiler_calibrate)

sadvise_folder(inject/core USES common_reduce)
if(HAVE_CUDA)
  sadvise_folder(inject/cupti USES profiler_inject_core common_interpose profiler_nvml)
  target_include_directories(profiler_inject_cupti SYSTEM PUBLIC
    ${CUDAToolkit_INCLUDE_DIRS} ${CUPTI_HEADERS})
  cmake_path(GET CUPTI_LIBRARY PARENT_PATH cupti_folder)
  target_compile_definitions(profiler_inject_cupti PRIVATE SADVISE_CUPTI_FOLDER="${cupti_folder}")

  sadvise_guest_library(sadvise_inject inject/entry.cc profiler_inject_cupti)
  target_link_options(sadvise_inject PRIVATE LINKER:-z,defs)
endif()
