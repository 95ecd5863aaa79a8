// The commands with which an administrator prepares a site's files.
#include "advisor/cli/commands.h"
#include "advisor/cli/host.h"
#include "advisor/policy/policy_file.h"
#include "advisor/service/service.h"
#include "plugin/protocol/site_config.h"
#include "profiler/format/json.h"

namespace sadvise {
namespace {

// An empty `file` is the site's policy.
Result<> PolicyCheckCommand(const std::string& file, OutputFormat format) {
  const auto path =
      file.empty()
          ? LoadSiteConfig(SiteConfigPath()).map([](const SiteConfig& site) { return site.policy; })
          : Result<Path>(file);
  if (!path) return Pass(path);
  if (path->empty())
    return Fail("{}: names no policy; give a file to check", SiteConfigPath().string());
  const auto policy = LoadPolicy(*path);
  if (!policy) return Pass(policy);
  const Criteria& criteria = policy->criteria;
  Json document{{"objective", criteria.objective},
                {"min_saving", criteria.min_saving},
                {"max_slowdown", criteria.max_slowdown},
                {"machines", Json::object()},
                {"routes", Json::array()}};
  std::string text = Format("The policy is valid: objective {}, min_saving {}, max_slowdown {}\n",
                            Name(criteria.objective), criteria.min_saving, criteria.max_slowdown);
  for (const auto& [partition, machine] : policy->machines) {
    const std::string name = machine.cpu.name + (machine.gpu ? ", " + machine.gpu->name : "");
    document["machines"][partition] = name;
    text += Printable(Format("  machine of {}: {}", partition, name)) + "\n";
  }
  for (const Route& route : policy->routes) {
    document["routes"].push_back({{"from", route.from}, {"to", route.to}, {"cores", route.cores}});
    text +=
        Printable(Format("  route from {} to {}, cores: {}", route.from, route.to, route.cores)) +
        "\n";
  }
  return Print(format == OutputFormat::kJson ? Dump(document, 2) + "\n" : text);
}

}  // namespace

void AddSiteCommands(Command& root) {
  const auto file = std::make_shared<std::string>();
  const auto format = std::make_shared<OutputFormat>();
  root.AddGroup("policy", "Work with a site policy")
      .Add("check", "Validate a policy", [=] { return PolicyCheckCommand(*file, *format); })
      .Option({"FILE", "", "The site's policy, if none is given"}, *file)
      .FormatOption(*format);
  root.Add("serve", "Answer the job_submit plugin, beside slurmctld",
           [] { return LoadSiteConfig(SiteConfigPath()).and_then(Serve); });
}

}  // namespace sadvise
