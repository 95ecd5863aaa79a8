#include "advisor/service/service.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "advisor/service/health.h"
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

// Reading a large index through takes half a minute, so that is done while the service answers.
void CheckMeanwhile(const Path& file, std::atomic<bool>& damaged, const std::stop_token& stop) {
  if (!history::Index::IsDamaged(file, stop)) return;
  damaged = true;
  kill(getpid(), SIGTERM);
}

}  // namespace

Result<> Serve(const SiteConfig& config) {
  const Descriptor stop = StopSignals();
  // Opening a large index takes a while, in which submissions should find nobody to wait for.
  if (const auto probe = Listen(config.socket); !probe) return Pass(probe);
  const auto index = history::Index::Open(config.index);
  if (!index) return Pass(index);
  std::atomic<bool> damaged = false;
  const std::jthread checker([&](const std::stop_token& stopped) {
    if (!(*index)->checked()) CheckMeanwhile(config.index, damaged, stopped);
  });
  HealthMetrics health(config);
  RequestHandler handler(config, **index);
  auto listener = Listen(config.socket);
  if (!listener) return Pass(listener);
  LogInfo(Format("listening on {}", config.socket.string()));
  std::array<pollfd, 2> waits{{{stop.get(), POLLIN, 0}, {listener->get(), POLLIN, 0}}};
  while (poll(waits.data(), waits.size(), -1) < 0 || waits[0].revents == 0) {
    const Descriptor client(
        accept4(listener->get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    if (!client) continue;
    const auto start = std::chrono::steady_clock::now();
    const Result<> attended = handler.Handle(client);
    health.CountRequest(attended.has_value(), std::chrono::steady_clock::now() - start);
    if (!attended) LogWarning("a request went unanswered: " + attended.error().message);
  }
  unlink(config.socket.c_str());
  *listener = Descriptor();  // submissions must not wait while the threads end
  LogInfo("stopping");
  if (!damaged) return {};
  history::Index::Delete(config.index);
  return Fail("{}: damaged, and now deleted; start the service again to rebuild it",
              config.index.string());
}

}  // namespace sadvise::service
