# With line numbers, which reports show.
add_compile_options(-g)

find_package(OpenMP REQUIRED COMPONENTS CXX)
add_executable(array_add array_add.cc $<IF:$<BOOL:${HAVE_CUDA}>,array_add_gpu.cu,array_add_no_gpu.cc>)
target_link_libraries(array_add PRIVATE OpenMP::OpenMP_CXX)
set_source_files_properties(array_add.cc PROPERTIES COMPILE_OPTIONS -O2)  # it must beat a replay

if(HAVE_CUDA)
  foreach(name hazards known_counts late_cupti loops matrix_product memory_calls memory_loops own_profiler scenes)
    add_executable(${name} ${name}.cu)
  endforeach()
  target_link_libraries(memory_calls PRIVATE CUDA::cuda_driver)
  target_link_libraries(matrix_product PRIVATE CUDA::cublas)
  target_include_directories(late_cupti SYSTEM PRIVATE ${CUPTI_HEADERS})
  cmake_path(GET CUPTI_LIBRARY PARENT_PATH cupti_folder)
  set_target_properties(late_cupti PROPERTIES BUILD_RPATH ${cupti_folder})
  target_include_directories(own_profiler SYSTEM PRIVATE ${CUPTI_HEADERS})
  target_link_libraries(own_profiler PRIVATE ${CUPTI_LIBRARY})

  # Their CPU paths are built as a researcher would build them.
  set(host_flags -O3 -fopenmp -fno-math-errno -Wno-unknown-pragmas)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    list(APPEND host_flags -march=x86-64-v3)
  endif()
  list(TRANSFORM host_flags PREPEND -Xcompiler=)
  foreach(name kernel_programs library_programs)
    add_executable(${name} suite/${name}.cu)
    target_compile_options(${name} PRIVATE ${host_flags} -diag-suppress=1675)  # GCC's pragmas
    target_link_libraries(${name} PRIVATE OpenMP::OpenMP_CXX)
  endforeach()
  target_link_libraries(library_programs PRIVATE
    CUDA::cublas CUDA::cufft CUDA::cusolver openblas libfftw3f_omp.a libfftw3f.a gomp)
endif()
