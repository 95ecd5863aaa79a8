#include "advisor/cli/foreground.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <optional>

#include "advisor/cli/output.h"
#include "common/base/child.h"

namespace sadvise::cli {
namespace {

using SteadyClock = std::chrono::steady_clock;

// Ctrl-Z stops us with the command, and we hear of it only afterwards. So we look this often, and
// date a stop by the last look before it.
constexpr std::chrono::nanoseconds kLookPeriod = std::chrono::milliseconds(50);

// Returns an errno.
int Spawn(const std::vector<std::string>& command, const sigset_t& mask, pid_t& pid) {
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  const int error = posix_spawnp(&pid, command.front().c_str(), nullptr, &attributes,
                                 NullTerminated(command).data(), environ);
  posix_spawnattr_destroy(&attributes);
  return error;
}

// The kernel keeps the first of several SIGCHLD, so a stop shows there even when the command has
// since gone on and ended, and wait4 tells only of that.
bool TellsOfStop(const siginfo_t& signal, pid_t pid) {
  return signal.si_signo == SIGCHLD && signal.si_pid == pid && signal.si_code == CLD_STOPPED;
}

siginfo_t TakePendingChildSignal() {
  sigset_t child;
  sigemptyset(&child);
  sigaddset(&child, SIGCHLD);
  siginfo_t signal{};
  const timespec at_once{};
  sigtimedwait(&child, &signal, &at_once);
  return signal;
}

Ending AwaitCommand(pid_t pid, const sigset_t& awaited, SteadyClock::time_point start) {
  Ending ending;
  int& status = ending.wait_status;
  std::optional<SteadyClock::time_point> stopped_since;
  for (SteadyClock::time_point last_look = start;;) {
    siginfo_t sender{};
    const timespec period{0, kLookPeriod.count()};
    const int signal = sigtimedwait(&awaited, &sender, &period);
    // What the terminal sends has reached the command already. It is not reaped, so the pid is its
    // own.
    if (signal > 0 && signal != SIGCHLD && sender.si_code != SI_KERNEL && sender.si_pid != pid)
      kill(pid, signal);
    const auto look = SteadyClock::now();
    if (wait4(pid, &status, WNOHANG | WUNTRACED | WCONTINUED, &ending.usage) != 0) {
      const auto now = SteadyClock::now();
      const bool ended = WIFEXITED(status) || WIFSIGNALED(status);
      if (!stopped_since &&
          (!ended || TellsOfStop(sender, pid) || TellsOfStop(TakePendingChildSignal(), pid)))
        stopped_since = std::min(now, last_look + kLookPeriod);
      if (stopped_since && !WIFSTOPPED(status)) {
        ending.stopped += now - *stopped_since;
        stopped_since.reset();
      }
      ending.span = now - start;
      if (ended) return ending;
      last_look = now;
    } else {
      // While a command that went on is ending, wait4 tells of nothing, not even of the stop.
      if (!stopped_since && look - last_look > 2 * kLookPeriod &&
          (TellsOfStop(sender, pid) || TellsOfStop(TakePendingChildSignal(), pid)))
        ending.stopped += look - last_look - kLookPeriod;
      last_look = look;
    }
  }
}

}  // namespace

Ending RunInForeground(const std::vector<std::string>& command) {
  sigset_t awaited;
  sigset_t before;
  sigemptyset(&awaited);
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGPIPE, SIGCHLD}) {
    sigaddset(&awaited, signal);
  }
  std::signal(SIGCHLD, SIG_DFL);  // ignored, it would take the exit status with it
  sigprocmask(SIG_BLOCK, &awaited, &before);
  pid_t pid = 0;
  const auto start = SteadyClock::now();
  int error = Spawn(command, before, pid);
  if (error == ENOEXEC) {  // a script without #!, which execvp would give to the shell
    std::vector<std::string> in_shell{"/bin/sh", "-c", "exec \"$@\"", "sh"};
    in_shell.insert(in_shell.end(), command.begin(), command.end());
    error = Spawn(in_shell, before, pid);
  }
  if (error != 0) {
    errno = error;
    Complain({Format("{}: {}; check the command's name and permissions", command.front(),
                     LastSystemError())});
    return {.wait_status = W_EXITCODE(error == ENOENT ? 127 : 126, 0), .started = false};
  }
  return AwaitCommand(pid, awaited, start);
}

void EndLikewise(const Ending& ending) {
  if (WIFSIGNALED(ending.wait_status)) {
    const int signal = WTERMSIG(ending.wait_status);
    const rlimit no_core{};  // ours would replace the command's
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, signal);
    sigprocmask(SIG_UNBLOCK, &one, nullptr);
  }
  std::exit(ExitCodeOf(ending.wait_status));
}

}  // namespace sadvise::cli
