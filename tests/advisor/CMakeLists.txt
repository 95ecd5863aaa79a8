add_subdirectory(fabric)
sadvise_test(fleet LABEL unit SOURCES fleet/*.cc NEEDS product replay_profile)
sadvise_test(import LABEL unit SOURCES import/*.cc NEEDS sadvise)

set(folders . assess cli history job_end model placement policy record report service slurm)
list(TRANSFORM folders APPEND /*.cc)
sadvise_test(advisor LABEL unit SECONDS 25 SOURCES ${folders}
  NEEDS faults kill_at_change mpi_stencil product replay_profile stand_in_nvml)
