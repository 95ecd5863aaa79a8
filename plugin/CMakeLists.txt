add_library(sadvise_protocol STATIC
  protocol/channel.cc protocol/messages.cc protocol/options.cc protocol/site_config.cc)
target_link_libraries(sadvise_protocol PUBLIC sadvise_format)

if(HAVE_SLURM)
  sadvise_guest_library(spank_sadvise spank
    spank/plugin.cc spank/spank_job.cc spank/step.cc spank/submitter.cc)
  sadvise_guest_library(job_submit_sadvise job_submit
    job_submit/job_description.cc job_submit/plugin.cc)
  foreach(plugin spank_sadvise job_submit_sadvise)
    set_target_properties(${plugin} PROPERTIES
      PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/slurm)
    target_include_directories(${plugin} SYSTEM PRIVATE ${SLURM_HEADERS})
    target_link_libraries(${plugin} PRIVATE sadvise_protocol)
  endforeach()
endif()
