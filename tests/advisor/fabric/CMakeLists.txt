add_compile_options(-O0)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  add_executable(mpi_stencil mpi_stencil.cc)
  target_link_libraries(mpi_stencil PRIVATE MPI::MPI_CXX)
  sadvise_never_sanitize(mpi_stencil)  # Open MPI leaks
  if(HAVE_CUDA)
    add_executable(staged_halos staged_halos.cu)
    target_link_libraries(staged_halos PRIVATE MPI::MPI_CXX)
    find_library(NCCL_LIBRARY nccl HINTS ${CUDAToolkit_LIBRARY_DIR})
  endif()
  if(HAVE_CUDA AND NCCL_LIBRARY)
    add_executable(nccl_pair nccl_pair.cu)
    target_link_libraries(nccl_pair PRIVATE MPI::MPI_CXX ${NCCL_LIBRARY})
  endif()
else()
  message(NOTICE "Left out, for want of MPI: the tests that measure a real program's traffic.")
endif()

sadvise_test(fabric LABEL unit SOURCES *_test.cc USES profiler_traffic
  NEEDS mpi_stencil sadvise sadvise-node sadvise_nccl)
