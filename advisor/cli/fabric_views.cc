#include "advisor/cli/fabric_views.h"

#include <cmath>

#include "common/base/json.h"
#include "common/base/quantities.h"

namespace sadvise::cli {
namespace {

std::vector<std::string> VertexNames(const fabric::Topology& topology,
                                     const std::vector<fabric::Vertex>& vertices) {
  std::vector<std::string> names;
  names.reserve(vertices.size());
  for (const fabric::Vertex vertex : vertices) names.push_back(topology.names[vertex]);
  return names;
}

// Whole bytes stay whole.
Json BytesOf(double bytes) {
  return bytes < 0x1p63 && bytes == std::floor(bytes) ? Json(static_cast<std::uint64_t>(bytes))
                                                      : Json(bytes);
}

std::string Row(std::string_view label, const std::string& value) {
  return Format("  {:<16}{}\n", label, Printable(value));
}

std::string Counted(std::uint64_t count, std::string_view one, std::string_view ending = "s") {
  return Format("{} {}{}", FormatCount(count), one, count == 1 ? "" : ending);
}

std::string DescribeBytesPerFlop(const fabric::Figures& figures) {
  if (!figures.bytes_per_flop) return "unknown; give --link-gb-per-s and --node-gflops";
  return Format("{:.3g}, which {} the rule of thumb of {}", *figures.bytes_per_flop,
                *figures.bytes_per_flop >= fabric::kRuleOfThumbBytesPerFlop ? "meets" : "is below",
                fabric::kRuleOfThumbBytesPerFlop);
}

}  // namespace

std::string AsText(const TopoResult& result) {
  const fabric::Figures& figures = result.figures;
  std::string text = Format("{}: {}, {}", result.topology.kind, Counted(figures.nodes, "node"),
                            Counted(figures.links, "link"));
  if (figures.switches > 0) {
    text += Format(", {} on {}", Counted(figures.switches, "switch", "es"),
                   Counted(figures.levels, "level"));
  }
  text += result.topology.kind == "block"
              ? " (each block, and each group of them, taken as a switch)\n"
              : "\n";
  if (figures.islands > 1) {
    text += Row("islands", Format("{}, with no path between them; distances are within each",
                                  figures.islands));
  }
  text += Row("diameter", Counted(figures.diameter, "link"));
  text += Row("mean distance", Format("{:.2f} links", figures.mean_distance));
  text +=
      Row("bisection",
          Format(fmt::runtime(figures.bisection.exact ? "{}, exact" : "at most {}: an upper bound"),
                 Counted(figures.bisection.links, "link")));
  text += Row("connectivity", Counted(figures.connectivity, "link"));
  if (figures.node_bytes_per_second) {
    text +=
        Row("node bandwidth", Format("{:.4g} GB/s each way", *figures.node_bytes_per_second / 1e9));
  }
  text += Row("bytes per flop", DescribeBytesPerFlop(figures));
  if (!result.path.empty()) {
    std::string names;
    for (const std::string& name : VertexNames(result.topology, result.path))
      names += (names.empty() ? "" : " - ") + name;
    text += Row("path", Format("{}: {}", Counted(result.path.size() - 1, "link"), names));
  }
  return text;
}

std::string AsJson(const TopoResult& result) {
  const fabric::Figures& figures = result.figures;
  Json json;
  json["schema_version"] = 1;
  json["kind"] = result.topology.kind;
  json["nodes"] = figures.nodes;
  json["switches"] = figures.switches;
  json["links"] = figures.links;
  json["levels"] = figures.levels;
  json["islands"] = figures.islands;
  json["diameter"] = figures.diameter;
  json["mean_distance"] = figures.mean_distance;
  json["bisection_links"] = figures.bisection.links;
  json["bisection_exact"] = figures.bisection.exact;
  json["connectivity"] = figures.connectivity;
  json["node_bytes_per_second"] = figures.node_bytes_per_second;
  json["bytes_per_flop"] = figures.bytes_per_flop;
  json["bytes_per_flop_rule_of_thumb"] = fabric::kRuleOfThumbBytesPerFlop;
  if (!result.path.empty()) {
    json["path"] = VertexNames(result.topology, result.path);
    json["path_links"] = result.path.size() - 1;
  }
  return Dump(json, 2) + "\n";
}

std::string AsText(const MapResult& result) {
  const fabric::Mapping& mapping = result.mapping;
  std::vector<bool> used(result.allocation.nodes.size());
  for (const std::uint32_t node : mapping.node_of) used[node] = true;
  std::string text =
      Format("{} on {}; pattern: {}\n", Counted(mapping.node_of.size(), "rank"),
             Counted(std::count(used.begin(), used.end(), true), "node"), Name(mapping.pattern));
  text += Row("block order", FormatBytes(mapping.default_hop_bytes) + " x hops");
  if (mapping.scotch_hop_bytes)
    text += Row("Scotch alone", FormatBytes(*mapping.scotch_hop_bytes) + " x hops");
  if (mapping.hop_bytes < mapping.default_hop_bytes) {
    text += Row("this map",
                Format("{} x hops, {} less than block order", FormatBytes(mapping.hop_bytes),
                       FormatShare(1 - mapping.hop_bytes / mapping.default_hop_bytes)));
    text +=
        Row("transfer time", Format("{} {}, modelled", FormatShare(std::abs(result.predicted_gain)),
                                    result.predicted_gain < 0 ? "longer" : "shorter"));
  } else {
    text += Row("this map", "block order, since nothing better was found");
  }
  if (result.dropped_bytes > 0) {
    text += Row("left out",
                FormatBytes(result.dropped_bytes) + " to ranks whose own files are missing");
  }
  return text;
}

std::string AsJson(const MapResult& result) {
  const fabric::Mapping& mapping = result.mapping;
  Json json;
  json["schema_version"] = 1;
  json["pattern"] = mapping.pattern;
  json["nodes"] = VertexNames(result.topology, result.allocation.nodes);
  json["node_of_rank"] = mapping.node_of;
  json["hop_bytes"] = BytesOf(mapping.hop_bytes);
  json["default_hop_bytes"] = BytesOf(mapping.default_hop_bytes);
  json["scotch_hop_bytes"] = mapping.scotch_hop_bytes ? BytesOf(*mapping.scotch_hop_bytes) : Json();
  json["dropped_bytes"] = BytesOf(result.dropped_bytes);
  json["predicted_gain"] = result.predicted_gain;
  json["predicted_gain_basis"] = "modelled";
  return Dump(json, 2) + "\n";
}

}  // namespace sadvise::cli
