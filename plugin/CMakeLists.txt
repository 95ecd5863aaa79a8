add_library(sadvise_protocol STATIC
  protocol/channel.cc protocol/messages.cc protocol/options.cc protocol/site_config.cc
  protocol/batch_stage.cc protocol/comment.cc protocol/digest.cc protocol/job_variables.cc
  protocol/step_layout.cc)
target_link_libraries(sadvise_protocol PUBLIC sadvise_format)
sadvise_compile_by_folder(sadvise_protocol)

if(HAVE_SLURM)
  add_library(sadvise_adapter STATIC job_submit/adapter.cc job_submit/job_description.cc)
  target_include_directories(sadvise_adapter SYSTEM PRIVATE ${SLURM_HEADERS})
  target_link_libraries(sadvise_adapter PUBLIC sadvise_protocol)

  sadvise_guest_library(spank_sadvise spank spank/choice.cc spank/controller.cc spank/plugin.cc
    spank/rank_map.cc spank/spank_job.cc spank/step.cc spank/submitter.cc
    spank/io_counts.cc spank/mailbox.cc spank/rollback.cc spank/script_start.cc spank/step_daemon.cc
    spank/step_end.cc)
  target_link_libraries(spank_sadvise PRIVATE Threads::Threads)
  sadvise_compile_by_folder(spank_sadvise)
  sadvise_guest_library(job_submit_sadvise job_submit job_submit/plugin.cc)
  sadvise_guest_library(sadvise_lua lua lua/module.cc)
  configure_file(lua/sadvise.lua ${PROJECT_BINARY_DIR}/lib/slurm/sadvise.lua COPYONLY)
  add_dependencies(job_submit_sadvise sadvise_lua)  # a site gets both, and picks one
  foreach(plugin job_submit_sadvise sadvise_lua)
    target_link_libraries(${plugin} PRIVATE sadvise_adapter)
  endforeach()
  foreach(plugin spank_sadvise job_submit_sadvise sadvise_lua)
    set_target_properties(${plugin} PROPERTIES
      PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/slurm)
    target_include_directories(${plugin} SYSTEM PRIVATE ${SLURM_HEADERS})
    target_link_libraries(${plugin} PRIVATE sadvise_protocol)
  endforeach()
endif()
