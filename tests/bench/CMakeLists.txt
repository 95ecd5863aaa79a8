# scripts/bench-fleet and scripts/bench-site build and run these two.
foreach(name fleet_fill site_bench)
  add_executable(${name} EXCLUDE_FROM_ALL ${name}.cc)
  target_link_libraries(${name} PRIVATE sadvise_advisor)
endforeach()

add_executable(reduce_benchmark reduce_benchmark.cc)
target_link_libraries(reduce_benchmark PRIVATE common_reduce)

add_executable(copy_tuning EXCLUDE_FROM_ALL copy_tuning.cc)
target_link_libraries(copy_tuning PRIVATE plugin_remedies)

add_executable(hook_cost hook_cost.cc)
target_link_libraries(hook_cost PRIVATE common_base)
