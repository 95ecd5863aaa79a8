# Each suite starts a private cluster, so the parts can run side by side. The seconds were measured on
# two cores, with three parts at a time.
sadvise_test(cluster LABEL cluster SECONDS 70
  NEEDS array_add broken_spank mpi_stencil product replay_cupti replay_profile sadvise_lua stand_in_gpus
    stand_in_unused_gpus
  PARTS
    rollback 165 RollbackTest.*
    site 65 SiteTest.*
    workflows 60 Workflows.*
    running 75 Running.*:Unmodified.*
    sharing 30 SharedMps.*
    loop 50 Loop.*
    faults 45 Faults.*
    submission 40 Submission.*
    network 35 TreeCluster.*:BlockCluster.*
    outage 25 Outage.*:HungService.*)
