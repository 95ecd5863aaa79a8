#include "advisor/policy/policy_file.h"

#include "advisor/policy/sections.h"
#include "common/profile/machine_io.h"

namespace sadvise::policy {
namespace {

constexpr int kVersion = 1;

void Include(const YamlValue& list, const Path& folder, Policy& policy) {
  for (const std::string& name : list.Lines(0)) {
    const auto read = ReadFile(folder / name, kMaxYamlBytes).and_then([&](const std::string& text) {
      return ReadYaml(text, (folder / name).string(), kVersion, [&](const YamlValue& root) {
        root.AllowOnly({"version", "identities", "applications"});
        ReadCatalogue(root, policy);
      });
    });
    if (!read) list.Refuse(read.error().message);
  }
}

SiteText ReadSiteText(const YamlValue& section) {
  section.AllowOnly({"text", "link", "gpu", "batch", "cpu"});
  SiteText words;
  if (const auto value = section.Find("text")) words.text = value->Line();
  if (const auto value = section.Find("link")) words.link = value->Line();
  for (const model::Verdict verdict :
       {model::Verdict::kGpu, model::Verdict::kBatch, model::Verdict::kCpu}) {
    if (const auto value = section.Find(Name(verdict))) words.verdicts[verdict] = value->Line();
  }
  return words;
}

void ReadPolicy(const YamlValue& root, const Path& path, Policy& policy) {
  const Path folder = path.parent_path();
  root.AllowOnly({"version",
                  "objective",
                  "min_saving",
                  "max_slowdown",
                  "machines",
                  "routes",
                  "shared",
                  "gpu_features",
                  "interconnect",
                  "stage",
                  "default",
                  "paths",
                  "drop_unused_gpus",
                  "requeue_failed_trials",
                  "rules",
                  "evidence_days",
                  "trial_tasks",
                  "identities",
                  "applications",
                  "include",
                  "report",
                  "traffic",
                  "network_hints",
                  "map_ranks",
                  "also_apply",
                  "never_apply",
                  "idle_gpus"});
  model::Criteria& criteria = policy.criteria;
  if (const auto value = root.Find("objective"))
    criteria.objective = value->Word<model::Objective>();
  if (const auto value = root.Find("min_saving")) criteria.min_saving = value->Number(0, 0.99);
  if (const auto value = root.Find("max_slowdown")) criteria.max_slowdown = value->Number(1, 100);
  if (const auto value = root.Find("evidence_days")) policy.evidence_days = value->Count(1, 365);
  if (const auto value = root.Find("trial_tasks")) policy.trial_tasks = value->Count(0, 1000);
  if (const auto machines = root.Find("machines")) {
    for (const YamlValue& entry : machines->Entries()) {
      const auto machine = LoadMachine(folder / entry.Text());
      if (!machine) entry.Refuse(machine.error().message);
      policy.machines[entry.key()] = *machine;
    }
  }
  if (const auto value = root.Find("interconnect"))
    ReadInterconnect(*value, path, policy.interconnect);
  ReadTargets(root, policy);
  ReadRules(root, policy);
  ReadCatalogue(root, policy);
  if (const auto value = root.Find("include")) Include(*value, folder, policy);
  if (const auto value = root.Find("idle_gpus")) policy.idle_gpus = ReadIdleGpus(*value);
  if (const auto value = root.Find("report")) policy.report = ReadSiteText(*value);
}

// The site's own entries come first, and replace those of the same name.
Policy WithShippedApplications(Policy policy) {
  Policy shipped;
  ReadYaml(
#include "built_in_applications.inc"
      , "the built-in applications", kVersion,
      [&](const YamlValue& root) { ReadCatalogue(root, shipped); })
      .map_error([](const Error& error) { throw std::logic_error(error.message); });
  for (Application& application : shipped.applications) {
    if (policy.ApplicationNamed(application.name) == nullptr)
      policy.applications.push_back(std::move(application));
  }
  return policy;
}

}  // namespace

Result<Policy> ParsePolicy(const std::string& text, const Path& path) {
  Policy policy;
  return ReadYaml(text, path.string(), kVersion,
                  [&](const YamlValue& root) { ReadPolicy(root, path, policy); })
      .map([&] { return std::move(policy); });
}

Result<Policy> LoadPolicy(const Path& path) {
  if (path.empty()) return WithShippedApplications({});
  return ReadFile(path, kMaxYamlBytes)
      .and_then([&](const std::string& text) { return ParsePolicy(text, path); })
      .map(WithShippedApplications);
}

}  // namespace sadvise::policy
