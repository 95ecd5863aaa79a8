#include "common/base/child.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

#include "common/base/socket_io.h"
#include "common/base/supervisor.h"
#include "common/base/text.h"

namespace sadvise::inline base {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kMaxOutputBytes = std::size_t{16} << 20;
// The supervisor's own waits are shorter, but it may have been stopped.
constexpr auto kSupervisorPatience = 500ms;

bool Pair(Descriptor& ours, Descriptor& theirs) {
  std::array<int, 2> ends{-1, -1};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return false;
  ours = Descriptor(ends[0]);
  theirs = Descriptor(ends[1]);
  return true;
}

Result<HelperEnd> AwaitEnd(const Descriptor& control, Deadline deadline) {
  HelperEnd end;
  ssize_t count = 0;
  while ((count = recv(control.get(), &end, sizeof end, MSG_DONTWAIT)) < 0) {
    if (const auto ready = AwaitSocket(control, POLLIN, deadline); !ready) return Pass(ready);
  }
  if (count != sizeof end) return Fail("the process that waited for it was killed");
  return end;
}

std::string DescribeErrors(const HelperEnd& end) {
  std::string text;
  for (const std::string_view line : Split({end.errors.data(), end.error_bytes}, "\n"))
    text += (text.empty() ? ": " : "; ") + Printable(line);
  return text;
}

std::string DescribeFailure(const HelperEnd& end) {
  const std::string reason = std::generic_category().message(end.code);
  switch (end.kind) {
    case HelperEnd::Kind::kEnded:
      return Format("ended with exit code {}{}", ExitCodeOf(end.code), DescribeErrors(end));
    case HelperEnd::Kind::kNoNamespace:
      return "cannot enter its mount namespace: " + reason;
    case HelperEnd::Kind::kNoIdentity:
      return "cannot become its user: " + reason;
    case HelperEnd::Kind::kNotRun:
      return Format("cannot be run; check its name and permissions ({})", reason);
    case HelperEnd::Kind::kNotStarted:
      break;
  }
  return "cannot start it: " + reason;
}

}  // namespace

Result<Child> Child::Start(const std::vector<std::string>& arguments,
                           const std::vector<std::string>& environment,
                           const std::optional<Identity>& user, int mount_namespace) {
  std::vector<char*> argv = NullTerminated(arguments);
  std::vector<char*> envp = NullTerminated(environment);
  Child child;
  child.name_ = arguments.front();
  child.owner_ = getpid();
  Descriptor streams;
  Descriptor control;
  if (Pair(child.streams_, streams) && Pair(child.control_, control)) {
    child.supervisor_ = StartSupervisor({argv.data(), envp.data(), user ? &*user : nullptr,
                                         mount_namespace, streams.get(), control.get()});
  }
  if (child.supervisor_ > 0) return child;
  return Fail("{}: cannot start it: {}", child.name_, LastSystemError());
}

std::vector<Descriptor> Child::Release() && {
  std::vector<Descriptor> descriptors;
  descriptors.push_back(std::move(streams_));
  descriptors.push_back(std::move(control_));
  supervisor_ = 0;
  return descriptors;
}

Child Child::Adopt(std::string name, std::vector<Descriptor> descriptors) {
  Child child;
  child.name_ = std::move(name);
  child.owner_ = getpid();
  child.streams_ = std::move(descriptors.at(0));
  child.control_ = std::move(descriptors.at(1));
  return child;
}

Child& Child::operator=(Child&& other) noexcept {
  name_.swap(other.name_);
  std::swap(owner_, other.owner_);
  std::swap(supervisor_, other.supervisor_);
  std::swap(streams_, other.streams_);
  std::swap(control_, other.control_);
  return *this;
}

Child::~Child() {
  if (owner_ != getpid()) {  // here their numbers may stand for other files by now
    streams_.Release();
    control_.Release();
    return;
  }
  if (supervisor_ <= 0) return;
  // Closing would not do while a forked copy has them open.
  shutdown(streams_.get(), SHUT_RDWR);
  shutdown(control_.get(), SHUT_RDWR);
  const Deadline deadline = std::chrono::steady_clock::now() + kSupervisorPatience;
  // __WCLONE matches none of the host's own children, whatever has become of the pid.
  while (waitpid(supervisor_, nullptr, WNOHANG | static_cast<int>(__WCLONE)) == 0 &&
         std::chrono::steady_clock::now() < deadline) {
    std::this_thread::sleep_for(200us);
  }
}

Result<std::string> Child::Finish(std::chrono::milliseconds patience, std::string_view input) && {
  if (owner_ != getpid()) return Fail("{}: another process started it", name_);
  const Child ending = std::move(*this);
  const Deadline deadline = std::chrono::steady_clock::now() + patience;
  static_cast<void>(SendAll(ending.streams_, input, deadline));  // its exit code tells
  auto output = ReceiveAll(ending.streams_, kMaxOutputBytes, deadline);
  auto end = output ? AwaitEnd(ending.control_, deadline) : Pass(output);
  const std::string trouble = end ? "" : end.error().message;
  if (!end) {
    const Deadline last = std::chrono::steady_clock::now() + kSupervisorPatience;
    static_cast<void>(SendAll(ending.control_, "k", last));
    end = AwaitEnd(ending.control_, last).value_or(HelperEnd{});
  }
  const bool ended = end->kind == HelperEnd::Kind::kEnded;
  // One that fails without reading its input breaks the stream too, and its own end says more.
  if (!trouble.empty() && ended && (end->code == 0 || end->code == SIGKILL))
    return Fail("{}: stopped: {}{}", ending.name_, trouble, DescribeErrors(*end));
  if (!ended || end->code != 0) return Fail("{}: {}", ending.name_, DescribeFailure(*end));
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

}  // namespace sadvise::inline base
