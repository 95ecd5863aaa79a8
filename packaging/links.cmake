# Puts into each staged Debian package or RPM what the system looks for outside the prefix.
set(prefix ${CPACK_PACKAGING_INSTALL_PREFIX})

function(link component pattern system_folder)
  set(stage ${CPACK_TEMPORARY_DIRECTORY}/${component})
  file(GLOB files RELATIVE ${stage}${prefix} ${stage}${prefix}/${pattern})
  foreach(file ${files})
    set(place ${stage}${system_folder}/${file})
    cmake_path(GET place PARENT_PATH folder)
    file(MAKE_DIRECTORY ${folder})
    file(CREATE_LINK ${prefix}/${file} ${place} SYMBOLIC)
  endforeach()
endfunction()

link(tools bin/sadvise /usr)
link(tools share/man/*/* /usr)
link(tools share/bash-completion/completions/* /usr)

# Copies: dpkg keeps a site's changes only to a file, and /opt may be mounted after systemd starts.
set(stage ${CPACK_TEMPORARY_DIRECTORY})
if(EXISTS ${stage}/node)
  configure_file(${stage}/node${prefix}/share/sadvise/plugstack.conf
    ${stage}/node/etc/slurm/plugstack.conf.d/sadvise.conf COPYONLY)
  set(units lib)
  if(CPACK_GENERATOR STREQUAL RPM)
    set(units usr/lib)
  endif()
  file(COPY ${stage}/controller${prefix}/lib/systemd DESTINATION ${stage}/controller/${units})
endif()
