#include "advisor/service/service.h"

#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <ctime>
#include <random>

#include "advisor/decide/decide.h"
#include "advisor/service/keeper.h"
#include "advisor/service/slurm_watch.h"
#include "plugin/protocol/channel.h"

namespace sadvise {
namespace {

class Service {
 public:
  Service(const SiteConfig& config, Index& index)
      : deadline_(config.deadline),
        index_(index),
        keeper_(config, index),
        slurm_(config.scan_period, index) {}

  Result<> Attend(const Descriptor& client) {
    const Deadline deadline = std::chrono::steady_clock::now() + deadline_;
    const auto request = ReceiveAll(client, kMaxMessageBytes, deadline).and_then(ParseRequest);
    if (!request) return Pass(request);
    const auto options = ParseJobOptions(request->options);
    if (!options) return Pass(options);
    if (options->offload == Offload::kOff) {
      const Edit edit{.message =
                          MessageFor(*request, "its options have no effect without --offload")};
      return SendAll(client, Serialise(edit), deadline);
    }

    const JobIdentity job = Identify(*request, *options);
    const Decision decision = Consider(*request, *options, job);
    if (auto sent = SendAll(client, Serialise(decision.edit), deadline); !sent) return sent;
    if (decision.starts_trial && request->submit_line.find("--test-only") == std::string::npos) {
      index_condition_.Note(
          index_.AddTrial(job, {request->uid, decision.edit.token, std::time(nullptr)}));
    }
    LogInfo(Format("uid {}, key {}, token {}: {}", request->uid, job.key, decision.edit.token,
                   decision.account));
    return {};
  }

 private:
  Decision Consider(const Request& request, const JobOptions& options, const JobIdentity& job) {
    Keeper::View view = keeper_.ViewFor(request.uid, deadline_ / 4);
    // Read first, as a trial's record may replace it at any moment.
    const std::string trial = index_.TrialToken(request.uid, job).value_or("unknown");
    auto records = index_.RecordsOf(request.uid, job);
    index_condition_.Note(records);
    if (!records) {
      view.outage = "the service cannot read its index";
      records.emplace();
    }
    const bool under_way =
        !trial.empty() && std::ranges::count(*records, trial, &RunRecord::token) == 0;
    const auto cluster = slurm_.cluster();
    const Evidence evidence(*records, std::time(nullptr));
    return Decide(request, options, job,
                  {*view.policy, *cluster, evidence, view.outage, under_way,
                   Format("{:08x}{:08x}", random_(), random_())});
  }

  std::chrono::microseconds deadline_;
  Index& index_;
  Condition index_condition_{"index"};
  std::random_device random_;
  Keeper keeper_;
  SlurmWatch slurm_;
};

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
  auto listener = Listen(config.socket);
  if (!listener) return Pass(listener);
  const auto index = Index::Open(config.index);
  if (!index) return Pass(index);
  Service service(config, **index);
  LogInfo(Format("listening on {}", config.socket.string()));
  std::array<pollfd, 2> waits{{{stop.get(), POLLIN, 0}, {listener->get(), POLLIN, 0}}};
  while (poll(waits.data(), waits.size(), -1) < 0 || waits[0].revents == 0) {
    const Descriptor client(
        accept4(listener->get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    if (!client) continue;
    if (const auto attended = service.Attend(client); !attended) {
      LogWarning("a request went unanswered: " + attended.error().message);
    }
  }
  unlink(config.socket.c_str());
  *listener = Descriptor();  // submissions must not wait while the threads end
  LogInfo("stopping");
  return {};
}

}  // namespace sadvise
