#include "plugin/spank/step_end.h"

#include <thread>

namespace sadvise::spank {
namespace {

using namespace std::chrono_literals;
using Arguments = std::vector<std::string>;

constexpr auto kSamplerPatience = 300ms;
constexpr auto kCheckPatience = 8s;
constexpr auto kFinishPatience = 10s;

// Slurm counts our helpers' time as the job's, so they must not take it past its limit.
std::chrono::milliseconds Within(std::chrono::seconds patience, const Result<JobStatus>& status) {
  if (!status || !status->running || !status->time_left) return patience;
  return std::clamp<std::chrono::milliseconds>(std::chrono::milliseconds(*status->time_left) / 3,
                                               3s, patience);
}

Arguments Joined(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// The answer of `sadvise check-work`: a line, and then the ticket.
struct Checked {
  bool told_to_stop = false;
  std::string fault;
  Arguments variables;
};

Checked CheckWork(const StepDaemon& daemon, const Arguments& usage, const ScriptStart& start,
                  const Result<JobStatus>& status) {
  Arguments command = Joined(
      {"sadvise", "check-work", "--folder", start.folder, "--since-ns", start.unix_ns}, usage);
  for (std::size_t i = 0; i < start.outputs.size(); ++i) {
    command.insert(command.end(),
                   {"--output", start.outputs[i], "--output-bytes", start.output_bytes[i]});
  }
  if (status && status->failed_steps) command.emplace_back("--failed-steps");
  const auto answer = daemon.RunHelper(command, Within(kCheckPatience, status));
  if (!answer) slurm_info("sadvise: %s; the job goes on", answer.error().message.c_str());
  const std::size_t end = answer ? answer->find('\n') : std::string::npos;
  if (end == std::string::npos) return {.fault = "its work could not be checked"};
  const std::string line = answer->substr(0, end);
  return {line == kToldToStopWord,
          line == kToldToStopWord ? "" : line,
          {Format("{}={}", kTicketVariable, answer->substr(end + 1))}};
}

// The job's end would take its MPS daemon from the others. It waits for them only while Slurm lets
// it run: a step that outlasted its job's end would drain the node.
void AwaitMpsGuests(const StepDaemon& daemon, const Path& staging, std::chrono::seconds patience) {
  constexpr auto kPause = 500ms;
  constexpr int kPausesForAQuestion = 10;
  constexpr int kMostUnanswered = 20;
  constexpr auto kLeastTimeLeft = 40s;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  int unanswered = 0;
  for (int pauses = 0; std::chrono::steady_clock::now() < deadline; ++pauses) {
    // No answer, as on a crowded node, does not mean that there are none.
    const auto guests = daemon.RunHelper({"sadvise-mps", "guests", staging}, 2s);
    unanswered = guests ? 0 : unanswered + 1;
    if (guests ? guests->empty() : unanswered == kMostUnanswered) return;
    if (pauses % kPausesForAQuestion == 0) {
      const auto status = StatusOf(daemon.job());
      if (status &&
          (!status->running || (status->time_left && *status->time_left < kLeastTimeLeft)))
        return;
    }
    std::this_thread::sleep_for(kPause);
  }
}

}  // namespace

StepEnd EndTasks(const StepDaemon& daemon, const std::optional<ProfiledStep>& profiled,
                 Rollback* rollback, int exit_code) {
  const auto now = std::chrono::steady_clock::now();
  const IoCounts io = daemon.Io();
  Arguments usage{Format("--cpu-seconds={}", daemon.CpuSeconds()),
                  Format("--written-bytes={}", std::max<std::int64_t>(io.written_bytes, 0)),
                  Format("--dirtied-bytes={}", std::max<std::int64_t>(io.dirtied_bytes, 0))};
  const bool overran = rollback != nullptr && rollback->StopWatching();
  const bool guarded = rollback != nullptr && rollback->Guards();
  if (!profiled && !guarded) return {};
  daemon.StopSampler(kSamplerPatience);
  if (profiled && guarded && rollback->rollback_plan().shares_mps) {
    AwaitMpsGuests(daemon, profiled->staging,
                   std::chrono::seconds(rollback->rollback_plan().patience_seconds));
  }
  if (profiled) usage.insert(usage.end(), {"--stage", profiled->staging});

  const bool asks = guarded || profiled->asks_controller;
  const Result<JobStatus> status = asks ? StatusOf(daemon.job()) : Fail("not asked");
  const auto start = daemon.script_start();
  const Checked checked = start ? CheckWork(daemon, usage, *start, status) : Checked{};
  const bool stopped = checked.told_to_stop || (status && !status->running);
  StepEnd end;
  if (guarded && !stopped)
    end.fault = exit_code != 0 ? Format("it ended with exit code {}", exit_code) : checked.fault;
  if (!profiled) return end;

  const bool dry_runs = rollback != nullptr && status && !stopped && start && !start->taken_back &&
                        (guarded || exit_code == 0);
  const DryRun rehearsal = dry_runs ? rollback->DryRunUpdate(*status) : DryRun::kNone;
  // By the steady clock, which nobody sets.
  const std::uint64_t end_ns =
      profiled->start_unix_ns + std::chrono::nanoseconds(now - profiled->start).count();
  Arguments command = Joined(Joined({"sadvise", "finish"}, profiled->finish_arguments), usage);
  command.insert(command.end(),
                 {Format("--start-ns={}", profiled->start_unix_ns), Format("--end-ns={}", end_ns),
                  Format("--exit-code={}", exit_code), Format("--rehearsal={}", Name(rehearsal))});
  if (status) command.push_back(Format("--suspended-seconds={}", status->time_suspended.count()));
  if (start && !start->restarts.empty()) command.push_back("--restarts=" + start->restarts);
  const bool goes_back = overran || (!end.fault.empty() && rehearsal <= DryRun::kPassed);
  for (const auto& [flag, given] : {std::pair{"--stopped", stopped},
                                    {"--overran", overran},
                                    {"--goes-back", goes_back},
                                    {"--taken-back", start && start->taken_back}}) {
    if (given) command.emplace_back(flag);
  }
  const auto output = daemon.RunHelper(command, Within(kFinishPatience, status), checked.variables);
  if (output) end.advice = *output;
  if (!output) end.published = Pass(output);
  return end;
}

}  // namespace sadvise::spank
