#include <sched.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "advisor/cli/adviser.h"
#include "advisor/cli/commands.h"
#include "advisor/cli/foreground.h"
#include "advisor/cli/output.h"
#include "advisor/history/parts.h"
#include "advisor/job_end/node.h"
#include "common/base/child.h"
#include "common/base/clock.h"
#include "common/profile/summary_io.h"
#include "common/profile/traffic_recording.h"
#include "common/protocol/speedups.h"

namespace sadvise::cli {
namespace {

constexpr std::chrono::milliseconds kSamplerPatience{300};

struct RunArguments {
  std::vector<std::string> command;
  std::string output_folder;
  TraceMode trace = TraceMode::kSampled;
  std::string traffic;
  std::set<Speedup> speedups;
};

std::uint32_t UsableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

Result<> ReadSpeedups(const std::string& list, std::set<Speedup>& speedups) {
  for (const std::string_view word : Split(list, ",")) {
    const auto speedup = ParseName<Speedup>(word);
    if (!speedup || speedup == Speedup::kMoreCores)
      return Fail("'{}' is unknown; use copies, allocations or mps", Printable(word));
    speedups.insert(*speedup);
  }
  return {};
}

void SetVariables(const ProfilingSetup& setup) {
  for (const auto& [name, value] : setup.variables) setenv(name.c_str(), value.c_str(), 1);
}

void ApplySpeedups(const std::set<Speedup>& speedups, const Path& staging) {
  const Installation installation = job_end::ThisInstallation();
  const ProfilingSetup remedies = SetUpRemedies(installation, staging, speedups, Variable);
  SetVariables(remedies);
  const Result<> mps = speedups.contains(Speedup::kMps)
                           ? StartMps(installation, staging, getpid(), CurrentEnvironment())
                           : Result<>();
  SetVariables(JoinMps(staging));
  LeaveSpeedups(staging, speedups, mps ? remedies.note : mps.error().message);
}

Ending Profile(const RunArguments& run, const Path& staging, NodeSummary& summary) {
  const Installation installation = job_end::ThisInstallation();
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  auto sampler = Child::Start({installation.Program("sadvise-node"), staging,
                               std::to_string(getpid()), visible != nullptr ? visible : "all"},
                              CurrentEnvironment());
  if (!run.traffic.empty()) setenv(kTrafficVariable, run.traffic.c_str(), 1);
  for (const std::string& name : InheritedOpenMpiVariables(Variable)) unsetenv(name.c_str());
  for (const ProfilingSetup& setup :
       {SetUpInjection(installation, staging, run.speedups.empty() ? run.trace : TraceMode::kNone,
                       Variable),
        SetUpTraffic(installation, staging, run.command, CurrentEnvironment())}) {
    SetVariables(setup);
    if (!setup.note.empty()) summary.notes.push_back(setup.note);
  }
  if (!run.speedups.empty()) ApplySpeedups(run.speedups, staging);

  summary.start_unix_ns = UnixNs();
  const Ending ending = RunInForeground(run.command);
  summary.end_unix_ns = summary.start_unix_ns + static_cast<std::uint64_t>(ending.span.count());
  summary.suspended_ns = static_cast<std::uint64_t>(ending.stopped.count());
  summary.exit_code = ExitCodeOf(ending.wait_status);
  summary.usage.cpu_seconds = CpuSeconds(ending.usage);
  summary.usage.peak_memory_bytes = static_cast<std::uint64_t>(ending.usage.ru_maxrss) * 1024;
  if (sampler) static_cast<void>(std::move(*sampler).Finish(kSamplerPatience));
  job_end::EmptyStagingFolder(staging, summary);
  rmdir(staging.c_str());
  return ending;
}

Result<> Store(const NodeSummary& summary, const Path& folder) {
  std::error_code ignored;  // the write will say
  std::filesystem::create_directories(folder, ignored);
  return WriteFile(
      folder / history::PartName(0, Format("rank{}", OwnRank().value_or(0)), summary.host),
      ToJson(summary));
}

Result<> RunCommand(const RunArguments& run, const AdviceArguments& arguments) {
  const auto adviser = Adviser::Load(arguments);
  if (!adviser) return Pass(adviser);
  const std::string temporary = Variable("TMPDIR");
  const auto staging = MakeStagingFolder(temporary.empty() ? "/tmp" : temporary, "run");
  if (!staging) {
    Complain({staging.error().message + "; the command runs without a profile"});
    EndLikewise(RunInForeground(run.command));
  }
  NodeSummary summary{.host = job_end::HostName(), .trace_mode = run.trace, .cores = UsableCores()};
  const Ending ending = Profile(run, std::filesystem::absolute(*staging), summary);
  if (!ending.started) EndLikewise(ending);
  if (!run.output_folder.empty()) Store(summary, run.output_folder).map_error(Complain);
  RunMerger merger;
  merger.Add(summary);
  // Standard output is the command's.
  adviser->Render(adviser->Advise(std::move(merger).Finish()), STDERR_FILENO)
      .map([](const std::string& text) { std::fputs(text.c_str(), stderr); })
      .map_error(Complain);
  EndLikewise(ending);
}

}  // namespace

void AddRunCommand(Command& root, std::vector<std::string> words) {
  const auto run = std::make_shared<RunArguments>(RunArguments{.command = std::move(words)});
  const auto advice = std::make_shared<AdviceArguments>();
  Command command = root.Add("run", "Profile a command, and report on standard error",
                             [=] { return RunCommand(*run, *advice); });
  command.Option({"-o,--output", "DIR", "Keep the profile in this folder"}, run->output_folder)
      .Word<TraceMode>("--trace", "How much of the GPU work to trace", run->trace)
      .Read({"--apply", "LIST", "Speed the command up, untraced: copies, allocations, mps"},
            [=](const std::string& list) { return ReadSpeedups(list, run->speedups); })
      .Read({"--traffic", "LIST", "Record who sends what to whom: mpi, nccl or both"},
            [=](const std::string& list) -> Result<> {
              run->traffic = list;
              for (const std::string_view word : Split(list, ",")) {
                TrafficSource source{};
                if (auto known = ReadValue(std::string(word), source); !known) return known;
              }
              return {};
            })
      .Footer("The command follows the options: sadvise run -o profile -- python3 train.py")
      .Check([=] {
        return run->command.empty() ? Fail("A command after -- is required") : Result<>();
      });
  AddAdviceOptions(command, *advice);
}

}  // namespace sadvise::cli
