# What `cpack` makes: one tarball, and a Debian package and an RPM of each component.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git" "^${PROJECT_SOURCE_DIR}/build")
set(CPACK_VERBATIM_VARIABLES ON)
# Whoever builds them maintains them.
foreach(part name email)
  execute_process(COMMAND git config user.${part} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                  OUTPUT_VARIABLE builder_${part} OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endforeach()
if(DEFINED ENV{DEBEMAIL})
  set(builder_name "$ENV{DEBFULLNAME}")
  set(builder_email "$ENV{DEBEMAIL}")
elseif(NOT builder_email)
  cmake_host_system_information(RESULT host QUERY HOSTNAME)
  execute_process(COMMAND id -un OUTPUT_VARIABLE builder_name OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(builder_email "${builder_name}@${host}")
endif()
if(NOT builder_email MATCHES "<")  # DEBEMAIL may hold the name too
  string(STRIP "${builder_name} <${builder_email}>" builder_email)
endif()
if(NOT CPACK_PACKAGE_CONTACT)
  set(CPACK_PACKAGE_CONTACT "${builder_email}")
endif()
set(CPACK_PACKAGE_FILE_NAME sadvise-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_SOURCE_DIR}/prefix.cmake)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_TOOLS_DESCRIPTION "The sadvise command, its profiler, policies and manual.")

if(HAVE_SLURM)
  file(STRINGS ${SLURM_HEADERS}/slurm/slurm_version.h line REGEX "define SLURM_VERSION_NUMBER ")
  string(REGEX MATCH "0x[0-9a-fA-F]+" number "${line}")
  math(EXPR year "${number} >> 16")
  math(EXPR month "${number} >> 8 & 255")
  math(EXPR patch "${number} & 255")
  math(EXPR next_month "${month} + 1")
  math(EXPR next_patch "${patch} + 1")
  string(REGEX REPLACE "\\.([0-9])$" ".0\\1" release ${year}.${month})
  string(REGEX REPLACE "\\.([0-9])$" ".0\\1" next_release ${year}.${next_month})
  string(APPEND CPACK_PACKAGE_FILE_NAME -slurm-${release}.${patch})
  # So that apt takes a build for a newer Slurm as an upgrade.
  set(CPACK_DEBIAN_PACKAGE_RELEASE slurm${release}.${patch})
  set(same "(= ${PROJECT_VERSION}-${CPACK_DEBIAN_PACKAGE_RELEASE})")
  set(debian ${CMAKE_CURRENT_SOURCE_DIR}/debian)

  # Slurm loads a SPANK plugin of its own release, and a job_submit plugin of its very version.
  set(CPACK_DEBIAN_NODE_DESCRIPTION "The SPANK plugin, for compute and login nodes.")
  set(CPACK_DEBIAN_NODE_PACKAGE_DEPENDS "sadvise-tools ${same}, \
slurm-wlm-basic-plugins (>= ${release}), slurm-wlm-basic-plugins (<< ${next_release})")
  set(CPACK_DEBIAN_NODE_PACKAGE_CONTROL_EXTRA ${debian}/node/conffiles)
  set(CPACK_DEBIAN_CONTROLLER_DESCRIPTION "The service beside slurmctld, and the Lua module.")
  set(CPACK_DEBIAN_CONTROLLER_PACKAGE_DEPENDS "sadvise-node ${same}, slurmctld, slurm-client")
  set(CPACK_DEBIAN_CONTROLLER_PACKAGE_CONTROL_EXTRA
    ${debian}/controller/postinst ${debian}/controller/prerm ${debian}/controller/postrm)
  set(CPACK_DEBIAN_JOB-SUBMIT_DESCRIPTION
    "Only for a Slurm without Lua: the job_submit plugin for Slurm ${release}.${patch}.")
  set(CPACK_DEBIAN_JOB-SUBMIT_PACKAGE_DEPENDS "sadvise-controller ${same}, \
slurmctld (>= ${release}.${patch}), slurmctld (<< ${release}.${next_patch})")
  set(CPACK_DEBIAN_JOB-SUBMIT_PACKAGE_CONTROL_EXTRA ${debian}/job-submit/prerm)
endif()

include(rpm/rpms.cmake)
include(CPack)
