// For LD_PRELOAD: faults of the system that a test cannot bring about for real.
//
//   FAULT=fsync       every fsync finds the disk full
//   FAULT=close       closing a file that was open for writing finds the quota spent, as on NFS
//   CLOCK_STEP=FILE   the system's clock is off by as many seconds as the link FILE's target says
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <ctime>
#include <string_view>

namespace {

bool IsAskedFor(std::string_view fault) {
  const char* asked = std::getenv("FAULT");
  return asked != nullptr && fault == asked;
}

int Failing(int error) {
  errno = error;
  return -1;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved
extern "C" int fsync(int file) {
  return IsAskedFor("fsync") ? Failing(ENOSPC) : static_cast<int>(syscall(SYS_fsync, file));
}

extern "C" int close(int file) {
  struct stat status {};
  const bool fails = IsAskedFor("close") && fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
                     (fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY;
  const auto closed = static_cast<int>(syscall(SYS_close, file));
  return fails ? Failing(EDQUOT) : closed;
}

extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const auto result = static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  const char* link = std::getenv("CLOCK_STEP");
  std::array<char, 32> seconds{};
  if (clock == CLOCK_REALTIME && link != nullptr &&
      readlink(link, seconds.data(), seconds.size() - 1) > 0)
    time->tv_sec += std::strtol(seconds.data(), nullptr, 10);
  return result;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
