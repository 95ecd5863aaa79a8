// Hints and rank maps, as Slurm takes them. The link speeds are made up: all nodes share one host.
#include <cstdio>

#include "advisor/fabric/matrix_market.h"
#include "tests/cluster/site.h"
#include "tests/support/golden.h"

namespace sadvise {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

class TreeCluster : public SiteTest {
 protected:
  static void SetUpTestSuite() { Start("tree"); }

  // It holds these nodes until it is cancelled.
  Job Occupy(const std::string& nodes) const {
    Job job = Submit("-p all --exclusive -w " + nodes, "sleep 600");
    EXPECT_TRUE(Eventually([&] { return InCluster("squeue -ho %t -j " + job.id).out == "R\n"; }));
    return job;
  }

  // Runs the job, and has its record say that it took 100 s and used the network so.
  Job RunTalking(const std::string& options, const std::string& script,
                 const record::NetworkUse& use) const {
    Job job = RunJob(options, script);
    record::RunRecord record = RecordOf(job);
    record.measured = {100, 100, 100, Basis::kMeasured};
    record.network = use;
    EXPECT_TRUE(WriteFile(RecordFile(job).replace_extension("talk.json"), ToJson(record), 0644));
    std::filesystem::remove(RecordFile(job));
    return job;
  }

  // The same for four ranks, of which each talked to the next but one.
  void RunInPairs(const std::string& options, const std::string& script) const {
    const Job job = RunTalking(options, script, {2, 4, 0.5});
    EXPECT_TRUE(WriteFile(
        history::Spool(SiteFile("spool")).UserFolder(getuid()) / job.id / history::kMatrixFile,
        "%%MatrixMarket matrix coordinate integer general\n4 4 2\n1 3 9\n2 4 5\n"));
  }

  TrafficMatrix MatrixOfJob(const Job& job) const {
    return fabric::ReadMatrixMarket(InCluster("sadvise report --format mtx " + job.id).out, "")
        .value();
  }

  // Of a job whose tasks each wrote their node's name to a file.
  std::vector<std::string> NodesOfRanks(const Job& job, int ranks) const {
    std::vector<std::string> nodes(ranks);
    for (int rank = 0; rank < ranks; ++rank) {
      nodes[rank] = Trim(TextOf(scratch_.path() / Format("at.{}.{}", job.id, rank)));
    }
    return nodes;
  }

