file(GLOB sources CONFIGURE_DEPENDS *_test.cc)
add_executable(import_test imported.cc ${sources})
target_compile_options(import_test PRIVATE -O0)
# As one file, since GoogleTest's headers cost the compiler and the linter more than the tests do.
set_target_properties(import_test PROPERTIES UNITY_BUILD ON
  UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
target_link_libraries(import_test PRIVATE test_support GTest::gtest_main)
add_dependencies(import_test sadvise)
add_test(NAME import COMMAND import_test)

add_executable(reduce_benchmark reduce_benchmark.cc)
target_link_libraries(reduce_benchmark PRIVATE sadvise_reduce)
