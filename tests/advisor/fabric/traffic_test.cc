// Recording traffic: real Open MPI, the NCCL plugin driven as NCCL drives it, and NIC counters.
#include <sys/resource.h>

#include <map>

#include "common/base/dynamic_symbol.h"
#include "profiler/traffic/collect.h"
#include "profiler/traffic/library_setup.h"
#include "profiler/traffic/nccl_interface.h"
#include "profiler/traffic/nic_counters.h"
#include "tests/advisor/fabric/support.h"
#include "tests/support/golden.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

using Variables = std::map<std::string, std::string>;

EnvironmentLookup Lookup(const Variables& variables) {
  return
      [variables](const char* name) { return variables.contains(name) ? variables.at(name) : ""; };
}

Path NcclPlugin() { return BuildFolder() / "lib/nccl/libnccl-profiler.so"; }

TEST(OpenMpi, GivesTheExactBytesOfAShuffledStencilAndLeavesItsResultAlone) {
  const Scratch scratch;
  const Path program = BuildFolder() / "tests/bin/mpi_stencil";
  if (!std::filesystem::exists(program) || scratch.Shell("mpirun --version").exit_code != 0)
    GTEST_SKIP() << "no MPI";
  std::string armed;
  for (const auto& [name, value] :
       traffic::SetUpOpenMpi(scratch.path(), {program}, Lookup({})).variables) {
    armed += Format("{}={} ", name, Quoted(value));
  }
  const std::string run =
      "mpirun --allow-run-as-root --oversubscribe --mca btl self,vader -n 9 mpi_stencil 3 3 5";
  const Ran ran = scratch.Shell(armed + run);
  ASSERT_EQ(ran.exit_code, 0) << ran;
  EXPECT_EQ(ran.out, scratch.Shell(run).out);

  const Traffic traffic = traffic::CollectTraffic(scratch.path(), "0", "here");
  ASSERT_EQ(traffic.senders.size(), 9);
  const auto rank_of_tile = Split(ran.out, " \n");
  const auto rank = [&](fabric::Vertex tile) {
    return ParseNumber<std::uint32_t>(rank_of_tile[tile]).value();
  };
  std::vector<Flow> expected;
  for (fabric::Vertex tile = 0; tile < 9; ++tile) {
    for (const fabric::Vertex next : fabric::MakeShape("torus:3x3")->Neighbours(tile))
      expected.push_back({rank(tile), rank(next), 5 * 1024, 5});
    if (rank(tile) != 0) expected.push_back({rank(tile), 0, 8, 1});  // the checksum
  }
  SumPairs(expected);
  scratch.Write("job.json", ToJson(traffic));
  const Ran mapped = CheckJson(
      scratch, "sadvise map --topology tree:3x3 --ranks-per-node 1 --traffic job.json",
      "map.schema.json", "r['pattern'] == 'stencil' and r['hop_bytes'] < r['default_hop_bytes']");
  EXPECT_EQ(mapped.exit_code, 0) << mapped;

  // How a gather travels is Open MPI's choice, unless it is told.
  armed += "OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_gather_algorithm=1 ";
  ASSERT_EQ(scratch.Shell(armed + run).exit_code, 0);
  const Traffic linear = traffic::CollectTraffic(scratch.path(), "0", "here");
  EXPECT_EQ(MatrixOf(linear).flows, expected);
  EXPECT_EQ(linear.senders[1].collective_bytes, 8);
  EXPECT_EQ(linear.senders[1].messages_by_size.at(11), 20);
}

TEST(OpenMpi, IsLeftAloneWhereAnotherComponentMayOutrankMonitoring) {
  const ProfilingSetup setup =
      traffic::SetUpOpenMpi("/stage", {}, Lookup({{"OMPI_MCA_coll_han_priority", "100"}}));
  EXPECT_TRUE(setup.variables.empty());
  EXPECT_THAT(setup.note, HasSubstr("`han`"));
}

TEST(OpenMpi, IsLeftAloneWhereMonitoringWouldOverrideOrHarm) {
  const Scratch scratch;
  const auto note = [&](const Variables& variables, const Path& program = "") {
    const ProfilingSetup setup =
        traffic::SetUpOpenMpi("/tmp/sadvise.1.x", {program}, Lookup(variables));
    EXPECT_EQ(setup.variables.empty(), !setup.note.empty());
    return setup.note;
  };
  EXPECT_EQ(note({{"OMPI_MCA_pml", "ob1,monitoring"}, {"OMPI_MCA_coll", "^hcoll"}}), "");
  EXPECT_THAT(note({{"OMPI_MCA_pml_monitoring_enable", "0"}}),
              IsGolden("traffic/a job that monitors itself"));
  EXPECT_THAT(note({{"OMPI_MCA_pml", "ucx"}}), IsGolden("traffic/own pml list"));
  EXPECT_THAT(note({{"OMPI_MCA_coll", "^monitoring"}}), IsGolden("traffic/monitoring left out"));
  EXPECT_THAT(note({}, scratch.Write("program", "MPI_Init MPI_Comm_spawn")),
              IsGolden("traffic/a program that spawns"));
  scratch.Write(".openmpi/mca-params.conf", "# mine\npml_monitoring_filename = /home/me/x\n");
  EXPECT_THAT(note({{"HOME", scratch.path()}}), IsGolden("traffic/a job that monitors itself"));
  const auto outer = traffic::SetUpOpenMpi("/tmp/sadvise.0.x", {}, Lookup({})).variables;
  EXPECT_EQ(note({outer.begin(), outer.end()}), "");
}