  static double BytesBetweenLeaves(const TrafficMatrix& matrix,
                                   const std::vector<std::string>& nodes) {
    const auto leaf = [&](std::uint32_t rank) {
      return std::pair(nodes.at(rank).at(0), nodes.at(rank).at(3) < '3');
    };
    double bytes = 0;
    for (const Flow& flow : matrix.flows)
      bytes += leaf(flow.from) != leaf(flow.to) ? flow.bytes : 0;
    return bytes;
  }
};

constexpr const char* kFourNodes = "-p all -N4 --offload=auto ";

TEST_F(TreeCluster, AShuffledStencilIsMeasuredAndThenRunsCompactAndMappedToTheSameResult) {
  if (!std::filesystem::exists(BuildFolder() / "tests/bin/mpi_stencil")) GTEST_SKIP() << "no MPI";
  SetRules(
      "traffic: mpi\nmap_ranks: true\ninterconnect: {fabric: {tier_gb_per_s: [10, 10, 0.001]}}");
  const std::string options = Format("{} --ntasks-per-node=4", kFourNodes);
  const std::string script =
      "export OMPI_MCA_pml=ob1,monitoring OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo "
      "OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_coll_tuned_use_dynamic_rules=1 "
      "OMPI_MCA_coll_tuned_gather_algorithm=1\n"
      "srun --mpi=pmix sh -c 'echo $SLURMD_NODENAME >at.$SLURM_JOB_ID.$SLURM_PROCID; "
      "sleep 2; exec mpi_stencil 4 4 200'";  // a gain of under two seconds would earn no hint
  const Job others = Occupy("cpu[2,4],gpu[2,4]");
  const Job first = RunJob(options, script);
  InCluster("scancel " + others.id);
  Await(others);
  ASSERT_EQ(first.Field("ExitCode"), "0:0") << first.output;
  EXPECT_THAT(WithoutNumbers(LinesWith("next run", Unwrapped(first.output))),
              IsGolden("job/next is mapped"));
  const TrafficMatrix matrix = MatrixOfJob(first);
  const auto words = Split(first.output, " \n");
  const auto rank = [&](int x, int y) {
    return ParseNumber<std::uint32_t>(words.at(y % 4 * 4 + x % 4)).value();
  };
  std::vector<Flow> sent;
  for (int tile = 0; tile < 16; ++tile) {
    const int x = tile % 4;
    const int y = tile / 4;
    for (const auto next : {rank(x + 1, y), rank(x + 3, y), rank(x, y + 1), rank(x, y + 3)})
      sent.push_back({rank(x, y), next, 200 * 1024});
    if (rank(x, y) != 0) sent.push_back({rank(x, y), 0, 8});  // the checksum
  }
  SumPairs(sent);
  EXPECT_EQ(matrix.flows, sent);

  const Job second = RunJob(options, script);
  EXPECT_EQ(second.choice, "mapped trial");
  EXPECT_THAT(second.message, ContainsRegex(Format("job {}.*--switches=2@", first.id)));
  EXPECT_THAT(second.Field("Switches"), StartsWith("2@"));
  EXPECT_EQ(Split(second.output, " \n").at(16), words.at(16)) << second.output;  // the checksum
  const TrafficMatrix again = MatrixOfJob(second);
  EXPECT_EQ(again.flows, sent);
  std::vector<std::string> nodes = NodesOfRanks(second, 16);
  EXPECT_EQ(nodes.front(), std::ranges::min(nodes));
  const double scattered = BytesBetweenLeaves(matrix, NodesOfRanks(first, 16));
  const double mapped = BytesBetweenLeaves(again, nodes);
  std::ranges::sort(nodes);
  const double in_block_order = BytesBetweenLeaves(again, nodes);
  std::printf("Bytes between switches: run 1 %.0f; run 2 %.0f, or in block order %.0f\n", scattered,
              mapped, in_block_order);
  EXPECT_LT(in_block_order, scattered);
  EXPECT_LT(mapped, in_block_order);
  EXPECT_LE(mapped, 16 * 200 * 1024 + 15 * 8);  // half a 4 x 4 torus has eight links to the rest
}

TEST_F(TreeCluster, OnlyAnSrunThatLeavesTheLayoutToTheJobIsMappedAndItsTasksInheritNothing) {
  SetRules("map_ranks: true");
  const std::string script = Format(R"sh([ -n "$SLURM_SADVISE_MAP" ] || exit 0
runs() {{ srun -l "$@" printenv SLURMD_NODENAME 2>/dev/null | sort | cut -d' ' -f2 | uniq | wc -l; }}
echo $(runs) $(runs -n 4 --ntasks-per-node 2) $(runs -m block) $(runs -n3)
LD_SHOW_AUXV=1 srun true >/dev/null || echo failed
srun env | grep -E '^SLURM_(HOSTFILE|DISTRIBUTION=arb|ARBITRARY)'
srun -v true 2>&1 | grep -o 'ranks.*'
rm {}/*/*/{{traffic.mtx,seating}}; runs)sh",
                                    SiteFile("spool").string());
  const std::string options = "-p gpu -N2 -n4 --ntasks-per-node=2 --gres=gpu:1 --offload=auto";
  RunInPairs(options, script);
  EXPECT_THAT(RunJob(options, script).output,
              ContainsRegex("^4 4 2 2\n[^\n]*job [0-9]+[^\n]* 100 %[^\n]*\n2\n"));
}

TEST_F(TreeCluster, MappedTasksKeepTheirCoresAndGpus) {
  SetRules("map_ranks: true");
  const std::string script =
      "srun /bin/sh -c 'echo $SLURM_SADVISE_MAPPED $SLURM_CPUS_PER_TASK $SLURM_GPUS_ON_NODE.'";
  for (const auto& [shape, line] :
       {std::pair{"-p cpu -w cpu1,cpu3,cpu4 -N3 -n4 -c8 --mem-per-cpu=2G", "1 8 .\n"},
        {"-p gpu -n4 -c2 --gpus-per-task=1 --export=NONE", "1 2 1.\n"}}) {
    const std::string options = Format("--offload=auto {}", shape);
    RunInPairs(options, script);
    EXPECT_THAT(RunJob(options, script).output, StartsWith(Format("{0}{0}{0}{0}sadvise:", line)));
  }
}

