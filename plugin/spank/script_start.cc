#include "plugin/spank/script_start.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "plugin/protocol/batch_stage.h"

namespace sadvise {
namespace {

// A larger file stays where it is: the job waits while we copy.
constexpr std::size_t kMostRestoredBytes = std::size_t{64} << 20;

std::string FileOf(int descriptor) {
  std::error_code ignored;
  return std::filesystem::read_symlink(Format("/proc/self/fd/{}", descriptor), ignored);
}

void RestoreFirstErrors() {
  const Path kept = FileOf(STDERR_FILENO) + kFirstStartSuffix;
  const auto text = ReadFile(kept, kMostRestoredBytes, geteuid());
  if (text && write(STDERR_FILENO, text->data(), text->size()) == std::ssize(*text))
    unlink(kept.c_str());
}

// The clock by which the kernel dates files, which lags behind the usual one.
std::string FileClockNs() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return Format("{}{:09}", now.tv_sec, now.tv_nsec);
}

}  // namespace

ScriptStart BeginScript(const SpankJob& job, bool taken_back, bool tells_owner) {
  std::error_code ignored;
  ScriptStart start{taken_back, job.Get(kRestartsVariable), std::filesystem::current_path(ignored),
                    FileClockNs()};
  if (taken_back && tells_owner && !start.restarts.empty()) RestoreFirstErrors();
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    const std::string file = FileOf(descriptor);
    struct stat status {};
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) ||
        std::ranges::count(start.outputs, file) > 0)
      continue;
    start.outputs.push_back(file);
    start.output_bytes.push_back(std::to_string(status.st_size));
  }
  return start;
}

}  // namespace sadvise
