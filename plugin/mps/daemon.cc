#include "plugin/mps/daemon.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "common/base/child.h"
#include "common/protocol/shared_mps.h"

namespace sadvise::mps {
namespace {

using namespace std::chrono_literals;

constexpr const char* kControlProgram = "nvidia-cuda-mps-control";
constexpr auto kStartPatience = 5s;
constexpr auto kQuitPatience = 1s;
constexpr auto kPollingPause = 10ms;
constexpr auto kWatchingPause = 50ms;

template <typename Condition>
bool Within(std::chrono::milliseconds patience, Condition condition) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() >= deadline) return false;
    std::this_thread::sleep_for(kPollingPause);
  }
  return true;
}

bool Exists(const Path& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0;
}

// `process` is its folder in /proc, which stays with it even if its pid is used again.
bool IsAlive(const Descriptor& process) { return faccessat(process.get(), "stat", F_OK, 0) == 0; }

bool AllChildrenEnded() {
  pid_t ended = 0;
  while ((ended = waitpid(-1, nullptr, WNOHANG)) > 0) {
  }
  return ended < 0;
}

// Leads a process group of its own, which holds the daemon and its server.
[[noreturn]] void Keep(const Path& folder, const Descriptor& owner) {
  setsid();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nothing, stream);
  // Signals for the job reach the daemon too. It must outlast them, or a job that saves its state
  // on SIGTERM would lose its GPU first.
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM})
    sigaddset(&signals, signal);
  sigprocmask(SIG_BLOCK, &signals, nullptr);

  const std::vector<std::string> command{kControlProgram, "-f"};
  pid_t daemon = 0;
  if (posix_spawnp(&daemon, kControlProgram, nullptr, nullptr, NullTerminated(command).data(),
                   environ) != 0)
    _exit(1);
  const auto is_needed = [&] {
    if (IsAlive(owner)) return true;
    TakeNoMoreMpsGuests(folder.parent_path());
    return HasMpsGuests(folder.parent_path());
  };
  while (is_needed() && Exists(folder) && !Exists(folder / kMpsStopFile) && !AllChildrenEnded())
    std::this_thread::sleep_for(kWatchingPause);
  unlink((folder / kMpsGpusLink).c_str());  // so that nobody joins it any more
  if (auto control = Child::Start({kControlProgram}, CurrentEnvironment()))
    static_cast<void>(std::move(*control).Finish(kQuitPatience, "quit\n"));
  // It does not quit while a stray process of the job is still its client.
  if (!Within(kQuitPatience, AllChildrenEnded)) kill(0, SIGKILL);
  _exit(0);
}

}  // namespace

Result<> StartDaemon(const Path& folder, pid_t owner) {
  const Descriptor process(open(Format("/proc/{}", owner).c_str(), O_RDONLY | O_CLOEXEC));
  if (!process || mkdir(folder.c_str(), 0700) != 0)
    return Fail("{}: {}", folder.string(), LastSystemError());
  const Descriptor lock(open((folder / kMpsLockFile).c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600));
  if (!lock || flock(lock.get(), LOCK_EX) != 0)
    return Fail("{}: {}", folder.string(), LastSystemError());
  setenv(kMpsPipesVariable, folder.c_str(), 1);
  setenv("CUDA_MPS_LOG_DIRECTORY", folder.c_str(), 1);
  const pid_t keeper = fork();
  if (keeper == 0) Keep(folder, process);
  bool ended = keeper < 0;
  const bool listens = Within(kStartPatience, [&] {
    ended = ended || waitpid(keeper, nullptr, WNOHANG) != 0;
    return ended || Exists(folder / "control");
  });
  if (listens && !ended) return {};
  return Fail("{} is not on the PATH, or did not start", kControlProgram);
}

}  // namespace sadvise::mps
