// The commands with which an administrator prepares a site's files.
#include "advisor/cli/commands.h"
#include "advisor/cli/host.h"
#include "advisor/policy/policy_file.h"
#include "plugin/protocol/site_config.h"
#include "profiler/format/child.h"
#include "profiler/format/json.h"
#include "profiler/format/yaml_reader.h"

namespace sadvise {
namespace {

constexpr std::chrono::minutes kCalibrationPatience{5};

Json AsJson(const YAML::Node& node) {
  Json json = node.IsSequence() ? Json::array() : Json::object();
  for (const auto& item : node) {
    node.IsSequence() ? json.push_back(AsJson(item))
                      : void(json[item.first.Scalar()] = AsJson(item.second));
  }
  if (!node.IsScalar()) return json;
  const bool quoted = node.Tag() == "!";
  return quoted ? Json(node.Scalar()) : Json::parse(node.Scalar());
}

}  // namespace

Result<> CalibrateCommand(const std::string& output_file, OutputFormat format) {
  auto profile =
      Child::Start({ThisInstallation().Program("sadvise-calibrate")}, CurrentEnvironment())
          .and_then([](Child child) { return std::move(child).Finish(kCalibrationPatience); });
  if (!profile) return Pass(profile);
  if (format == OutputFormat::kJson) *profile = Dump(AsJson(YAML::Load(*profile)), 2) + "\n";
  if (output_file.empty()) return Print(*profile);
  auto written = WriteFile(output_file, *profile, 0644);
  if (!written) static_cast<void>(Print(*profile));  // so that the measurement is not lost
  return written;
}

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

}  // namespace sadvise
