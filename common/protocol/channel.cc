#include "common/protocol/channel.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

namespace sadvise::inline protocol {
namespace {

constexpr int kDeadlinesOfRest = 100;
constexpr std::chrono::seconds kNoDefaultLife{1};

// `attach` is connect or bind.
Result<Descriptor> Open(const Path& path, decltype(&connect) attach) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  if (path.native().size() >= sizeof address.sun_path) {
    return Fail("{}: longer than {} bytes; choose a shorter path for the socket", path.string(),
                sizeof address.sun_path - 1);
  }
  path.native().copy(address.sun_path, path.native().size());
  Descriptor end(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!end || attach(end.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    return Fail("{}: {}", path.string(), LastSystemError());
  }
  return end;
}

}  // namespace

Result<Descriptor> Connect(const Path& socket) { return Open(socket, connect); }

Result<Descriptor> Listen(const Path& socket) {
  if (Connect(socket)) return Fail("{}: a service answers there; stop it first", socket.string());
  if (std::error_code ignored; std::filesystem::is_socket(socket, ignored)) unlink(socket.c_str());
  auto end = Open(socket, bind);
  if (!end) return Fail("{}; check `socket` in sadvise.conf, and its folder", end.error().message);
  if (chmod(socket.c_str(), 0660) != 0 || listen(end->get(), SOMAXCONN) != 0) {
    return Fail("{}: cannot listen: {}", socket.string(), LastSystemError());
  }
  return end;
}

Result<Edit> ServiceClient::Ask(const Request& request) {
  const Deadline start = std::chrono::steady_clock::now();
  if (request.options.empty() && !request.explain && start < no_default_until_.load())
    return Edit{};
  if (Resting()) return Fail("the service was late just before");
  const std::string question = Serialise(request);
  if (question.size() > kMaxMessageBytes) return Fail("the script is larger than 1 MiB");
  const auto end = Connect(socket_);
  if (!end) return Pass(end);
  const Deadline deadline = start + deadline_;
  const auto answer = SendAll(*end, question, deadline).and_then([&] {
    return ReceiveAll(*end, kMaxMessageBytes, deadline);
  });
  if (!answer && std::chrono::steady_clock::now() >= deadline) {
    resting_until_ = deadline + deadline_ * kDeadlinesOfRest;
  }
  auto edit = answer.and_then(ParseEdit);
  no_default_until_ = edit && edit->no_default ? start + kNoDefaultLife : start;
  return edit;
}

}  // namespace sadvise::inline protocol
