#include "advisor/fabric/fabric.h"

#include <unordered_map>
#include <unordered_set>

#include "advisor/fabric/hostlist.h"
#include "advisor/fabric/shapes.h"
#include "common/base/yaml_reader.h"

namespace sadvise::fabric {
namespace {

enum class Syntax : std::uint8_t { kConf, kSlurmYaml, kOurYaml };

Syntax SyntaxOf(std::string_view text) {
  for (std::string_view line : Split(text, "\r\n")) {
    if (line.starts_with("---")) line = Trim(line.substr(3));
    line = Trim(line.substr(0, line.find('#')));
    if (line.empty() || line[0] == '%') continue;
    if (line[0] == '-' || line[0] == '[') return Syntax::kSlurmYaml;
    const bool ours = line[0] == '{' || line.find(':') < line.find_first_of("=/");
    return ours ? Syntax::kOurYaml : Syntax::kConf;
  }
  return Syntax::kConf;
}

Result<Topology> ReadSlurm(const std::string& text, const std::string& path,
                           const std::string& name, const FileReader& read) {
  if (SyntaxOf(text) == Syntax::kSlurmYaml) {
    return ReadSlurmYaml(text, path, name).and_then(BuildTopology);
  }
  return ReadSlurmConf(text, path, read).and_then(BuildTopology);
}

template <typename T>
T OrRefuse(Result<T> result, const YamlValue& at) {
  if (!result) at.Refuse(result.error().message);
  return std::move(*result);
}

double Gigabytes(const YamlValue& value) { return value.Number(0.001, 1e6) * 1e9; }
double Microseconds(const YamlValue& value) { return value.Number(0, 1e6) * 1e-6; }

LowHigh ReadLowHigh(const YamlValue& value, double (*read)(const YamlValue&)) {
  value.AllowOnly({"low", "high"});
  const LowHigh interval{read(value.Get("low")), read(value.Get("high"))};
  if (interval.low > interval.high) value.Refuse("low is above high; swap them");
  return interval;
}

void NameNodes(const YamlValue& list, Topology& topology) {
  auto names = OrRefuse(ExpandHostlist(list.Text()), list);
  if (names.size() != topology.nodes) {
    list.Refuse(Format("nodes names {} nodes, but the shape has {}; make them agree", names.size(),
                       topology.nodes));
  }
  std::unordered_set<std::string_view> seen;
  for (Vertex node = 0; node < topology.nodes; ++node) {
    if (!seen.insert(names[node]).second) {
      list.Refuse(Format("nodes names {} twice; keep one", Excerpt(names[node])));
    }
    topology.names[node] = names[node];
  }
}

Topology ReadTopology(const YamlValue& mapping, const std::string& path, const FileReader& read,
                      OwnTopology own) {
  const auto shape = mapping.Find("shape");
  const auto file = mapping.Find("file");
  const auto nodes = mapping.Find("nodes");
  const auto name = mapping.Find("name");
  if (own == OwnTopology::kOptional && !shape && !file && !nodes && !name) return {};
  if (shape.has_value() == file.has_value() || (file && nodes) || (shape && name)) {
    mapping.Refuse("give either `shape:` with its `nodes:`, or Slurm's `file:` with its `name:`");
  }
  if (shape) {
    Topology topology = OrRefuse(MakeShape(shape->Text()), *shape);
    if (nodes) NameNodes(*nodes, topology);
    return topology;
  }
  const std::string other = PathBeside(path, file->Text());
  const std::string text = OrRefuse(read(other), *file);
  return OrRefuse(ReadSlurm(text, other, name ? name->Text() : "", read), *file);
}

void ReadRates(const YamlValue& mapping, Topology& topology) {
  FabricRates& rates = topology.rates;
  const auto link = mapping.Find("link_gb_per_s");
  if (link) rates.tier_bytes_per_second = {Gigabytes(*link)};
  if (const auto tiers = mapping.Find("tier_gb_per_s")) {
    if (link) tiers->Refuse("link_gb_per_s is given too; keep one of them");
    for (const YamlValue& tier : tiers->Items())
      rates.tier_bytes_per_second.push_back(Gigabytes(tier));
    if (topology.nodes > 0 && rates.tier_bytes_per_second.size() != topology.Tiers()) {
      tiers->Refuse(
          Format("this topology has {} tiers of links; give a speed for each", topology.Tiers()));
    }
  }
  if (const auto hop = mapping.Find("hop_us")) rates.hop_seconds = Microseconds(*hop);
  if (const auto peak = mapping.Find("node_gflops"))
    rates.node_flops = peak->Number(0.001, 1e12) * 1e9;
}

NetworkOption ReadNetworkOption(const YamlValue& item) {
  item.AllowOnly({"feature", "max_nodes", "direct", "in_switch"});
  NetworkOption option{item.Get("feature").Text(), kMaxNodes};
  if (const auto most = item.Find("max_nodes")) option.max_nodes = most->Count(2, kMaxNodes);
  if (const auto direct = item.Find("direct")) {
    direct->AllowOnly({"latency_us", "gb_per_s", "hop_us", "staged_latency_us"});
    option.direct = {Microseconds(direct->Get("latency_us")),
                     ReadLowHigh(direct->Get("gb_per_s"), Gigabytes),
                     ReadLowHigh(direct->Get("hop_us"), Microseconds),
                     Microseconds(direct->Get("staged_latency_us"))};
  }
  if (const auto compute = item.Find("in_switch")) {
    compute->AllowOnly({"gb_per_s", "latency_us", "speedup"});
    option.in_switch = {Gigabytes(compute->Get("gb_per_s")),
                        Microseconds(compute->Get("latency_us"))};
    if (const auto speedup = compute->Find("speedup")) {
      option.in_switch->speedup = speedup->Number(0.01, 1e4);
    }
  }
  if (!option.direct && !option.in_switch)
    item.Refuse("it offers nothing; add `direct:` or `in_switch:`");
  return option;
}

}  // namespace

Fabric ReadFabric(const YamlValue& mapping, const std::string& path, const FileReader& read,
                  OwnTopology own) {
  mapping.AllowOnly({"version", "shape", "nodes", "file", "name", "link_gb_per_s", "tier_gb_per_s",
                     "hop_us", "node_gflops", "regions", "offers"});
  Fabric fabric{ReadTopology(mapping, path, read, own)};
  ReadRates(mapping, fabric.topology);
  if (const auto regions = mapping.Find("regions")) {
    if (fabric.topology.nodes == 0)
      regions->Refuse("regions need a topology; add `shape:` or `file:`");
    for (const YamlValue& item : regions->Items()) {
      item.AllowOnly({"feature", "nodes"});
      const YamlValue nodes = item.Get("nodes");
      fabric.regions.push_back(
          {item.Get("feature").Text(), OrRefuse(FindNodes(fabric.topology, nodes.Text()), nodes)});
    }
  }
  if (const auto offers = mapping.Find("offers")) {
    for (const YamlValue& item : offers->Items()) fabric.offers.push_back(ReadNetworkOption(item));
  }
  return fabric;
}

Result<Fabric> LoadFabric(const std::string& path, const std::string& name, const FileReader& read,
                          OwnTopology own) {
  const auto text = read(path);
  if (!text) return Pass(text);
  if (text->find('\0') != text->npos) return Fail("{}: not UTF-8 text; save it as such", path);
  const Syntax syntax = SyntaxOf(*text);
  if (!name.empty() && syntax != Syntax::kSlurmYaml) {
    return Fail("{}: only Slurm's topology.yaml has named topologies; give no name", path);
  }
  if (syntax != Syntax::kOurYaml) {
    auto topology = ReadSlurm(*text, path, name, read);
    if (!topology) return Pass(topology);
    return Fabric{std::move(*topology)};
  }
  if (text->size() > kMaxYamlBytes) {
    return Fail("{}: past the limit of {} MiB; use hostlist ranges", path, kMaxYamlBytes >> 20);
  }
  Fabric fabric;
  const auto done = ReadYaml(
      *text, path, 1, [&](const YamlValue& root) { fabric = ReadFabric(root, path, read, own); });
  if (!done) return Pass(done);
  return fabric;
}

Result<Topology> ReadShownTopology(const std::string& text) {
  const FileReader none = [](const std::string& /*path*/) { return Fail("it includes no files"); };
  return ReadSlurmConf(text, "scontrol show topology", none).and_then(BuildTopology);
}

Result<std::vector<Vertex>> FindNodes(const Topology& topology, std::string_view hostlist) {
  const auto names = ExpandHostlist(hostlist);
  if (!names) return Pass(names);
  std::unordered_map<std::string_view, Vertex> wanted;
  for (const std::string& name : *names) {
    if (!wanted.emplace(name, kUnreachable).second) {
      return Fail("{} is named twice; keep one", Excerpt(name));
    }
  }
  for (Vertex node = 0; node < topology.nodes; ++node) {
    if (const auto entry = wanted.find(topology.names[node]); entry != wanted.end())
      entry->second = node;
  }
  std::vector<Vertex> nodes;
  for (const std::string& name : *names) {
    nodes.push_back(wanted[name]);
    if (nodes.back() == kUnreachable) {
      return Fail("the topology has no node {}; use its names, which run from {} to {}",
                  Excerpt(name), topology.names[0], topology.names[topology.nodes - 1]);
    }
  }
  return nodes;
}

}  // namespace sadvise::fabric
