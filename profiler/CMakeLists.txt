add_library(sadvise_format STATIC
  format/child.cc format/files.cc format/json.cc format/result.cc format/run.cc format/socket_io.cc
  format/stage.cc format/summary_io.cc format/text.cc format/trace.cc
  format/stage_traffic.cc format/supervisor.cc format/traffic.cc)

# Apart, because the static yaml-cpp cannot go into a shared object.
add_library(sadvise_yaml STATIC format/machine_io.cc format/yaml_reader.cc)
target_link_libraries(sadvise_yaml PUBLIC sadvise_format ${YAML_CPP_LIBRARY})

add_library(sadvise_reduce STATIC
  reduce/activity.cc reduce/counted_copies.cc reduce/phases.cc
  reduce/call_sequence.cc reduce/gap_filler.cc reduce/recent_events.cc reduce/reducer.cc
  reduce/relay_tracker.cc reduce/repeat_tracker.cc reduce/time_splitter.cc)
target_link_libraries(sadvise_reduce PUBLIC sadvise_format)
sadvise_compile_by_folder(sadvise_reduce)

add_library(sadvise_nvml STATIC node/gpu_choice.cc node/nvml.cc)
target_link_libraries(sadvise_nvml PUBLIC sadvise_format ${CMAKE_DL_LIBS})

add_executable(sadvise-node node/gpu_monitor.cc node/main.cc node/process_tree.cc node/seats.cc
  node/step_gpus.cc)
target_link_libraries(sadvise-node PRIVATE sadvise_nvml sadvise_traffic)

add_executable(sadvise-calibrate calibrate/blas.cc calibrate/cpu.cc calibrate/main.cc
  $<IF:$<BOOL:${HAVE_CUDA}>,calibrate/gpu.cu,calibrate/no_gpu.cc>)
set_source_files_properties(calibrate/cpu.cc PROPERTIES COMPILE_OPTIONS "-O3;-ffp-contract=fast")
target_link_libraries(sadvise-calibrate PRIVATE sadvise_yaml Threads::Threads ${CMAKE_DL_LIBS})

if(HAVE_CUDA)
  add_library(sadvise_tracer STATIC
    inject/budget.cc inject/call_catalog.cc inject/call_site.cc inject/collector.cc
    inject/copy_watch.cc inject/cupti_api.cc inject/cupti_session.cc inject/driver.cc
    inject/earlier_client.cc inject/ending_threads.cc inject/intercept.cc inject/nvtx_ranges.cc
    inject/call_counter.cc inject/call_recorder.cc inject/driver_hooks.cc inject/gate.cc
    inject/loaded_module.cc inject/private_copy.cc inject/redirect.cc
    inject/records.cc inject/site_sampler.cc inject/tracer.cc)
  target_include_directories(sadvise_tracer SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS} ${CUPTI_HEADERS})
  cmake_path(GET CUPTI_LIBRARY PARENT_PATH cupti_folder)
  target_compile_definitions(sadvise_tracer PRIVATE SADVISE_CUPTI_FOLDER="${cupti_folder}")
  target_link_libraries(sadvise_tracer PUBLIC sadvise_reduce sadvise_nvml Threads::Threads)
  sadvise_compile_by_folder(sadvise_tracer)

  sadvise_guest_library(sadvise_inject inject inject/entry.cc)
  target_link_libraries(sadvise_inject PRIVATE sadvise_tracer)
  target_link_options(sadvise_inject PRIVATE LINKER:-z,defs)
endif()

sadvise_add_subfolders()
