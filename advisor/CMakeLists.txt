# These know nothing of placing a job.
sadvise_folder(import USES common_reduce ${LIBRARY_z})
sadvise_folder(fabric USES common_profile
  ${SCOTCH_LIBRARY} ${LIBRARY_z} ${LIBRARY_lzma} ${LIBRARY_bz2})
sadvise_folder(model USES advisor_fabric common_reduce)
sadvise_folder(policy USES advisor_model common_protocol)
sadvise_folder(slurm USES advisor_policy)
sadvise_folder(record USES advisor_slurm)

sadvise_folder(placement USES advisor_record)
sadvise_folder(assess USES advisor_placement)
sadvise_folder(report USES advisor_assess)
sadvise_folder(history USES advisor_placement)
sadvise_folder(fleet USES advisor_history advisor_report)
sadvise_folder(service USES advisor_history ${DW_LIBRARIES})
sadvise_folder(job_end USES advisor_history advisor_report ${DW_LIBRARIES})
sadvise_folder(cli USES advisor_fleet advisor_import advisor_job_end advisor_service EXCEPT main.cc)

add_executable(sadvise cli/main.cc)
target_link_libraries(sadvise PRIVATE advisor_cli)
target_compile_definitions(advisor_cli PRIVATE SADVISE_VERSION="${PROJECT_VERSION}")
target_include_directories(advisor_fabric SYSTEM PRIVATE ${SCOTCH_HEADERS})

# The applications that sadvise knows are compiled in, and so is the profile that stands in where a
# site has measured none.
function(sadvise_compile_in name file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
  file(READ ${PROJECT_SOURCE_DIR}/${file} yaml)
  file(CONFIGURE OUTPUT built_in_${name}.inc CONTENT "R\"yaml(@yaml@)yaml\"\n" @ONLY)
endfunction()
sadvise_compile_in(applications policies/applications.yaml)
sadvise_compile_in(machine policies/machines/h100-xeon.yaml)
target_include_directories(advisor_policy PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