TEST(OpenMpi, ADamagedFileBecomesANote) {
  const Scratch scratch;
  scratch.Write("mpi.0.prof",
                "E\t0\t1\t80 bytes\t1 msgs sent\nS\t0\t1\t8 bytes\t1 msgs sent\n# "
                "COLLECTIVES\nC\t0\t1\t9 bytes\t1 msgs sent\n");
  scratch.Write("mpi.1.prof", "# POINT TO POINT\nE\t1\t0\t80 by");
  const Traffic traffic = traffic::CollectTraffic(scratch.path(), "0", "here");
  EXPECT_EQ(MatrixOf(traffic).flows, (std::vector<Flow>{{0, 1, 88, 2}}));
  EXPECT_THAT(traffic.notes.at(0), HasSubstr("mpi.1.prof"));
}

// Three processes, whose ranks in the communicator run against those in the job. Each exits without
// destroying it.
template <typename Profiler, typename Event>
[[noreturn]] void PlayRank(const char* version, const Path& staging, int rank) {
  setenv(kStagingVariable, staging.c_str(), 1);
  setenv("RANK", std::to_string(rank).c_str(), 1);
  Profiler* plugin = nullptr;
  if (!Bind(dlopen(NcclPlugin().c_str(), RTLD_NOW), version, plugin)) std::exit(1);
  void* context = nullptr;
  void* handle = nullptr;
  int mask = 0;
  int errors = 0;
  if constexpr (std::is_same_v<Profiler, nccl::ProfilerV4>) {
    errors = plugin->init(&context, &mask, nullptr, 77, 1, 3, 2 - rank, nullptr);
  } else {
    errors = plugin->init(&context, 77, &mask, nullptr, 1, 3, 2 - rank, nullptr);
  }
  for (Event event :
       {Event{.type = nccl::kGroupEvent},
        Event{.type = nccl::kCollectiveEvent,
        .collective = {.function = "AllReduce", .count = 300, .datatype = "ncclFloat32"}},
        Event{.type = nccl::kPointToPointEvent,
        .point_to_point = {"Send", nullptr, "ncclBfloat16", 5, 0}},
        Event{.type = nccl::kPointToPointEvent,
        .point_to_point = {"Recv", nullptr, "ncclBfloat16", 5, 1}},
        Event{.type = nccl::kPointToPointEvent,
        .point_to_point = {"Send", nullptr, nullptr, 5, -1}}}) {
    if ((mask & event.type) != 0)
      errors += plugin->start_event(context, &handle, &event) + plugin->stop_event(handle);
  }
  std::exit(errors);
}

constexpr auto kPlayV4 = PlayRank<nccl::ProfilerV4, nccl::Event<std::uint8_t>>;
constexpr auto kPlayV5 = PlayRank<nccl::ProfilerV5, nccl::Event<std::uint64_t>>;

TEST(NcclPlugin, TurnsCommunicatorRanksIntoTheJobs) {
  const Scratch scratch;
  EXPECT_EXIT(kPlayV4("ncclProfiler_v4", scratch.path(), 0), testing::ExitedWithCode(0), "^$");
  EXPECT_EXIT(kPlayV5("ncclProfiler_v5", scratch.path(), 1), testing::ExitedWithCode(0), "^$");
  EXPECT_EQ(MatrixOf(traffic::CollectTraffic(scratch.path(), "0", "here")).dropped_bytes,
            1600 + 10 + 10);
  EXPECT_EXIT(kPlayV5("ncclProfiler_v5", scratch.path(), 2), testing::ExitedWithCode(0), "^$");
  const Traffic traffic = traffic::CollectTraffic(scratch.path(), "0", "here");
  EXPECT_EQ(MatrixOf(traffic).flows,
            (std::vector<Flow>{
                {0, 2, 1610, 5}, {1, 0, 1600, 4}, {1, 2, 10, 1}, {2, 1, 1600, 4}, {2, 2, 10, 1}}));
  EXPECT_EQ(traffic.senders.at(0).modelled_bytes, 1600);
}

TEST(NcclPlugin, DoesNoHarmWhereItCannotWrite) {
  const Scratch scratch;
  EXPECT_EXIT(kPlayV5("ncclProfiler_v5", scratch.path() / "gone", 0), testing::ExitedWithCode(0),
              "^$");
  const rlimit tiny{10, 10};
  EXPECT_EXIT((setrlimit(RLIMIT_FSIZE, &tiny), kPlayV5("ncclProfiler_v5", scratch.path(), 0)),
              testing::ExitedWithCode(0), "^$");
  EXPECT_TRUE(ListFolder(scratch.path(), kTrafficFilePrefix).empty());
}

