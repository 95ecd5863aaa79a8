add_compile_options(-O0)  # compiling the tests takes longer than running them

add_executable(fabric_test advice_test.cc mapping_test.cc topology_test.cc traffic_test.cc)
target_link_libraries(fabric_test PRIVATE test_support sadvise_traffic GTest::gtest_main)
sadvise_compile_by_folder(fabric_test)
add_dependencies(fabric_test sadvise sadvise_nccl)
add_test(NAME fabric COMMAND fabric_test)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  add_executable(mpi_stencil mpi_stencil.cc)
  target_link_libraries(mpi_stencil PRIVATE MPI::MPI_CXX)
  add_dependencies(fabric_test mpi_stencil)
else()
  message(NOTICE "Left out, for want of MPI: the tests that measure a real program's traffic.")
endif()