TEST_F(TreeCluster, AHintedJobStartsOnScatteredNodesOnceItsWaitIsOver) {
  SetRules("interconnect: {wait_seconds: 2}");
  RunTalking(kFourNodes, "true", {4, 0, 0.5, {30, 20, 60}});
  const auto explain = [&](const std::string& own) {
    return InCluster(Format("sadvise policy explain -- {} {} job.sh", kFourNodes, own)).out;
  };
  EXPECT_THAT(explain(""), ContainsRegex("hint +--switches=2@0:02"));
  for (const std::string own : {"--contiguous", "--switches=3"}) {
    EXPECT_THAT(explain(own), testing::Not(HasSubstr("\nhint ")));
    EXPECT_THAT(LinesWith("decision", explain(own)), HasSubstr(own.substr(0, own.find('='))));
  }
  const Job others = Occupy("cpu[2,4],gpu[2,4]");
  RunTalking(kFourNodes + std::string("--offload-tag=t"), "true", {4, 0, 0.5, {30, 20, 60}});
  const Ran at_once = InCluster(Format("srun --immediate {} --offload-tag=t true", kFourNodes));
  EXPECT_EQ(at_once.exit_code, 0) << at_once;
  const Job job = RunJob(kFourNodes, "true");
  EXPECT_EQ(job.Field("Switches"), "2@00:00:02");
  EXPECT_EQ(job.Field("NodeList"), "cpu[1,3],gpu[1,3]");
  EXPECT_THAT(TextOf(ListFolder(SiteFile("audit")).back()), HasSubstr(R"("--switches=2@0:02")"));
}

TEST_F(TreeCluster, PreferredNodesAreTakenIfFreeAndNeverWaitedFor) {
  SetRules(R"(interconnect:
  fabric:
    shape: torus:2x2x2
    nodes: cpu[1-4],gpu[1-4]
    regions: [{feature: absent, nodes: 'cpu[1-4]'}, {feature: east, nodes: 'gpu[1-4]'}]
    offers: [{feature: rdma, in_switch: {gb_per_s: 10, latency_us: 1}}])");
  RunTalking(kFourNodes, "true", {4, 0, 0.5, {30, 20, 60}});
  const Job in_region = RunJob(kFourNodes, "true");
  EXPECT_THAT(in_region.message, HasSubstr("--prefer=east"));
  EXPECT_EQ(in_region.Field("NodeList"), "gpu[1-4]");
  EXPECT_THAT(InCluster("sadvise doctor").out, ContainsRegex("warning interconnect[^\n]*absent"));

  RunTalking(kFourNodes, "true", {4, 0, 0.5, {30, 20, 60}, "rdma", {40, 30, 50}});
  const Job others = Occupy("gpu1");
  const Job elsewhere = RunJob(kFourNodes, "true");
  EXPECT_THAT(elsewhere.message, ContainsRegex("--prefer=rdma.* 40 s.*modelled"));
  EXPECT_EQ(elsewhere.Field("JobState"), "COMPLETED");
}

class BlockCluster : public TreeCluster {
 protected:
  static bool HasSegments() {
    static const bool has =
        Scratch().Shell("PATH=$PATH:/usr/sbin; slurmctld -V | cut -d' ' -f2").out >= "24.05";
    return has;
  }
  static void SetUpTestSuite() {
    if (HasSegments()) Start("block");
  }
  static void TearDownTestSuite() {
    if (HasSegments()) TreeCluster::TearDownTestSuite();
  }
  void SetUp() override {
    if (!HasSegments()) GTEST_SKIP() << "needs Slurm 24.05; see scripts/debian13";
    TreeCluster::SetUp();
  }
};

TEST_F(BlockCluster, AJobThatCanStartAtOnceIsSplitIntoEqualSegments) {
  SetRules("interconnect: {segments: true}");
  const std::string options = "-p all -N6 --offload=auto ";
  const std::string script = "scontrol show hostnames | grep -c cpu";
  EXPECT_THAT(RunTalking(options, script, {6, 0, 0.5, {30, 20, 60}}).output,
              ContainsRegex("^[24]\n"));
  const auto explain = [&](const std::string& own) {
    return InCluster(Format("sadvise policy explain -- {} {} job.sh", options, own)).out;
  };

  EXPECT_THAT(explain("--segment=2"), ContainsRegex("\ndecision .*--segment[^=]"));
  ASSERT_TRUE(Eventually([&] { return explain("").find("--segment=3") != std::string::npos; }));
  EXPECT_THAT(explain("--hold"), testing::Not(HasSubstr("--segment=")));
  const Job job = RunJob(options, script);
  EXPECT_THAT(job.message, HasSubstr("--segment=3"));
  EXPECT_THAT(job.output, StartsWith("3\n"));
}

}  // namespace
}  // namespace sadvise
