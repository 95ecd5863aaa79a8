# The sources here are part of sadvise_advisor. These are the libraries that only they need.
find_path(SCOTCH_HEADERS scotch.h PATH_SUFFIXES scotch REQUIRED)
find_library(SCOTCH_LIBRARY NAMES libscotch.a scotch REQUIRED)
find_library(EXPAT_LIBRARY NAMES libexpat.a expat REQUIRED)
target_include_directories(sadvise_advisor SYSTEM PRIVATE ${SCOTCH_HEADERS})
target_link_libraries(sadvise_advisor PUBLIC
  ${SCOTCH_LIBRARY} ${LIBRARY_z} ${LIBRARY_lzma} ${LIBRARY_bz2} ${EXPAT_LIBRARY})