TEST(NcclPlugin, ExportsOnlyItsTablesAndNeedsOnlyGlibc) {
  const Ran ran =
      Scratch().Shell(Format("nm -D --defined-only {0} | cut -d' ' -f3; objdump -p {0} | grep "
                             "NEEDED | grep -v 'lib[cm].so\\|ld-linux\\|lib[a-z]*san.so'",
                             Quoted(NcclPlugin())));
  EXPECT_EQ(ran.out, "ncclProfiler_v4\nncclProfiler_v5\n");
}

TEST(NcclPlugin, NeverDisplacesAnother) {
  const Scratch scratch;
  const auto arm = [&](const Variables& variables) {
    return traffic::SetUpNccl({BuildFolder()}, "/stage", Lookup(variables));
  };
  const std::string path = "/theirs:" + NcclPlugin().parent_path().string();
  EXPECT_EQ(arm({{"LD_LIBRARY_PATH", "/theirs"}}).variables.at(1).second, path);
  EXPECT_EQ(arm({{"LD_LIBRARY_PATH", path}}).variables.at(1).second, path);
  scratch.Write("a/libnccl-profiler.so", "");
  scratch.Write("b/libnccl-net-x.so", "ncclNet_v10 ncclProfiler_v4");
  for (const auto& [name, variables] : std::map<std::string, Variables>{
           {"by name", {{"NCCL_PROFILER_PLUGIN", "none"}}},
           {"on the path", {{"LD_LIBRARY_PATH", scratch.path() / "a"}}},
           {"in a network plugin",
            {{"LD_LIBRARY_PATH", scratch.path() / "b"}, {"NCCL_NET_PLUGIN", "x"}}}}) {
    EXPECT_TRUE(arm(variables).variables.empty());
    EXPECT_THAT(arm(variables).note, IsGolden("traffic/another NCCL profiler " + name));
  }
}

TEST(NicCounters, CountHardwarePortsOnce) {
  const Scratch sysfs;
  const auto set = [&](const std::string& count) {
    for (const char* file :
         {"infiniband/mlx5_0/ports/1/counters/port_xmit_data", "net/eth0/statistics/rx_bytes",
          "net/ib0/statistics/tx_bytes", "net/lo/statistics/tx_bytes"}) {
      sysfs.Write(Format("class/{}", file), count + "\n");
    }
    return traffic::ReadNicCounters(sysfs.path());
  };
  sysfs.Write("class/infiniband/mlx5_0/ports/1/rate", "200 Gb/sec (4X HDR)\n");
  for (const char* file : {"class/net/eth0/device", "class/net/ib0/device"}) sysfs.Write(file, "");
  sysfs.Write("class/net/ib0/type", "32\n");
  const auto before = set("1000");
  const auto used = traffic::NicUseBetween(before, set("1250"), "0", "here");
  ASSERT_EQ(used.size(), 2);
  EXPECT_EQ(Format("{} {} {}", used[0].port, used[0].sent_bytes, used[0].bytes_per_second),
            "mlx5_0/1 1000 25000000000");
  EXPECT_EQ(Format("{} {}", used[1].port, used[1].received_bytes), "eth0 250");
  EXPECT_TRUE(traffic::NicUseBetween(before, set("3"), "0", "here").empty());
}

TEST(StoredTraffic, MergesInAnyOrderAndCountsAPartOnce) {
  const Traffic early{{{"0", "mpi", 0, 0, "a", {{1, 10, 1}}}}};
  const Traffic late{{{"0", "mpi", 0, 0, "a", {{1, 30, 2}}}}, {{"0", "a", "eth0", 5}}, {"a note"}};
  const Traffic next_step{{{"1", "mpi", 0, 0, "a", {{1, 100, 1}}}}};
  const std::string stored = ToJson(Merge({early, late, next_step}));
  EXPECT_EQ(ToJson(Merge({next_step, late, ParseTraffic(stored, "t").value(), early})), stored);
  EXPECT_EQ(MatrixOf(*ParseTraffic(stored, "t")).flows, (std::vector<Flow>{{0, 1, 130, 3}}));
  EXPECT_THAT(ErrorOf(ParseTraffic(R"({"format":"sadvise-traffic","version":2})", "t")),
              IsGolden("formats/traffic of a newer version"));
  EXPECT_THAT(ErrorOf(ParseTraffic(
                  R"({"format":"sadvise-traffic","version":1,"senders":[{"rank":-1}]})", "t")),
              HasSubstr("/senders/0/rank"));
  EXPECT_THAT(
      ErrorOf(ParseTraffic(
          R"({"format":"sadvise-traffic","version":1,"senders":[{"rank":4000000000}]})", "t")),
      IsGolden("formats/a negative rank"));
}

}  // namespace
}  // namespace sadvise
