// The commands on a machine that misbehaves: failing writes, little memory, stops and clock steps.
#include <gmock/gmock.h>

#include "advisor/history/parts.h"
#include "common/profile/summary_io.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

#ifdef __SANITIZE_ADDRESS__
constexpr bool kAddressSanitizer = true;
#else
constexpr bool kAddressSanitizer = false;
#endif

class SystemFaults : public testing::Test {
 protected:
  // The address sanitizer would refuse to start behind another library.
  Ran WithFaults(const std::string& command) const {
    return scratch_.Shell(
        Format("ln -sf {} faults.so; LD_PRELOAD=$PWD/faults.so "
               "ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 {}",
               Quoted(BuildFolder() / "tests/lib/libfaults.so"), command));
  }

  NodeSummary Stored() const {
    return ParseNodeSummary(TextOf(history::PartsIn(scratch_.path() / "out").at(0)), "").value();
  }

  // Runs `script` under sadvise, in a process group of their own. Once it has begun, sends `signal`
  // to `whom`, and SIGCONT a second later. Returns the seconds that count as stopped.
  double StoppedSeconds(const char* signal, const char* whom, const char* script) const {
    const Ran ran = scratch_.Shell(
        Format("rm -f pid; set -m; env --default-signal=TSTP sadvise run -o out -- sh -c 'echo $$ "
               ">pid; {2}' & ours=$!; set +m; "
               "until [ -s pid ]; do sleep 0.01; done; command=$(<pid); kill -{0} -- {1}; sleep 1; "
               "touch go; kill -CONT -- {1}; while kill -0 $ours; do sleep 0.01; done; rm go",
               signal, whom, script));
    const NodeSummary part = Stored();
    EXPECT_EQ(part.exit_code, 0) << ran;
    EXPECT_LE(part.suspended_ns, part.end_unix_ns - part.start_unix_ns);
    return static_cast<double>(part.suspended_ns) * 1e-9;
  }

  Scratch scratch_;
};

// It starts no process meanwhile: a shell cannot stop while it waits in vfork.
constexpr const char* kUntilGo = "until [ -e go ]; do :; done; sleep 0.1";

TEST_F(SystemFaults, AWriteThatFailsLateLeavesTheOldFileAndNoDraft) {
  scratch_.Write("ring.mtx", "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n1 2\n");
  const Path hosts = scratch_.Write("out/hosts", "old");
  for (const char* fault : {"fsync", "close", "none"}) {
    const Ran ran =
        WithFaults(Format("FAULT={} sadvise map --topology torus:2x2 --ranks-per-node 1 --traffic "
                          "ring.mtx --hostfile out/hosts",
                          fault));
    const bool fails = fault != std::string_view("none");
    EXPECT_EQ(ran.exit_code, fails ? 1 : 0) << ran;
    EXPECT_EQ(TextOf(hosts) == "old", fails) << fault;
    EXPECT_THAT(ListFolder(hosts.parent_path()), testing::ElementsAre(hosts));
  }
}

TEST_F(SystemFaults, TheFilesOfAStagingFolderAreNotSynced) {
  const Ran ran = WithFaults(
      "FAULT=fsync sadvise run -- timeout 60 sh -c 'until [ -s $SADVISE_STAGE/usage.json ]; do "
      "sleep 0.01; done'");
  EXPECT_EQ(ran.exit_code, 0) << ran;
}

TEST_F(SystemFaults, AFileTooLargeForItsLimitOrForMemoryIsRefusedByName) {
  if (kAddressSanitizer) GTEST_SKIP() << "the address sanitizer cannot start under ulimit -v";
  for (const char* size : {"3G", "500M"}) {
    for (const char* command : {"map --topology torus:2x2 --ranks-per-node 1 --traffic big",
                                "topo big", "policy check big", "report big"}) {
      const Ran ran = scratch_.Shell(
          Format("echo '%%MatrixMarket matrix array real general' >big; truncate -s {} big; "
                 "ulimit -v 300000; sadvise {}",
                 size, command));
      EXPECT_EQ(ran.exit_code, 1) << ran;
      EXPECT_THAT(ran.err, testing::StartsWith("sadvise: big")) << command;
    }
  }
  const Ran dense = scratch_.Shell(
      "{ echo '%%MatrixMarket matrix array real symmetric'; echo 4000 4000; yes 1 | head -n "
      "8002000; } >big; "
      "ulimit -v 100000; sadvise map --topology torus:2x2 --ranks-per-node 1 --traffic big");
  EXPECT_EQ(dense.exit_code, 1) << dense;
  EXPECT_THAT(dense.err, testing::StartsWith("sadvise: big"));
}

TEST_F(SystemFaults, AStepOfTheClockIsNoRunTime) {
  for (const int step : {3600, -3600}) {
    const Ran ran = WithFaults(Format(
        "CLOCK_STEP=step{0} sadvise run -o out -- sh -c 'sleep 0.1; ln -s -- {0} step{0}'", step));
    const NodeSummary part = Stored();
    EXPECT_GE(part.end_unix_ns - part.start_unix_ns, 100'000'000) << ran;
    EXPECT_LT(part.end_unix_ns - part.start_unix_ns, 120'000'000'000);
    EXPECT_EQ(part.suspended_ns, 0);
  }
}

TEST_F(SystemFaults, TimeForWhichTheCommandWasStoppedIsNoRunTime) {
  EXPECT_GT(StoppedSeconds("STOP", "$command", kUntilGo), 0.5);
  EXPECT_GT(StoppedSeconds("TSTP", "-$ours", kUntilGo), 0.5);  // Ctrl-Z
  // It ends as soon as it goes on, perhaps before sadvise does.
  EXPECT_GT(StoppedSeconds("STOP", "-$ours", "until [ -e go ]; do :; done"), 0.5);
}

TEST_F(SystemFaults, ACommandThatWorksOnWhileSadviseIsStoppedLosesNoTime) {
  EXPECT_EQ(StoppedSeconds("STOP", "$ours", kUntilGo), 0);
}

}  // namespace
}  // namespace sadvise
