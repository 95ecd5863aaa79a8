#include "profiler/format/child.h"

#include <fcntl.h>
#include <grp.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

#include "profiler/format/socket_io.h"

namespace sadvise {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMaxOutputBytes = std::size_t{16} << 20;

// In slurmstepd's user_init hook only the effective uid is the user's, hence the first step.
bool Become(const Identity& user) {
  if (getuid() != 0) return true;
  return seteuid(0) == 0 && setgroups(user.groups.size(), user.groups.data()) == 0 &&
         setresgid(user.gid, user.gid, user.gid) == 0 &&
         setresuid(user.uid, user.uid, user.uid) == 0;
}

void CloseFrom(int first) {
  constexpr int kCloseRange = 436;  // on every architecture; older headers lack the name
  if (syscall(kCloseRange, first, ~0U, 0) == 0) return;
  for (int number = std::min(getdtablesize(), 1 << 16); number >= first; --number) close(number);
}

// Between fork and exec: no allocation, no locks.
[[noreturn]] void Exec(int socket, char** arguments, char** environment,
                       const std::optional<Identity>& user) {
  dup2(socket, STDIN_FILENO);
  dup2(socket, STDOUT_FILENO);
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  if (user && getuid() == 0 && seteuid(0) == 0) {
    static_cast<void>(write(open("/proc/self/oom_score_adj", O_WRONLY), "0", 1) == 1);
  }
  CloseFrom(STDERR_FILENO + 1);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  setpgid(0, 0);  // out of reach of the terminal's signals
  if (!user || Become(*user)) execvpe(arguments[0], arguments, environment);
  _exit(127);
}

}  // namespace

Result<Child> Child::Start(const std::vector<std::string>& arguments,
                           const std::vector<std::string>& environment,
                           const std::optional<Identity>& user) {
  std::vector<char*> argv = NullTerminated(arguments);
  std::vector<char*> envp = NullTerminated(environment);
  std::array<int, 2> ends{-1, -1};
  const bool paired = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
  Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);
  const pid_t pid = paired ? fork() : -1;
  if (pid < 0) return Fail("{}: cannot start it: {}", arguments.front(), LastSystemError());
  if (pid == 0) Exec(theirs.get(), argv.data(), envp.data(), user);
  return Child(arguments.front(), pid, std::move(ours));
}

Result<std::string> Child::Finish(std::chrono::milliseconds patience, std::string_view input) && {
  const Deadline deadline = std::chrono::steady_clock::now() + patience;
  static_cast<void>(SendAll(socket_, input, deadline));  // its exit code tells
  auto output = ReceiveAll(socket_, kMaxOutputBytes, deadline);
  if (!output) kill(pid_, SIGKILL);  // its end of the socket is open, so the pid is still its own
  // A child stuck on a dead file system outlives even SIGKILL, so this wait is bounded too.
  int status = 0;
  for (int tries = 0; waitpid(pid_, &status, WNOHANG) == 0 && tries < 500; ++tries) {
    std::this_thread::sleep_for(1ms);
  }
  if (WIFEXITED(status) && WEXITSTATUS(status) == 127)
    return Fail("{}: cannot be run; check its name and permissions", name_);
  if (!output) return Fail("{}: stopped: {}", name_, output.error().message);
  if (status != 0) return Fail("{}: ended with exit code {}", name_, ExitCodeOf(status));
  return output;
}

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::vector<std::string> CurrentEnvironment() {
  std::vector<std::string> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  return environment;
}

std::vector<char*> NullTerminated(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

int ExitCodeOf(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

}  // namespace sadvise
