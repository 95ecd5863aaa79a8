#include "advisor/decide/dossier.h"

#include <algorithm>

namespace sadvise {
namespace {

// A job may have several groups and partitions. Nothing: we cannot tell.
std::optional<Words> ValuesOf(Trait trait, const Dossier& job) {
  const Person& person = job.site.person;
  const Cluster& cluster = job.site.cluster;
  const auto of_account = [&](const std::string& value) {
    const bool unsure = value.empty() && (cluster.keeps_accounts || cluster.partitions.empty());
    return unsure ? std::nullopt : std::optional(Words{value});
  };
  if (trait == Trait::kName) return Words{job.request.name};
  if (trait == Trait::kAccount) return of_account(job.standing.account);
  if (trait == Trait::kQos) return of_account(job.standing.qos);
  if (trait == Trait::kPartition) {
    const auto names = Split(job.standing.partition, ",");
    return names.empty() ? std::nullopt : std::optional(Words(names.begin(), names.end()));
  }
  if (person.name.empty()) return std::nullopt;
  return trait == Trait::kUser ? Words{person.name} : person.groups;
}

std::optional<bool> Takes(const Rule& rule, const Dossier& job) {
  bool unsure = false;
  for (const Selector* selector : {&rule.match, &rule.except}) {
    for (const auto& entry : *selector) {
      const auto values = ValuesOf(entry.first, job);
      unsure |= !values;
      if (!values) continue;
      const bool listed = std::ranges::any_of(
          *values, [&](const std::string& value) { return MatchesAny(entry.second, value); });
      if (listed == (selector == &rule.except)) return false;
    }
  }
  return unsure ? std::nullopt : std::optional(true);
}

Rule RuleFor(const Dossier& job) {
  for (const Rule& rule : job.site.policy.rules) {
    const std::optional<bool> takes = Takes(rule, job);
    if (!takes) {
      return {.name = Format("perhaps {}", rule.name),
              .stage = std::min(rule.stage, Stage::kAdvise)};
    }
    if (*takes) return rule;
  }
  return job.site.policy.otherwise;
}

}  // namespace

Result<Dossier> OpenDossier(const Request& request, const Site& site) {
  const auto options = ParseJobOptions(request.options);
  if (!options) return Pass(options);
  Dossier job{request, site};
  job.standing = StandingOf({PartitionOf(request, site.cluster), request.account, request.qos},
                            site.person, site.cluster);
  job.demand = ReadDemand(request, SourceOf(request, site.cluster));
  job.options = *options;
  job.asked = request.options.contains("offload");
  job.rule = RuleFor(job);
  if (!job.asked && !job.rule.stage_given)
    job.rule.stage = std::min(job.rule.stage, Stage::kAdvise);
  if (!job.asked && !request.script.empty() && request.level > 0 &&
      std::ranges::count(request.ties, kComponentsTie) == 0 &&
      (job.demand.UsesGpu() || !request.options.empty())) {
    job.options.offload = job.rule.offload;
  }
  job.watched = job.options.offload != Offload::kOff && job.rule.stage != Stage::kOff;
  if (!job.watched) return job;
  job.options.paths.insert(job.rule.paths.begin(), job.rule.paths.end());
  job.words = WordsOf(request);
  job.job = Recognise(request, job.options, job.words, site.policy.identities);
  for (const Application& application : site.policy.applications) {
    if (job.application == nullptr && NamesCommand(job.words, application.commands)) {
      job.application = &application;
    }
  }
  return job;
}

bool HasDefault(const Policy& policy) {
  const auto has = [](const Rule& rule) { return rule.offload != Offload::kOff; };
  return has(policy.otherwise) || std::ranges::any_of(policy.rules, has);
}

}  // namespace sadvise
