# With line numbers, which reports show.
add_compile_options(-g)

find_package(OpenMP REQUIRED COMPONENTS CXX)
add_executable(array_add array_add.cc $<IF:$<BOOL:${HAVE_CUDA}>,array_add_gpu.cu,array_add_no_gpu.cc>)
target_link_libraries(array_add PRIVATE OpenMP::OpenMP_CXX)

if(HAVE_CUDA)
  foreach(name known_counts loops matrix_product own_profiler scenes)
    add_executable(${name} ${name}.cu)
  endforeach()
  target_link_libraries(matrix_product PRIVATE CUDA::cublas)
  target_include_directories(own_profiler SYSTEM PRIVATE ${CUPTI_HEADERS})
  target_link_libraries(own_profiler PRIVATE ${CUPTI_LIBRARY})
endif()
