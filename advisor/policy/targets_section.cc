#include "advisor/policy/sections.h"

namespace sadvise::policy {
namespace {

// These reach Slurm inside lists and `name:type:count` triples.
std::string NameOf(const YamlValue& value, std::string_view what) {
  std::string name = value.Line();
  if (name.find_first_of(",:= ") != std::string::npos) {
    value.Refuse(Format("{} is '{}'; name one {}", value.key(), name, what));
  }
  return name;
}

std::string NameAt(const YamlValue& item, std::string_view key, std::string_view what) {
  const auto value = item.Find(key);
  return value ? NameOf(*value, what) : "";
}

void ReadRoute(const YamlValue& item, Policy& policy) {
  item.AllowOnly(
      {"from", "to", "cores", "account", "qos", "to_account", "to_qos", "gpus", "gpu_type"});
  Route route{.from = NameOf(item.Get("from"), "partition"),
              .to = NameOf(item.Get("to"), "partition"),
              .to_account = NameAt(item, "to_account", "account"),
              .to_qos = NameAt(item, "to_qos", "QOS"),
              .gpu_type = NameAt(item, "gpu_type", "type")};
  if (const auto value = item.Find("account")) route.accounts = value->Lines();
  if (const auto value = item.Find("qos")) route.qos = value->Lines();
  if (const auto value = item.Find("gpus")) route.gpus = value->Count(1, 64);
  if (route.gpus == 0) route.cores = item.Get("cores").Count(1, 4096);
  if (route.gpus > 0 && item.Find("cores")) {
    item.Refuse("a job that moves to GPUs keeps its cores; give `cores` or `gpus`");
  }
  if (route.gpus == 0 && !route.gpu_type.empty()) item.Refuse("gpu_type needs `gpus`; add it");
  if (route.from == route.to) {
    item.Refuse(Format("the route leads from {} to itself; name a {} partition in `to`", route.from,
                       route.gpus > 0 ? "GPU" : "CPU"));
  }
  for (const Route& other : policy.routes) {
    const bool covers = (other.accounts.empty() || other.accounts == route.accounts) &&
                        (other.qos.empty() || other.qos == route.qos);
    if (other.from == route.from && (other.gpus > 0) == (route.gpus > 0) && covers) {
      item.Refuse(
          Format("a second route from {}, which no job would take; keep one, or put the "
                 "narrower first",
                 route.from));
    }
  }
  policy.routes.push_back(route);
}

void ReadShared(const YamlValue& item, Policy& policy) {
  item.AllowOnly({"from", "to", "mig", "shards", "mps", "memory_gb", "share"});
  const auto mig = item.Find("mig");
  const auto shards = item.Find("shards");
  const auto mps = item.Find("mps");
  if (int{mig.has_value()} + int{shards.has_value()} + int{mps.has_value()} != 1) {
    item.Refuse("an item of shared names one way to share; give one of mig, shards and mps");
  }
  const std::string from = NameOf(item.Get("from"), "partition");
  const std::string to = item.Find("to") ? NameAt(item, "to", "partition") : from;
  const double memory_mb = item.Get("memory_gb").Number(0.1, 4096) * 1024;
  if (mig) {
    policy.slices.push_back({from, to, Format("gpu:{}:1", NameOf(*mig, "type")),
                             static_cast<std::uint64_t>(memory_mb),
                             item.Get("share").Number(0.01, 1)});
    return;
  }
  if (item.Find("share")) item.Refuse("share is for mig only; remove it");
  const std::uint64_t whole = (shards ? *shards : *mps).Count(2, 1000);
  std::uint64_t last = 0;
  for (const std::uint64_t parts : {16, 8, 4, 2}) {
    const std::uint64_t count = whole / parts;
    if (count == std::exchange(last, count)) continue;
    const double share = static_cast<double>(count) / static_cast<double>(whole);
    policy.slices.push_back({from, to, Format("{}:{}", shards ? "shard" : "mps", count),
                             static_cast<std::uint64_t>(memory_mb * share), share});
  }
}

}  // namespace

void ReadTargets(const YamlValue& root, Policy& policy) {
  for (const YamlValue& item : root.ItemsAt("routes")) ReadRoute(item, policy);
  for (const YamlValue& item : root.ItemsAt("shared")) ReadShared(item, policy);
  if (const auto value = root.Find("gpu_features")) policy.gpu_features = value->Lines();
}

}  // namespace sadvise::policy
