#include "advisor/history/silent_spool.h"

#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <ctime>

#include "profiler/format/stage.h"

namespace sadvise {
namespace {

constexpr const char* kWaitingMark = "waits-for-spool";
constexpr int kSpoolPatienceSeconds = 5;
constexpr int kSpoolRestSeconds = 600;

// For how long the step of `stage` has been waiting, if that is too long.
std::optional<std::time_t> SecondsInVain(const Path& stage) {
  struct stat mark {};
  if (lstat((stage / kWaitingMark).c_str(), &mark) != 0 || mark.st_uid != geteuid())
    return std::nullopt;
  const std::time_t seconds = std::time(nullptr) - mark.st_mtime;
  return seconds >= kSpoolPatienceSeconds ? std::optional(seconds) : std::nullopt;
}

}  // namespace

SpoolHealth HealthOfSpool(const Path& stages, std::uint32_t job) {
  SpoolHealth health = SpoolHealth::kAnswered;
  for (const Path& stage : StagesOf(stages, std::to_string(job))) {
    const auto seconds = SecondsInVain(stage);
    if (seconds && *seconds < kSpoolRestSeconds) return SpoolHealth::kHungJustNow;
    if (seconds) health = SpoolHealth::kHungEarlier;
  }
  return health;
}

Result<> WriteOrDie(const Path& stage, const std::function<Result<>()>& write) {
  const Path mark = stage / kWaitingMark;
  static_cast<void>(symlink(kWaitingMark, mark.c_str()) == 0);  // a link needs no space
  // Only a signal that kills gets a process out of such a wait.
  std::signal(SIGALRM, SIG_DFL);
  alarm(kSpoolPatienceSeconds);
  Result<> written = write();
  alarm(0);
  unlink(mark.c_str());
  return written;
}

void RemoveMarkedStages(const Path& stages, std::uint32_t job) {
  for (const Path& stage : StagesOf(stages, std::to_string(job))) {
    if (std::error_code ignored; SecondsInVain(stage)) std::filesystem::remove_all(stage, ignored);
  }
}

}  // namespace sadvise
