# The sources here are part of sadvise_advisor. These are the libraries that only they need.
find_path(SCOTCH_HEADERS scotch.h PATH_SUFFIXES scotch REQUIRED)
find_library(SCOTCH_LIBRARY NAMES libscotch.a scotch REQUIRED)
find_library(EXPAT_LIBRARY NAMES libexpat.a expat REQUIRED)
target_include_directories(sadvise_advisor SYSTEM PRIVATE ${SCOTCH_HEADERS})
target_link_libraries(sadvise_advisor PUBLIC
  ${SCOTCH_LIBRARY} ${LIBRARY_z} ${LIBRARY_lzma} ${LIBRARY_bz2} ${EXPAT_LIBRARY})

# Reading the standard headers costs each of these files more than its own code does, and costs
# clang-tidy as much again. So they compile in groups; the library's other sources are left alone.
set_target_properties(sadvise_advisor PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
  UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
function(compile_together group)
  list(TRANSFORM ARGN REPLACE "(.+)" "${CMAKE_CURRENT_SOURCE_DIR}/\\1.cc")
  set_source_files_properties(${ARGN} TARGET_DIRECTORY sadvise_advisor PROPERTIES UNITY_GROUP ${group})
endfunction()
compile_together(readers fabric hostlist matrix_market shapes slurm_conf slurm_layout slurm_yaml)
compile_together(figures allocation bisection figures lattice min_cut picture topology transfer_time)
compile_together(mapping find_grid mapping refine seat_by_folding seat_by_landmarks seat_by_scotch
                 traffic_graph)
compile_together(advice compact_hint gpu_affinity hwloc_xml in_network waiting)
