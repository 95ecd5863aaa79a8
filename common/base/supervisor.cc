// All but StartSupervisor runs in a copy of a threaded process that glibc does not know of: no
// allocation, no locks, and none of glibc's calls that involve the other threads, as setuid does.
#include "common/base/supervisor.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>

namespace sadvise::inline base {
namespace {

// After the three standard streams.
constexpr int kControl = 3;
constexpr int kNamespace = 4;
constexpr int kFirstFree = 5;
// A helper that is stuck on a dead file system outlives even SIGKILL.
constexpr int kKillPatienceMs = 400;

pid_t Clone(int exit_signal) {
  return static_cast<pid_t>(
      syscall(SYS_clone, std::int64_t{exit_signal}, nullptr, nullptr, nullptr, nullptr));
}

[[noreturn]] void Tell(int control, const HelperEnd& end) {
  send(control, &end, sizeof end, MSG_NOSIGNAL);
  _exit(0);
}

bool SetEffectiveUid(uid_t uid) { return syscall(SYS_setresuid, -1, uid, -1) == 0; }

// In slurmstepd's user_init hook only the effective uid is the user's, hence the first step.
bool Become(const Identity& user) {
  if (getuid() != 0) return true;
  if (!SetEffectiveUid(0)) return false;
  static_cast<void>(write(open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC), "0", 1) == 1);
  return syscall(SYS_setgroups, user.groups.size(), user.groups.data()) == 0 &&
         syscall(SYS_setresgid, user.gid, user.gid, user.gid) == 0 &&
         syscall(SYS_setresuid, user.uid, user.uid, user.uid) == 0;
}

bool EnterNamespace() {
  const uid_t effective = geteuid();
  return (getuid() != 0 || SetEffectiveUid(0)) && setns(kNamespace, CLONE_NEWNS) == 0 &&
         SetEffectiveUid(effective);
}

void CloseFrom(int first) {
  constexpr int kCloseRange = 436;  // on every architecture; older headers lack the name
  if (syscall(kCloseRange, first, ~0U, 0) == 0) return;
  for (int number = std::min(getdtablesize(), 1 << 16); number >= first; --number) close(number);
}

// The descriptors may have any numbers, those that they are to get included.
bool ArrangeDescriptors(const HelperLaunch& launch) {
  const int streams = fcntl(launch.streams, F_DUPFD, kFirstFree);
  const int control = fcntl(launch.control, F_DUPFD, kFirstFree);
  const int mounts =
      launch.mount_namespace >= 0 ? fcntl(launch.mount_namespace, F_DUPFD, kFirstFree) : control;
  if (streams < 0 || control < 0 || mounts < 0) return false;
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(streams, number);
  dup3(control, kControl, O_CLOEXEC);
  dup3(mounts, kNamespace, O_CLOEXEC);
  CloseFrom(kFirstFree);
  return true;
}

[[noreturn]] void Exec(const HelperLaunch& launch, int errors) {
  dup2(errors, STDERR_FILENO);
  setpgid(0, 0);
  if (launch.mount_namespace >= 0 && !EnterNamespace())
    Tell(kControl, {HelperEnd::Kind::kNoNamespace, errno});
  if (launch.user != nullptr && !Become(*launch.user))
    Tell(kControl, {HelperEnd::Kind::kNoIdentity, errno});
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  execvpe(launch.arguments[0], launch.arguments, launch.environment);
  Tell(kControl, {HelperEnd::Kind::kNotRun, errno});
}

// Reads what a pipe holds at most, and keeps the end. False once there can be no more.
bool ReadErrors(int errors, HelperEnd& end) {
  decltype(end.errors) chunk{};
  for (std::size_t total = 0; total < (std::size_t{1} << 16); total += chunk.size()) {
    const ssize_t count = read(errors, chunk.data(), chunk.size());
    if (count <= 0) return count < 0;
    const auto fresh = static_cast<std::size_t>(count);
    const std::size_t kept = std::min(end.error_bytes, chunk.size() - fresh);
    std::memmove(end.errors.data(), end.errors.data() + end.error_bytes - kept, kept);
    std::memcpy(end.errors.data() + kept, chunk.data(), fresh);
    end.error_bytes = kept + fresh;
  }
  return true;
}

[[noreturn]] void Await(pid_t helper, int child_signals, int errors) {
  HelperEnd end;
  std::array<pollfd, 3> awaited{
      {{kControl, POLLIN, 0}, {errors, POLLIN, 0}, {child_signals, POLLIN, 0}}};
  auto& [order, error_stream, signals] = awaited;
  while (waitpid(helper, &end.code, WNOHANG) == 0) {
    if (poll(awaited.data(), awaited.size(), order.fd < 0 ? kKillPatienceMs : -1) == 0) {
      end.code = SIGKILL;
      break;
    }
    signalfd_siginfo ignored{};
    if (signals.revents != 0) static_cast<void>(read(signals.fd, &ignored, sizeof ignored) > 0);
    if (error_stream.revents != 0 && !ReadErrors(errors, end)) error_stream.fd = -1;
    if (order.revents == 0) continue;
    if (char byte = 0; read(kControl, &byte, 1) != 1) _exit(0);
    // It is not yet reaped, so both numbers are still its own.
    kill(helper, SIGKILL);
    kill(-helper, SIGKILL);
    order.fd = error_stream.fd = -1;
  }
  ReadErrors(errors, end);
  Tell(kControl, end);
}

[[noreturn]] void Supervise(const HelperLaunch& launch) {
  if (!ArrangeDescriptors(launch)) Tell(launch.control, {HelperEnd::Kind::kNotStarted, errno});
  setpgid(0, 0);  // out of reach of the terminal's signals
  for (int number = 1; number < NSIG; ++number) std::signal(number, SIG_DFL);
  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  const int child_signals = signalfd(-1, &child_signal, SFD_CLOEXEC | SFD_NONBLOCK);
  std::array<int, 2> errors{-1, -1};
  const bool ready = child_signals >= 0 && pipe2(errors.data(), O_CLOEXEC) == 0 &&
                     fcntl(errors[0], F_SETFL, O_NONBLOCK) == 0;
  const pid_t helper = ready ? Clone(SIGCHLD) : -1;
  if (helper < 0) Tell(kControl, {HelperEnd::Kind::kNotStarted, errno});
  if (helper == 0) Exec(launch, errors[1]);
  for (const int number : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, kNamespace, errors[1]})
    close(number);
  Await(helper, child_signals, errors[0]);
}

}  // namespace

pid_t StartSupervisor(const HelperLaunch& launch) {
  // So that none of the host's handlers runs in the copy, which keeps every signal blocked.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t pid = Clone(0);
  if (pid == 0) Supervise(launch);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return pid;
}

}  // namespace sadvise::inline base
