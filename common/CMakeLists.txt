sadvise_folder(base USES ${YAML_CPP_LIBRARY} ${SQLITE_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS})
sadvise_folder(profile USES common_base)
sadvise_folder(reduce USES common_profile)
sadvise_folder(protocol USES common_profile)
