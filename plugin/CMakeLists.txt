sadvise_folder(remedies USES common_interpose common_protocol EXCEPT entry.cc)
sadvise_guest_library(sadvise_remedies remedies/entry.cc plugin_remedies)
add_executable(sadvise-mps mps/main.cc)
sadvise_folder(mps USES common_protocol EXCEPT main.cc)
target_link_libraries(sadvise-mps PRIVATE plugin_mps)

if(NOT HAVE_SLURM)
  return()
endif()

sadvise_folder(slurm_api USES common_protocol)
target_include_directories(plugin_slurm_api SYSTEM INTERFACE ${SLURM_HEADERS})
sadvise_folder(spank USES plugin_slurm_api EXCEPT plugin.cc)
sadvise_folder(job_submit USES plugin_slurm_api EXCEPT plugin.cc)

sadvise_guest_library(spank_sadvise spank/plugin.cc plugin_spank)
sadvise_guest_library(job_submit_sadvise job_submit/plugin.cc plugin_job_submit)
sadvise_guest_library(sadvise_lua lua/module.cc plugin_job_submit)
configure_file(lua/sadvise.lua ${PROJECT_BINARY_DIR}/lib/slurm/sadvise.lua COPYONLY)
add_dependencies(job_submit_sadvise sadvise_lua)  # a site gets both, and picks one
set_target_properties(spank_sadvise job_submit_sadvise sadvise_lua PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/slurm)
