# How a folder of tests becomes a program and CTest's tests.

# sadvise_test(fleet LABEL unit SOURCES *_test.cc NEEDS sadvise) makes the program fleet_test, and
# the CTest test `fleet` that runs it. The target unit_tests builds all programs with that label.
#
#   SOURCES     patterns, from the current folder; by default *.cc
#   USES        libraries to link, beside the advisor, tests/support and GoogleTest
#   NEEDS       targets that the tests run or load; those that this build leaves out are ignored
#   SECONDS     about how long it runs, so that CTest starts the long tests first
#   PARTS       NAME SECONDS FILTER, for each part that CTest runs on its own as `fleet.NAME`;
#               `fleet` then runs the tests that no filter matches
#   PROPERTIES  of the CTest tests
function(sadvise_test name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "LABEL;SECONDS" "SOURCES;USES;NEEDS;PARTS;PROPERTIES")
  set(program ${name}_test)
  if(NOT given_SOURCES)
    set(given_SOURCES *.cc)
  endif()
  if(NOT given_SECONDS)
    set(given_SECONDS 1)
  endif()

  file(GLOB sources CONFIGURE_DEPENDS ${given_SOURCES})
  add_executable(${program} ${sources})
  target_link_libraries(${program} PRIVATE test_support GTest::gmock_main ${given_USES})
  target_precompile_headers(${program} REUSE_FROM test_support)
  foreach(target ${given_NEEDS})
    if(TARGET ${target})
      add_dependencies(${program} ${target})
    endif()
  endforeach()
  if(NOT TARGET ${given_LABEL}_tests)
    add_custom_target(${given_LABEL}_tests)
  endif()
  add_dependencies(${given_LABEL}_tests ${program})

  set(properties LABELS ${given_LABEL} TIMEOUT 900 ${given_PROPERTIES})
  set(in_parts "")
  while(given_PARTS)
    list(POP_FRONT given_PARTS part seconds filter)
    add_test(NAME ${name}.${part} COMMAND ${program} --gtest_brief=1 --gtest_filter=${filter})
    set_tests_properties(${name}.${part} PROPERTIES COST ${seconds} ${properties})
    string(APPEND in_parts ${filter}:)
  endwhile()
  add_test(NAME ${name} COMMAND ${program} --gtest_brief=1 --gtest_filter=-${in_parts})
  set_tests_properties(${name} PROPERTIES COST ${given_SECONDS} ${properties})
endfunction()

function(sadvise_never_sanitize target)
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
  target_link_options(${target} PRIVATE -fno-sanitize=all)
endfunction()
