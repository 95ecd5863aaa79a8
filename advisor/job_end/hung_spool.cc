#include "advisor/job_end/hung_spool.h"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <ctime>

#include "common/profile/staging_folder.h"

namespace sadvise::job_end {
namespace {

constexpr const char* kWaitingMark = "waits-for-spool";
constexpr int kSpoolPatienceSeconds = 5;
constexpr int kSpoolRestSeconds = 600;

// For how long the step of `staging` has been waiting, if that is too long.
std::optional<std::time_t> SecondsInVain(const Path& staging) {
  struct stat mark {};
  if (lstat((staging / kWaitingMark).c_str(), &mark) != 0 || mark.st_uid != geteuid())
    return std::nullopt;
  const std::time_t seconds = std::time(nullptr) - mark.st_mtime;
  return seconds >= kSpoolPatienceSeconds ? std::optional(seconds) : std::nullopt;
}

}  // namespace

SpoolHealth HealthOfSpool(const Path& staging_parent, std::uint32_t job) {
  SpoolHealth health = SpoolHealth::kAnswered;
  for (const Path& staging : StagingFoldersOf(staging_parent, std::to_string(job))) {
    const auto seconds = SecondsInVain(staging);
    if (seconds && *seconds < kSpoolRestSeconds) return SpoolHealth::kHungJustNow;
    if (seconds) health = SpoolHealth::kHungEarlier;
  }
  return health;
}

Result<> WriteOrDie(const Path& staging, const std::function<Result<>()>& write) {
  const Path mark = staging / kWaitingMark;
  static_cast<void>(symlink(kWaitingMark, mark.c_str()) == 0);  // a link needs no space
  // Only a signal that kills gets a process out of such a wait.
  std::signal(SIGALRM, SIG_DFL);
  alarm(kSpoolPatienceSeconds);
  Result<> written = write();
  alarm(0);
  unlink(mark.c_str());
  return written;
}

void RemoveMarkedStagingFolders(const Path& staging_parent, std::uint32_t job) {
  for (const Path& staging : StagingFoldersOf(staging_parent, std::to_string(job))) {
    if (std::error_code ignored; SecondsInVain(staging))
      std::filesystem::remove_all(staging, ignored);
  }
}

}  // namespace sadvise::job_end
