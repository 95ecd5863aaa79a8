#include "advisor/service/service.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

#include "advisor/service/request_handler.h"
#include "common/protocol/channel.h"

namespace sadvise::service {
namespace {

// Before any thread starts, as they inherit the mask.
Descriptor StopSignals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGHUP, SIG_IGN);  // the policy is reloaded unasked
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGINT);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  return Descriptor(signalfd(-1, &signals, SFD_CLOEXEC));
}

}  // namespace

Result<> Serve(const SiteConfig& config) {
  const Descriptor stop = StopSignals();
  // Opening a large index takes a while, in which submissions should find nobody to wait for.
  if (const auto probe = Listen(config.socket); !probe) return Pass(probe);
  const auto index = history::Index::Open(config.index);
  if (!index) return Pass(index);
  RequestHandler handler(config, **index);
  auto listener = Listen(config.socket);
  if (!listener) return Pass(listener);
  LogInfo(Format("listening on {}", config.socket.string()));
  std::array<pollfd, 2> waits{{{stop.get(), POLLIN, 0}, {listener->get(), POLLIN, 0}}};
  while (poll(waits.data(), waits.size(), -1) < 0 || waits[0].revents == 0) {
    const Descriptor client(
        accept4(listener->get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    if (!client) continue;
    if (const auto attended = handler.Handle(client); !attended) {
      LogWarning("a request went unanswered: " + attended.error().message);
    }
  }
  unlink(config.socket.c_str());
  *listener = Descriptor();  // submissions must not wait while the threads end
  LogInfo("stopping");
  return {};
}

}  // namespace sadvise::service
