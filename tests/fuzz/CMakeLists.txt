# scripts/fuzz builds this for libFuzzer. Otherwise it is a test, which runs each target on its seeds.
if(SADVISE_FUZZ)
  file(GLOB sources CONFIGURE_DEPENDS *_targets.cc)
  add_executable(fuzz_test run_fuzzer.cc ${sources})
  target_link_libraries(fuzz_test PRIVATE sadvise_advisor profiler_traffic)
  target_link_options(fuzz_test PRIVATE -fsanitize=fuzzer)
else()
  sadvise_test(fuzz LABEL unit SOURCES *_targets.cc seeds_test.cc USES profiler_traffic)
endif()
