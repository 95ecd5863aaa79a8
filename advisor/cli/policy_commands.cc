// `sadvise policy check`, `explain` and `replay`.
#include <ctime>

#include "advisor/cli/show.h"
#include "advisor/cli/site_commands.h"
#include "advisor/policy/policy_file.h"
#include "advisor/service/replay.h"
#include "advisor/slurm/commands.h"

namespace sadvise::cli {

Result<> CheckPolicy(const std::string& file, OutputFormat format) {
  const auto path =
      file.empty()
          ? LoadSiteConfig(SiteConfigPath()).map([](const SiteConfig& site) { return site.policy; })
          : Result<Path>(file);
  if (!path) return Pass(path);
  if (path->empty())
    return Fail("{}: names no policy; give a file to check", SiteConfigPath().string());
  const auto policy = policy::LoadPolicy(*path);
  if (!policy) return Pass(policy);
  const model::Criteria& criteria = policy->criteria;
  Json document{{"objective", criteria.objective},
                {"min_saving", criteria.min_saving},
                {"max_slowdown", criteria.max_slowdown},
                {"machines", Json::object()},
                {"routes", Json::array()},
                {"shared", Json::array()},
                {"identities", Json::array()},
                {"applications", Json::array()}};
  std::string text = Format("The policy is valid: objective {}, min_saving {}, max_slowdown {}\n",
                            Name(criteria.objective), criteria.min_saving, criteria.max_slowdown);
  for (const auto& [partition, machine] : policy->machines) {
    const std::string name = machine.cpu.name + (machine.gpu ? ", " + machine.gpu->name : "");
    document["machines"][partition] = name;
    text += Printable(Format("  machine of {}: {}", partition, name)) + "\n";
  }
  const auto list = [&](const char* key, const Json& entry, const std::string& line) {
    document[key].push_back(entry);
    text += Format("  {}\n", Printable(line));
  };
  for (const policy::Route& route : policy->routes) {
    list("routes",
         {{"from", route.from}, {"to", route.to}, {"cores", route.cores}, {"gpus", route.gpus}},
         Format("route from {} to {}, {}: {}", route.from, route.to,
                route.gpus > 0 ? "GPUs" : "cores", route.gpus + route.cores));
  }
  for (const policy::Slice& slice : policy->slices) {
    list("shared", {{"from", slice.from}, {"to", slice.to}, {"gres", slice.gres}},
         Format("shared from {} to {}: {}, {} MiB", slice.from, slice.to, slice.gres,
                slice.memory_mb));
  }
  const fabric::Fabric& fabric = *policy->interconnect.fabric;
  const fabric::Topology& topology = fabric.topology;
  if (topology.nodes > 0) {
    document["topology"] = {{"kind", topology.kind}, {"nodes", topology.nodes}};
    text += Format("  topology: {} of {} nodes\n", topology.kind, topology.nodes);
  }
  for (const fabric::NodeRegion& region : fabric.regions)
    list("regions", region.feature, "region " + region.feature);
  for (const fabric::NetworkOption& offer : fabric.offers)
    list("offers", offer.feature, "network offer " + offer.feature);
  std::vector<policy::Rule> rules = policy->rules;
  rules.push_back(policy->otherwise);
  for (const policy::Rule& rule : rules) {
    list("rules", {{"name", rule.name}, {"stage", rule.stage}, {"default", rule.offload}},
         Format("rule {}: stage {}{}, default {}", rule.name, Name(rule.stage),
                rule.stage_given ? "" : " for jobs that ask", Name(rule.offload)));
  }
  for (const policy::IdentityPattern& one : policy->identities) {
    list("identities", one.name, "identity pattern " + one.name);
  }
  for (const policy::Application& one : policy->applications) {
    list("applications", one.name, "application " + one.name);
  }
  return Show(format, document, text);
}

// sbatch reads the options, and the service decides, just as they would for a submission.
Result<> ExplainJob(const std::vector<std::string>& sbatch_arguments, OutputFormat format) {
  std::vector<std::string> command{
      "sh", "-c", Format(R"({}=1 sbatch --test-only "$@" 2>&1; true)", kExplainVariable), "sh"};
  command.insert(command.end(), sbatch_arguments.begin(), sbatch_arguments.end());
  const auto output = slurm::RunSlurm(command);
  if (!output) return Pass(output);
  for (const std::string_view line : Split(*output, "\n")) {
    const std::string_view answer = line.substr(std::min(line.find('{'), line.size()));
    const auto ruling = history::ParseAuditedDecision(answer);
    if (!ruling) continue;
    std::string text;
    for (const auto& [name, value] :
         {std::pair{"key",
                    ruling->key.empty() ? "" : Format("{} (from {})", ruling->key, ruling->basis)},
          {"application", ruling->application},
          {"rule", Format("{} (stage {})", ruling->rule, Name(ruling->stage))},
          {"offload", std::string(Name(ruling->offload))},
          {"traffic", ruling->traffic},
          {"hint", ruling->hint},
          {"decision", ruling->reason}}) {
      if (!value.empty()) text += Format("{:<13}{}\n", name, Printable(value));
    }
    return Print(format == OutputFormat::kJson ? ToJson(*ruling, 2) + "\n" : text);
  }
  return Fail(
      "no word from the service; check the arguments, and run `sadvise doctor`. sbatch said: {}",
      Trim(*output));
}

Result<> ReplayPolicy(const SiteConfig& site, const std::string& file, std::uint32_t days,
                      OutputFormat format) {
  const auto replay =
      policy::LoadPolicy(file.empty() ? site.policy : Path(file))
          .and_then([&](const policy::Policy& policy) {
            return service::ReplayAudit(
                site, policy,
                std::max<std::int64_t>(std::time(nullptr) - std::int64_t{days} * 86'400, 0));
          });
  if (!replay) return Pass(replay);
  Json jobs = Json::array();
  std::string text;
  std::map<std::string, std::size_t> changes;
  double hours = 0;
  double billing = 0;
  for (const service::Replayed& job : replay->jobs) {
    jobs.push_back({{"unix_seconds", job.unix_seconds},
                    {"uid", job.uid},
                    {"job", job.job},
                    {"name", job.name},
                    {"rule", job.rule},
                    {"did", job.did},
                    {"would", job.would},
                    {"reason", job.reason}});
    ++changes[std::string(Name(job.would))];
    hours += job.saved_seconds / 3600;
    billing += job.saved_cost;
    if (job.would == job.did) continue;
    text += Printable(Format("{} uid {} job {} {}: {} -> {}: {}", DescribeTime(job.unix_seconds),
                             job.uid, job.job ? std::to_string(*job.job) : "?", job.name,
                             Name(job.did), Name(job.would), job.reason)) +
            "\n";
  }
  text += Format("Submissions replayed: {}; left out, as cut or unreadable: {}\n",
                 replay->jobs.size(), replay->left_out);
  for (const auto& [change, count] : changes) text += Format("  {:<11}{}\n", change, count);
  text += Format("Expected saving: {:.3g} hours, {:.3g} billing-hours\n", hours, billing);
  return Show(format,
              {{"jobs", jobs},
               {"left_out", replay->left_out},
               {"changes", changes},
               {"expected_saving_hours", hours},
               {"expected_saving_cost", billing}},
              text);
}

}  // namespace sadvise::cli
