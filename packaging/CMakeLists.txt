# What is installed, in the four components that become packages. Everything lies below one
# prefix, which may be moved: the parts find each other by their own paths.
if(SADVISE_OLD_GLIBC)
  foreach(part sadvise sadvise-calibrate sadvise-mps sadvise-node sadvise_inject sadvise_nccl
      sadvise_remedies sadvise_lua spank_sadvise job_submit_sadvise)
    if(TARGET ${part})
      target_sources(${part} PRIVATE old_glibc.cc)
    endif()
  endforeach()
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME tools)
install(TARGETS sadvise sadvise-node sadvise-calibrate sadvise-mps DESTINATION bin)
install(TARGETS sadvise_remedies DESTINATION lib)
install(TARGETS sadvise_nccl DESTINATION lib/nccl)
if(SADVISE_PY_SPY)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/lib/py-spy DESTINATION lib)
  cmake_path(GET SADVISE_PY_SPY PARENT_PATH py_spy_folder)
  file(GLOB py_spy_notices ${py_spy_folder}/../py_spy-*.dist-info/licenses/LICENSE
    ${py_spy_folder}/../py_spy-*.dist-info/sboms/*.json)
  install(FILES ${py_spy_notices} DESTINATION share/sadvise/notices/py-spy)
endif()
if(HAVE_CUDA)
  install(TARGETS sadvise_inject DESTINATION lib)
endif()
# Side by side, as the links between them expect. The schemas are among the docs.
install(DIRECTORY ../docs ../policies DESTINATION share/sadvise)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE sadvise.conf DESTINATION share/sadvise)
install(DIRECTORY monitoring DESTINATION share/sadvise)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME sadvise)
# The notices of the libraries that are compiled in, as Debian gives them.
foreach(library libbz2-dev libcli11-dev libdw-dev libexpected-dev libfmt-dev liblzma-dev
    libscotch-dev libspdlog-dev libsqlite3-dev libxxhash-dev libyaml-cpp-dev libzstd-dev
    rapidjson-dev zlib1g-dev)
  install(FILES /usr/share/doc/${library}/copyright
    DESTINATION share/sadvise/notices RENAME ${library} OPTIONAL)
endforeach()

if(HAVE_SLURM)
  install(TARGETS spank_sadvise DESTINATION lib/slurm COMPONENT node)
  install(FILES plugstack.conf DESTINATION share/sadvise COMPONENT node)
  install(TARGETS sadvise_lua DESTINATION lib/slurm COMPONENT controller)
  install(FILES ../plugin/lua/sadvise.lua DESTINATION lib/slurm COMPONENT controller)
  install(FILES job_submit.lua DESTINATION share/sadvise COMPONENT controller)
  install(FILES sadvise.service sadvise-prune.service sadvise-prune.timer
    DESTINATION lib/systemd/system COMPONENT controller)
  install(TARGETS job_submit_sadvise DESTINATION lib/slurm COMPONENT job-submit)
endif()

find_program(LOWDOWN lowdown)
if(LOWDOWN)
  set(pages man1/sadvise.1 man5/sadvise.conf.5 man5/sadvise-policy.5 man7/sadvise.7
    man8/sadvise.8 man8/sadvise-fleet.8)
  list(TRANSFORM pages PREPEND ${CMAKE_CURRENT_BINARY_DIR}/man/)
  file(GLOB docs CONFIGURE_DEPENDS ../docs/*.md)
  add_custom_command(OUTPUT ${pages} DEPENDS sadvise man-pages ${docs} VERBATIM
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/man-pages $<TARGET_FILE:sadvise> ${LOWDOWN} man)
  add_custom_target(man_pages ALL DEPENDS ${pages})
  add_dependencies(product man_pages)
  install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/man DESTINATION share)
else()
  message(NOTICE "Left out, for want of lowdown: the manual pages.")
endif()

include(packages.cmake)
