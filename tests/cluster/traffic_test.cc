// A real MPI program's traffic, recorded under real Slurm.
#include "advisor/history/parts.h"
#include "advisor/history/spool.h"
#include "advisor/model/communication.h"
#include "tests/support/slurm_test.h"

namespace sadvise {
namespace {

class TrafficTest : public SlurmTest {
 protected:
  static Path Stencil() { return BuildFolder() / "tests/bin/mpi_stencil"; }

  void SetUp() override {
    if (!std::filesystem::exists(Stencil())) GTEST_SKIP() << "no MPI";
    SlurmTest::SetUp();
  }

  // How a gather travels is Open MPI's choice, unless it is told.
  Job RunMpi(const std::string& options, const std::string& script) const {
    return RunJob(
        "-p cpu --offload=advise " + options,
        "export OMPI_MCA_pml=ob1,monitoring OMPI_MCA_btl=self,tcp "
        "OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_oob_tcp_if_include=lo "
        "OMPI_MCA_mpi_yield_when_idle=1 "
        "OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_gather_algorithm=1\n" +
            script);
  }

  static std::optional<model::Communication> CommunicationIn(const Job& job) {
    RunMerger merger;
    EXPECT_TRUE(history::MergeParts(
        history::Spool(SiteFile("spool")).FindJob(std::stoi(job.id)).value(), merger));
    return model::CommunicationOf(std::move(merger).Finish());
  }

  // Of `mpi_stencil 3 3 5`, whose output starts with the rank of each tile.
  static std::vector<Flow> StencilFlows(const Job& job) {
    const auto ranks = Split(job.output, " \n");
    const auto rank = [&](int x, int y) {
      return ParseNumber<std::uint32_t>(ranks.at(y % 3 * 3 + x % 3)).value();
    };
    std::vector<Flow> flows;
    for (int tile = 0; tile < 9; ++tile) {
      const int x = tile % 3;
      const int y = tile / 3;
      for (const std::uint32_t next :
           {rank(x + 1, y), rank(x + 2, y), rank(x, y + 1), rank(x, y + 2)})
        flows.push_back({rank(x, y), next, 5 * 1024, 5});
      if (rank(x, y) != 0) flows.push_back({rank(x, y), 0, 8, 1});  // the checksum
    }
    SumPairs(flows);
    return flows;
  }
};

TEST_F(TrafficTest, SrunGivesTheExactBytesOfAStencilAndEachRanksNode) {
  const Job job = RunMpi("-N3 -n9 --ntasks-per-node=3 --export=ALL,SADVISE_TRAFFIC=mpi",
                         "srun --mpi=pmix mpi_stencil 3 3 5");
  ASSERT_EQ(job.Field("ExitCode"), "0:0") << job.output;
  const model::Communication seen = CommunicationIn(job).value();
  EXPECT_EQ(seen.matrix.flows, StencilFlows(job));
  EXPECT_EQ(seen.pattern, fabric::TrafficPattern::kStencil);
  EXPECT_THAT(seen.node_of_rank, testing::ElementsAre("cpu1", "cpu1", "cpu1", "cpu2", "cpu2",
                                                      "cpu2", "cpu3", "cpu3", "cpu3"));
  const Ran mapped =
      InCluster(Format("sadvise report --format mtx {} >job.mtx && "
                       "sadvise map --topology tree:3x3 --ranks-per-node 1 --traffic job.mtx "
                       "--format json",
                       job.id));
  ASSERT_EQ(mapped.exit_code, 0) << mapped;
  EXPECT_EQ(Json::parse(mapped.out).at("pattern"), "stencil");
  ExpectNoStagingFolder();
}

TEST_F(TrafficTest, SoDoesMpirunInTheBatchStep) {
  const Job job = RunMpi("-N1 -n9 --export=ALL,SADVISE_TRAFFIC=mpi",
                         "mpirun --allow-run-as-root --bind-to none -n 9 mpi_stencil 3 3 5");
  ASSERT_EQ(job.Field("ExitCode"), "0:0") << job.output;
  EXPECT_EQ(CommunicationIn(job).value().matrix.flows, StencilFlows(job));
}

// All nodes here share one disk, so the batch step's staging folder is renamed to stand for another
// node's.
TEST_F(TrafficTest, RanksThatWereToldOfAStagingFolderOnAnotherNodeWriteToTheirOwn) {
  const Job job = RunMpi("-N1 -n9 --export=ALL,SADVISE_TRAFFIC=mpi", R"(
name=OMPI_MCA_pml_monitoring_filename
export $name=${!name%/*}far/mpi
srun --mpi=pmix env $name=${!name} mpi_stencil 3 3 5)");
  EXPECT_EQ(CommunicationIn(job).value().matrix.flows, StencilFlows(job)) << job.output;
  ExpectNoStagingFolder();
}

TEST_F(TrafficTest, MonitoringIsOffUnlessAskedAndInAStepThatOptsOut) {
  const std::string show = "printenv OMPI_MCA_pml_monitoring_enable || echo off";
  EXPECT_THAT(RunMpi("", show).output, testing::StartsWith("off\n"));
  EXPECT_THAT(RunMpi("--export=ALL,SADVISE_TRAFFIC=mpi",
                     Format("{0}; SADVISE_TRAFFIC=none srun {0}; srun --offload=off {0}", show))
                  .output,
              testing::ContainsRegex("^2\n(srun[^\n]*\n)?off\n(srun[^\n]*\n)?off\n"));
}

}  // namespace
}  // namespace sadvise
