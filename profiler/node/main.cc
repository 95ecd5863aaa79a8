// sadvise-node FOLDER PID GPUS: samples the descendants of PID, and the GPUs in the comma-separated
// list GPUS (or `all`), until standard input ends. It may be killed at any moment, so it rewrites
// its files in the staging folder FOLDER as it goes. If SECONDS ARGUMENT... follow, it runs
// `sadvise snapshot ARGUMENT...` that often.
//
// sadvise-node arm FOLDER COMMAND...: prints the variables that record the job's traffic, as
// NAME=value and a NUL each. sadvise-node collect FOLDER STEP NODE: prints that traffic.
// sadvise-node layout: prints the node's cores, and the GPUs near them, as JSON.
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "common/base/child.h"
#include "common/base/text.h"
#include "common/profile/summary_io.h"
#include "profiler/node/hwloc_layout.h"
#include "profiler/node/step_sampler.h"
#include "profiler/traffic/collect.h"
#include "profiler/traffic/library_setup.h"

namespace sadvise::node {
namespace {

Installation OwnInstallation() {
  std::error_code ignored;
  return {std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path()};
}

int Put(const std::string& text) {
  return std::fwrite(text.data(), 1, text.size(), stdout) == text.size() ? 0 : 1;
}

int PrintSetup(const Path& staging, const std::vector<std::string>& command) {
  const ProfilingSetup setup =
      traffic::SetUpTrafficSources(OwnInstallation(), staging, command, Variable);
  if (!setup.note.empty()) LeaveTraffic(staging, "notes", {.notes = {setup.note}});
  std::string text;
  for (const auto& [name, value] : setup.variables) text += Format("{}={}", name, value) + '\0';
  return Put(text);
}

int PrintLayout() {
  const Result<NodeLayout> layout = ReadNodeLayout();
  if (layout) return Put(ToJson(*layout));
  std::fprintf(stderr, "%s\n", layout.error().message.c_str());
  return 1;
}

}  // namespace
}  // namespace sadvise::node

int main(int argc, char** argv) {
  // Signals for the job, as from `scancel --signal`, reach us too.
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() >= 2 && words[0] == "arm")
    return sadvise::node::PrintSetup(words[1], {words.begin() + 2, words.end()});
  if (words.size() == 4 && words[0] == "collect")
    return sadvise::node::Put(
        ToJson(sadvise::traffic::CollectTraffic(words[1], words[2], words[3])));
  if (words.size() == 1 && words[0] == "layout") return sadvise::node::PrintLayout();
  const auto root = argc >= 4 ? sadvise::ParseNumber<pid_t>(argv[2]) : std::nullopt;
  if (!root) {
    std::fputs("sadvise-node is started by sadvise; try `sadvise run -- COMMAND`\n", stderr);
    return 2;
  }
  const sadvise::Installation installation = sadvise::node::OwnInstallation();
  sadvise::node::SnapshotPlan snapshots{.command = {installation.Program("sadvise"), "snapshot"}};
  if (argc > 4) {
    snapshots.period_seconds = sadvise::ParseNumber<double>(argv[4]).value_or(0);
    snapshots.command.insert(snapshots.command.end(), argv + 5, argv + argc);
  }
  sadvise::node::SampleStep(installation, argv[1], *root, argv[3], std::move(snapshots));
  _exit(0);  // the job's end waits for us, and need not wait for NVML's
}
