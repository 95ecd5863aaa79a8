#include "advisor/service/slurm_watch.h"

#include <algorithm>
#include <ctime>

#include "profiler/format/child.h"

namespace sadvise {
namespace {

using namespace std::chrono_literals;

constexpr int kPeriodsBetweenQuestions = 15;  // each takes slurmctld's locks
// A job has no id while we decide, so a trial is known in the queue by its user and its time.
constexpr std::int64_t kSubmitSlackSeconds = 2;

Result<std::string> Ask(const std::vector<std::string>& command) {
  std::vector<std::string> environment = CurrentEnvironment();
  environment.insert(environment.begin(), "SLURM_TIME_FORMAT=%s");
  return Child::Start(command, environment).and_then([](Child child) {
    return std::move(child).Finish(20s);
  });
}

Result<Cluster> AskForCluster() {
  const auto config = Ask({"scontrol", "show", "config"});
  if (!config) return Pass(config);
  const auto partitions = Ask({"scontrol", "-ao", "show", "partition"});
  if (!partitions) return Pass(partitions);
  return Ask({"scontrol", "-ao", "show", "node"}).map([&](const std::string& nodes) {
    return ParseCluster(*config, *partitions, nodes);
  });
}

}  // namespace

SlurmWatch::SlurmWatch(std::chrono::milliseconds period, Index& index)
    : index_(index), thread_([this, period](const std::stop_token& stop) { Work(stop, period); }) {}

std::shared_ptr<const Cluster> SlurmWatch::cluster() const {
  const std::lock_guard lock(mutex_);
  return cluster_;
}

void SlurmWatch::RefreshCluster() {
  const auto answer = AskForCluster();
  condition_.Note(answer);
  const auto fresh = std::make_shared<const Cluster>(answer.value_or(Cluster{}));
  if (cluster()->partitions.empty() && !fresh->partitions.empty()) {
    LogInfo(Format("Slurm has {} partitions", fresh->partitions.size()));
  }
  const std::lock_guard lock(mutex_);
  cluster_ = fresh;
}

void SlurmWatch::DropEndedTrials() {
  const std::vector<Trial> trials = index_.Trials().value_or(std::vector<Trial>{});
  if (trials.empty()) return;
  const std::int64_t asked = std::time(nullptr);
  const auto queue = Ask({"squeue", "--all", "--noheader", "--format=%U %V"});
  if (!queue) return;
  const std::vector<std::string_view> lines = Split(*queue, "\n");
  const std::set<std::string_view> queued(lines.begin(), lines.end());
  for (const Trial& trial : trials) {
    bool ended = true;
    for (std::int64_t slack = 0; slack <= kSubmitSlackSeconds; ++slack) {
      const std::int64_t second = trial.submitted_unix_seconds + slack;
      ended &= second < asked && !queued.contains(Format("{} {}", trial.uid, second));
    }
    if (ended) condition_.Note(index_.RemoveTrial(trial.uid, trial.token));
  }
}

void SlurmWatch::Work(const std::stop_token& stop, std::chrono::milliseconds period) {
  std::mutex sleeping;
  std::unique_lock lock(sleeping);
  while (!stop.stop_requested()) {
    RefreshCluster();
    DropEndedTrials();
    const int periods = cluster()->partitions.empty() ? 1 : kPeriodsBetweenQuestions;
    std::condition_variable_any().wait_for(lock, stop, period * periods, [] { return false; });
  }
}

}  // namespace sadvise
