# RPMs for RHEL 8 and later, with the files of the Debian packages.
find_program(RPMBUILD rpmbuild)
if(NOT RPMBUILD)
  message(NOTICE "Left out, for want of rpmbuild: the RPMs.")
  return()
endif()
list(APPEND CPACK_GENERATOR RPM)
set(CPACK_RPM_COMPONENT_INSTALL ON)
set(CPACK_RPM_FILE_NAME RPM-DEFAULT)
set(CPACK_RPM_PACKAGE_LICENSE GPL-3.0-or-later)
set(CPACK_RPM_PACKAGE_GROUP "System Environment/Base")
set(CPACK_RPM_PACKAGE_VENDOR "${CPACK_PACKAGE_CONTACT}")
set(CPACK_RPM_PACKAGE_RELOCATABLE OFF)
set(CPACK_PACKAGE_RELOCATABLE OFF)
set(CPACK_RPM_PACKAGE_AUTOPROV no)
set(CPACK_RPM_COMPRESSION_TYPE gzip)
# rpmbuild would otherwise compress and strip files that links point to, and add links of its own.
set(CPACK_RPM_SPEC_MORE_DEFINE "%define __spec_install_post /bin/true
%define _build_id_links none")
set(CPACK_RPM_EXCLUDE_FROM_AUTO_FILELIST_ADDITION
  /opt /etc/slurm /etc/slurm/plugstack.conf.d /usr/lib/systemd /usr/lib/systemd/system
  /usr/share/bash-completion /usr/share/bash-completion/completions /usr/share/man
  /usr/share/man/man1 /usr/share/man/man5 /usr/share/man/man7 /usr/share/man/man8)
foreach(component tools node controller job-submit)
  string(TOUPPER ${component} name)
  set(CPACK_RPM_${name}_PACKAGE_NAME sadvise-${component})
  set(CPACK_RPM_${name}_PACKAGE_SUMMARY "${CPACK_DEBIAN_${name}_DESCRIPTION}")
  set(CPACK_RPM_${name}_PACKAGE_DESCRIPTION "${CPACK_DEBIAN_${name}_DESCRIPTION}")
endforeach()
if(NOT HAVE_SLURM)
  return()
endif()

set(CPACK_RPM_PACKAGE_RELEASE ${CPACK_DEBIAN_PACKAGE_RELEASE})
set(same "= ${PROJECT_VERSION}-${CPACK_RPM_PACKAGE_RELEASE}")
set(CPACK_RPM_NODE_PACKAGE_REQUIRES "sadvise-tools ${same}")
set(CPACK_RPM_CONTROLLER_PACKAGE_REQUIRES "sadvise-node ${same}")
set(CPACK_RPM_JOB-SUBMIT_PACKAGE_REQUIRES "sadvise-controller ${same}")
# Many sites install Slurm without rpm, so the wrong one is refused, and the right one not required.
set(CPACK_RPM_NODE_PACKAGE_CONFLICTS "slurm < ${release}, slurm >= ${next_release}, \
slurm-ohpc < ${release}, slurm-ohpc >= ${next_release}")
set(CPACK_RPM_JOB-SUBMIT_PACKAGE_CONFLICTS
  "slurm < ${release}.${patch}, slurm >= ${release}.${next_patch}, \
slurm-ohpc < ${release}.${patch}, slurm-ohpc >= ${release}.${next_patch}")
set(CPACK_RPM_NODE_USER_FILELIST "%config(noreplace) /etc/slurm/plugstack.conf.d/sadvise.conf")
set(CPACK_RPM_CONTROLLER_PRE_UNINSTALL_SCRIPT_FILE ${CMAKE_CURRENT_LIST_DIR}/controller-preun)
set(CPACK_RPM_CONTROLLER_POST_UNINSTALL_SCRIPT_FILE ${CMAKE_CURRENT_LIST_DIR}/controller-postun)
set(CPACK_RPM_JOB-SUBMIT_PRE_UNINSTALL_SCRIPT_FILE ${CMAKE_CURRENT_LIST_DIR}/job-submit-preun)
