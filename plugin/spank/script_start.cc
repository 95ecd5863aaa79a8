#include "plugin/spank/script_start.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "common/protocol/batch_staging.h"

namespace sadvise::spank {
namespace {

// Adds what `file` holds to its namesake. The tasks of an array may share both.
bool CopyAside(const std::string& file, const struct stat& status) {
  if (status.st_size == 0) return true;
  const Descriptor from(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  const Descriptor to(open((file + kFirstStartSuffix).c_str(),
                           O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK,
                           status.st_mode & 0666));
  if (!from || !to || HasFileSizeLimit() || lseek(to.get(), 0, SEEK_END) < 0) return false;
  ssize_t copied = 0;
  while ((copied = sendfile(to.get(), from.get(), nullptr, std::size_t{1} << 30)) > 0) {
  }
  return copied == 0;
}

bool IsAlsoTheErrorFile(const struct stat& file) {
  struct stat errors {};
  return fstat(STDERR_FILENO, &errors) == 0 && errors.st_dev == file.st_dev &&
         errors.st_ino == file.st_ino;
}

// The clock by which the kernel dates files, which lags behind the usual one.
std::string FileClockNs() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);
  return Format("{}{:09}", now.tv_sec, now.tv_nsec);
}

}  // namespace

ScriptStart BeginScript(const SpankJob& job, bool taken_back, const OutputRules& rules) {
  std::error_code ignored;
  ScriptStart start{taken_back, job.Get(kRestartsVariable), std::filesystem::current_path(ignored),
                    FileClockNs()};
  const bool keeps = (taken_back || rules.keeps_first_output) && !start.restarts.empty();
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    const std::string file =
        std::filesystem::read_symlink(Format("/proc/self/fd/{}", descriptor), ignored);
    struct stat status {};
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode) ||
        std::ranges::count(start.outputs, file) > 0)
      continue;
    const bool stays = keeps && rules.tells_owner && IsAlsoTheErrorFile(status);
    if (rules.truncates && !stays && (!keeps || CopyAside(file, status)) &&
        ftruncate(descriptor, 0) == 0) {
      status.st_size = 0;
    }
    start.outputs.push_back(file);
    start.output_bytes.push_back(std::to_string(status.st_size));
  }
  return start;
}

}  // namespace sadvise::spank
