# The profile that stands in where a site has measured none is compiled in.
set(built_in_machine ${PROJECT_SOURCE_DIR}/policies/machines/h100-xeon.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${built_in_machine})
file(READ ${built_in_machine} yaml)
file(CONFIGURE OUTPUT built_in_machine.inc CONTENT "R\"yaml(@yaml@)yaml\"\n" @ONLY)

add_library(sadvise_advisor STATIC
  decide/cluster.cc decide/conclusion.cc decide/cpu_move.cc decide/decide.cc decide/evidence.cc
  decide/identity.cc decide/record.cc
  history/index.cc history/parts.cc history/scanner.cc history/spool.cc
  model/analysis.cc model/batch_estimate.cc model/cpu_estimate.cc model/curves.cc model/ledger.cc
  model/pageable_copies.cc model/quantities.cc model/repeated_copies.cc model/verdict.cc
  model/wall_split.cc
  policy/hardware.cc policy/policy_file.cc
  report/brief_text.cc report/full_text.cc report/json_report.cc report/report.cc
  report/sentences.cc report/symbols.cc
  service/keeper.cc service/log.cc service/service.cc service/slurm_watch.cc)
target_include_directories(sadvise_advisor PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(sadvise_advisor PUBLIC sadvise_protocol sadvise_reduce sadvise_yaml
  ${SQLITE_LIBRARY} ${DW_LIBRARIES} Threads::Threads ${CMAKE_DL_LIBS})

add_executable(sadvise
  cli/adviser.cc cli/finish_command.cc cli/foreground.cc cli/host.cc cli/main.cc
  cli/report_command.cc cli/run_command.cc cli/site_commands.cc)
target_compile_definitions(sadvise PRIVATE SADVISE_VERSION="${PROJECT_VERSION}")
target_link_libraries(sadvise PRIVATE sadvise_advisor)
