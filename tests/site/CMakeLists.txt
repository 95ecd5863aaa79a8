add_compile_options(-O0)

add_library(stand_in_gpus SHARED stand_in_gpus.cc)
set_target_properties(stand_in_gpus PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/idle-gpus)

find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)
add_executable(property_test property_test.cc)
target_link_libraries(property_test PRIVATE sadvise_advisor ${RAPIDCHECK_LIBRARY} GTest::gtest_main)
add_test(NAME property COMMAND property_test)
