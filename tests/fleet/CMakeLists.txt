file(GLOB sources CONFIGURE_DEPENDS *_test.cc)
if(NOT HAVE_SLURM)
  list(FILTER sources EXCLUDE REGEX "cluster_test.cc$")
endif()
add_executable(fleet_test ${sources})
target_compile_options(fleet_test PRIVATE -O0)
target_precompile_headers(fleet_test REUSE_FROM test_support)
target_link_libraries(fleet_test PRIVATE test_support GTest::gmock_main)
add_dependencies(fleet_test product replay_profile)
add_test(NAME fleet COMMAND fleet_test)

# scripts/bench-fleet builds and runs it.
add_executable(fleet_fill EXCLUDE_FROM_ALL fill.cc)
target_link_libraries(fleet_fill PRIVATE sadvise_advisor)
