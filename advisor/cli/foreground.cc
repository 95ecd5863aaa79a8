#include "advisor/cli/foreground.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "advisor/cli/host.h"
#include "profiler/format/child.h"

namespace sadvise {
namespace {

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
  Ending ending;
  while (wait4(pid, &ending.wait_status, WNOHANG, &ending.usage) == 0) {
    siginfo_t sender{};
    const int signal = sigwaitinfo(&awaited, &sender);
    // What the terminal sends has reached the command already.
    if (signal > 0 && signal != SIGCHLD && sender.si_code != SI_KERNEL && sender.si_pid != pid)
      kill(pid, signal);
  }
  return ending;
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

}  // namespace sadvise
