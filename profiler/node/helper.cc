#include "profiler/node/helper.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "common/base/child.h"

namespace sadvise::node {

Helper::Helper(const std::vector<std::string>& command, const std::vector<std::string>& environment,
               int descriptor) {
  const std::vector<char*> arguments = NullTerminated(command);
  const std::vector<char*> variables = NullTerminated(environment);
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ != 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  sigset_t interrupt;
  sigemptyset(&interrupt);
  sigaddset(&interrupt, SIGINT);
  sigprocmask(SIG_UNBLOCK, &interrupt, nullptr);
  const int nothing = open("/dev/null", O_RDWR);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nothing, stream);
  if (descriptor >= 0) fcntl(descriptor, F_SETFD, 0);
  execve(arguments.front(), arguments.data(), variables.data());
  _exit(1);
}

Helper::~Helper() {
  if (pid_ <= 0) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, WNOHANG);  // it may hang on a file system, and we must not
}

void Helper::Interrupt() const {
  if (pid_ > 0) kill(pid_, SIGINT);
}

bool Helper::HasEnded() {
  if (pid_ > 0 && waitpid(pid_, nullptr, WNOHANG) != 0) pid_ = 0;
  return pid_ <= 0;
}

}  // namespace sadvise::node
