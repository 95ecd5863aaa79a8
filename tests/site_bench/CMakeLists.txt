# scripts/bench-site builds and runs it.
add_executable(site_bench EXCLUDE_FROM_ALL site_bench.cc)
target_link_libraries(site_bench PRIVATE sadvise_advisor)
