add_library(sadvise_traffic STATIC arming.cc arm_job.cc collect.cc nic_counters.cc)
target_link_libraries(sadvise_traffic PUBLIC sadvise_format)

# In a folder of its own, under the name that NCCL looks for by itself: see ArmNccl.
sadvise_guest_library(sadvise_nccl . nccl_plugin.cc)
set_target_properties(sadvise_nccl PROPERTIES
  OUTPUT_NAME nccl-profiler LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/nccl)
target_link_libraries(sadvise_nccl PRIVATE sadvise_format)
target_link_options(sadvise_nccl PRIVATE LINKER:-z,defs)
add_dependencies(sadvise-node sadvise_nccl)
