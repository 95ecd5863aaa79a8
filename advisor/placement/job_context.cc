#include "advisor/placement/job_context.h"

#include <algorithm>

#include "advisor/policy/rule_matching.h"
#include "advisor/slurm/rerun.h"

namespace sadvise::placement {
namespace {

// A job may have several groups and partitions. Nothing: we cannot tell.
std::optional<slurm::Words> ValuesOf(policy::Trait trait, const JobContext& job) {
  const slurm::UserInfo& user_info = job.site.user_info;
  const slurm::Cluster& cluster = job.site.cluster;
  const auto of_account = [&](const std::string& value) {
    const bool unsure = value.empty() && (cluster.keeps_accounts || cluster.partitions.empty());
    return unsure ? std::nullopt : std::optional(slurm::Words{value});
  };
  if (trait == policy::Trait::kName) return slurm::Words{job.request.name};
  if (trait == policy::Trait::kAccount) return of_account(job.association.account);
  if (trait == policy::Trait::kQos) return of_account(job.association.qos);
  if (trait == policy::Trait::kPartition) {
    const auto names = Split(job.association.partition, ",");
    return names.empty() ? std::nullopt : std::optional(slurm::Words(names.begin(), names.end()));
  }
  if (user_info.name.empty()) return std::nullopt;
  return trait == policy::Trait::kUser ? slurm::Words{user_info.name} : user_info.groups;
}

std::string RequeueObstacle(const JobContext& job) {
  const Request& request = job.request;
  if (request.script.empty()) return "only a job of sbatch can start again";
  if (request.no_requeue) return "it has --no-requeue";
  if (!request.requeue && !job.site.cluster.requeues_jobs)
    return "this site requeues only jobs that have --requeue";
  if (!job.rule.requeue_failed_trials) return "the site has turned off requeue_failed_trials";
  return slurm::WhyNotTwice(request, job.words);
}

}  // namespace

Result<JobContext> MakeJobContext(const Request& request, const Site& site) {
  const auto options = ParseJobOptions(request.options);
  if (!options) return Pass(options);
  JobContext job{request, site};
  job.association = slurm::AssociationOfJob(
      {slurm::PartitionOf(request, site.cluster), request.account, request.qos}, site.user_info,
      site.cluster);
  job.resources = slurm::ReadRequestedResources(request, slurm::SourceOf(request, site.cluster));
  job.options = *options;
  job.asked = request.options.contains("offload");
  job.rule =
      policy::RuleFor(site.policy, [&](policy::Trait trait) { return ValuesOf(trait, job); });
  if (!job.asked && !job.rule.stage_given)
    job.rule.stage = std::min(job.rule.stage, policy::RolloutStage::kAdvise);
  if (!job.asked && !request.script.empty() &&
      std::ranges::count(request.ties, kComponentsTie) == 0 &&
      (job.resources.UsesGpu() || !request.options.empty())) {
    job.options.offload = job.rule.offload;
  }
  job.watched =
      job.options.offload != Offload::kOff && job.rule.stage != policy::RolloutStage::kOff;
  if (!job.watched) return job;
  job.options.paths.insert(job.rule.paths.begin(), job.rule.paths.end());
  job.words = slurm::WordsOf(request);
  job.requeue_obstacle = RequeueObstacle(job);
  job.identification = record::Identify(request, job.options, job.words, site.policy.identities);
  job.application = slurm::ApplicationOf(site.policy, job.words, job.words);
  return job;
}

bool JobContext::Forbids(Speedup speedup) const {
  return options.skipped.contains(speedup) || rule.never_apply.contains(speedup);
}

bool JobContext::Allows(Speedup speedup) const {
  if (Forbids(speedup)) return false;
  return asked ? options.offload <= Offload::kAuto : rule.also_apply.contains(speedup);
}

bool HasDefault(const policy::Policy& policy) {
  const auto has = [](const policy::Rule& rule) { return rule.offload != Offload::kOff; };
  return has(policy.otherwise) || std::ranges::any_of(policy.rules, has);
}

}  // namespace sadvise::placement
