#include "advisor/policy/sections.h"
#include "common/profile/traffic_recording.h"

namespace sadvise::policy {
namespace {

Selector ReadSelector(const YamlValue& value) {
  value.AllowOnly({"user", "group", "account", "partition", "qos", "name"});
  Selector selector;
  for (const YamlValue& entry : value.Entries()) {
    selector[ParseName<Trait>(entry.key()).value()] = entry.Lines();
  }
  return selector;
}

std::string ReadSources(const YamlValue& value) {
  std::string list;
  for (const std::string& word : value.Lines(0)) {
    const auto source = ParseName<TrafficSource>(word);
    if (!source) value.Refuse(Format("traffic has '{}'; use {}", word, ListNames<TrafficSource>()));
    if (source != TrafficSource::kNone)
      list += Format("{}{}", list.empty() ? "" : ",", Name(*source));
  }
  return list;
}

std::set<Speedup> ReadSpeedups(const YamlValue& value) {
  std::set<Speedup> speedups;
  for (const std::string& word : value.Lines(0)) {
    const auto speedup = ParseName<Speedup>(word);
    if (!speedup)
      value.Refuse(Format("{} has '{}'; use {}", value.key(), word, ListNames<Speedup>()));
    speedups.insert(*speedup);
  }
  return speedups;
}

void ReadSettings(const YamlValue& item, Rule& rule) {
  if (const auto value = item.Find("stage")) {
    rule.stage = value->Word<RolloutStage>();
    rule.stage_given = true;
  }
  if (const auto value = item.Find("default")) {
    rule.offload = ParseName<Offload>(value->Text()).value_or(Offload::kGpu);
    if (rule.offload > Offload::kAuto) {
      value->Refuse(Format("default is '{}'; use off, advise or auto", value->Text()));
    }
  }
  if (const auto value = item.Find("paths")) {
    rule.paths.clear();
    for (const std::string& word : value->Lines(0)) {
      const ExecutionPath path = ParseName<ExecutionPath>(word).value_or(ExecutionPath::kCpu);
      if (path != ExecutionPath::kBatch && path != ExecutionPath::kShared) {
        value->Refuse(
            Format("paths has '{}'; use batch or shared: only a job's owner can declare "
                   "that it runs on another processor",
                   word));
      }
      rule.paths.insert(path);
    }
  }
  if (const auto value = item.Find("drop_unused_gpus")) rule.drop_unused_gpus = value->Flag();
  if (const auto value = item.Find("requeue_failed_trials")) {
    rule.requeue_failed_trials = value->Flag();
  }
  if (const auto value = item.Find("traffic")) rule.traffic = ReadSources(*value);
  if (const auto value = item.Find("network_hints")) rule.network_hints = value->Flag();
  if (const auto value = item.Find("map_ranks")) rule.map_ranks = value->Flag();
  if (const auto value = item.Find("also_apply")) rule.also_apply = ReadSpeedups(*value);
  if (const auto value = item.Find("never_apply")) rule.never_apply = ReadSpeedups(*value);
}

}  // namespace

IdleGpuRules ReadIdleGpus(const YamlValue& section) {
  constexpr double kLeastMinutes = 0.01;
  constexpr double kMostMinutes = 525'600;
  section.AllowOnly(
      {"warn_after_minutes", "cancel_after_minutes", "mail_program", "domain", "except"});
  IdleGpuRules rules{
      .warn_after_minutes = section.Get("warn_after_minutes").Number(kLeastMinutes, kMostMinutes),
      .mail_program = section.Get("mail_program").Line()};
  if (const auto value = section.Find("cancel_after_minutes")) {
    rules.cancel_after_minutes = value->Number(kLeastMinutes, kMostMinutes);
    if (rules.cancel_after_minutes <= rules.warn_after_minutes)
      value->Refuse(
          "cancel_after_minutes leaves the owner no time; use more than warn_after_minutes");
  }
  if (const auto value = section.Find("domain")) rules.domain = value->Line();
  if (const auto value = section.Find("except")) rules.except = ReadSelector(*value);
  return rules;
}

void ReadRules(const YamlValue& root, Policy& policy) {
  ReadSettings(root, policy.otherwise);
  for (const YamlValue& item : root.ItemsAt("rules")) {
    item.AllowOnly({"name", "match", "except", "stage", "default", "paths", "drop_unused_gpus",
                    "requeue_failed_trials", "traffic", "network_hints", "map_ranks", "also_apply",
                    "never_apply"});
    Rule rule = policy.otherwise;
    rule.name = item.Get("name").Line();
    if (const auto value = item.Find("match")) rule.match = ReadSelector(*value);
    if (const auto value = item.Find("except")) rule.except = ReadSelector(*value);
    ReadSettings(item, rule);
    for (const Rule& other : policy.rules) {
      if (other.name == rule.name) item.Refuse(Format("a second rule {}; rename one", rule.name));
      if (other.except.empty() && (other.match.empty() || other.match == rule.match)) {
        item.Refuse(Format("rule {} takes every job that {} would; put the narrower rule first",
                           other.name, rule.name));
      }
    }
    policy.rules.push_back(rule);
  }
}

}  // namespace sadvise::policy
