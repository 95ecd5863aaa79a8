#include "common/protocol/speedups.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <thread>

#include "common/base/child.h"
#include "common/base/quantities.h"
#include "common/protocol/batch_staging.h"

namespace sadvise::inline protocol {
namespace {

using namespace std::chrono_literals;

// Links, since they need no space, and no file size limit applies to them.
constexpr const char* kSpeedupsLink = "speedups";
constexpr const char* kTroubleLink = "speedups-trouble";
constexpr const char* kCountsFile = "remedies";
constexpr std::size_t kMostCountBytes = std::size_t{1} << 20;

constexpr auto kMpsStartPatience = 15s;  // to start the driver can take seconds
constexpr auto kMpsStopPatience = 3s;

std::string TargetOf(const Path& link) {
  std::error_code ignored;
  return std::filesystem::read_symlink(link, ignored);
}

}  // namespace

std::set<Speedup> SpeedupsIn(std::string_view list) {
  std::set<Speedup> speedups;
  for (const std::string_view word : Split(list, ",")) {
    if (const auto speedup = ParseName<Speedup>(word)) speedups.insert(*speedup);
  }
  return speedups;
}

std::string ListOf(const std::set<Speedup>& speedups) {
  std::string list;
  for (const Speedup speedup : speedups)
    list += Format("{}{}", list.empty() ? "" : ",", Name(speedup));
  return list;
}

ProfilingSetup SetUpRemedies(const Installation& installation, const Path& staging,
                             const std::set<Speedup>& speedups,
                             const EnvironmentLookup& job_environment) {
  ProfilingSetup setup{
      {{kTraceVariable, std::string(Name(TraceMode::kNone))}, {kApplyVariable, ListOf(speedups)}}};
  if (!speedups.contains(Speedup::kCopies) && !speedups.contains(Speedup::kAllocations))
    return setup;
  if (IsAnotherTool(job_environment(kInjectionVariable))) {
    setup.note = Format("{} names another tool", kInjectionVariable);
    return setup;
  }
  setup.variables.emplace_back(kStagingVariable, staging);
  setup.variables.emplace_back(kInjectionVariable, installation.RemediesLibrary());
  PassIntoApptainer(installation.RemediesLibrary(), staging, job_environment, setup);
  return setup;
}

Result<> StartMps(const Installation& installation, const Path& staging, pid_t owner,
                  std::vector<std::string> environment) {
  std::erase_if(environment, [](const std::string& entry) {
    return entry.starts_with("LD_PRELOAD=") || Contains(entry, "_INJECTION64_PATH=");
  });
  return Child::Start(
             {installation.Program("sadvise-mps"), staging / kMpsFolder, std::to_string(owner)},
             environment)
      .and_then([](Child child) { return std::move(child).Finish(kMpsStartPatience); })
      .and_then([](const std::string& why) { return why.empty() ? Result<>() : Fail("{}", why); });
}

ProfilingSetup JoinMps(const Path& staging) {
  const std::string hosts = TargetOf(staging / kMpsFolder);  // if the daemon is another job's
  const Path folder = hosts.empty() ? staging / kMpsFolder : Path(hosts);
  const std::string gpus = TargetOf(folder / kMpsGpusLink);
  if (gpus.empty()) return {};
  ProfilingSetup setup{{{kMpsPipesVariable, folder}}};
  if (gpus != kSameGpus) setup.variables.emplace_back(kVisibleGpusVariable, gpus);
  return setup;
}

void StopMps(const Path& staging) {
  const Path folder = staging / kMpsFolder;
  const Descriptor lock(open((folder / kMpsLockFile).c_str(), O_RDONLY | O_CLOEXEC));
  std::error_code ignored;
  // A guest has a link to another job's folder.
  if (!lock || std::filesystem::is_symlink(folder, ignored) ||
      symlink("now", (folder / kMpsStopFile).c_str()) != 0)
    return;
  const auto deadline = std::chrono::steady_clock::now() + kMpsStopPatience;
  while (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(5ms);
}

void LeaveSpeedups(const Path& staging, const std::set<Speedup>& speedups,
                   const std::string& trouble) {
  std::error_code ignored;
  std::filesystem::create_symlink(ListOf(speedups), staging / kSpeedupsLink, ignored);
  if (!trouble.empty()) std::filesystem::create_symlink(trouble, staging / kTroubleLink, ignored);
}

void LeaveRemedyCounts(const Path& staging, const std::string& counts) {
  if (!HasFileSizeLimit()) AppendLine(staging / kCountsFile, counts);
}

void CollectSpeedups(const Path& staging, NodeSummary& summary) {
  const std::set<Speedup> speedups = SpeedupsIn(TargetOf(staging / kSpeedupsLink));
  if (speedups.empty()) return;
  summary.trace_mode = TraceMode::kNone;
  if (const std::string trouble = TargetOf(staging / kTroubleLink); !trouble.empty())
    summary.notes.push_back(Format("A speed-up was left out: {}.", trouble));
  const std::string text = ReadFile(staging / kCountsFile, kMostCountBytes).value_or("");
  const auto numbers = Split(text, " \n");
  if (numbers.empty()) return;
  std::array<std::uint64_t, 3> sums{};
  for (std::size_t i = 0; i < numbers.size(); ++i)
    sums[i % sums.size()] += ParseNumber<std::uint64_t>(numbers[i]).value_or(0);
  const auto [copies, bytes, reuses] = sums;
  if (speedups.contains(Speedup::kCopies)) {
    summary.notes.push_back(
        copies > 0 ? Format("sadvise sped up {} copies, {} in all.", FormatCount(copies),
                            FormatBytes(static_cast<double>(bytes)))
                   : "sadvise sped up no copy: that takes large ones of pageable memory, and an "
                     "idle core.");
  }
  if (speedups.contains(Speedup::kAllocations))
    summary.notes.push_back(Format("sadvise reused {} allocations.", FormatCount(reuses)));
}

}  // namespace sadvise::inline protocol
