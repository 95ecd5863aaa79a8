// What a site says of its interconnect: the topology, and what its parts offer.
#pragma once

#include "advisor/fabric/slurm_layout.h"
#include "advisor/fabric/topology.h"

namespace sadvise::inline base {
class YamlValue;
}

namespace sadvise::fabric {

// Nodes that lie close together, and carry one Slurm feature.
struct NodeRegion {
  std::string feature;
  std::vector<Vertex> nodes;
};

struct LowHigh {
  double low = 0;
  double high = 0;

  double Middle() const { return (low + high) / 2; }
};

// GPU to GPU with no copy through a host: GPUDirect RDMA, or a hub such as PEACH2.
struct DirectTransfer {
  double latency_seconds = 0;  // between neighbours
  LowHigh bytes_per_second;
  LowHigh hop_seconds;                // for each further link
  double staged_latency_seconds = 0;  // of the way through the hosts, copies included
};

// Work that a switch does on data as it streams through: SHARP, or an FPGA.
struct SwitchCompute {
  double bytes_per_second = 0;
  double latency_seconds = 0;
  double speedup = 1;  // of the work itself, against a host's CPU
};

struct NetworkOption {
  std::string feature;          // that the nodes carry in Slurm
  std::uint32_t max_nodes = 0;  // that one job can span with it
  std::optional<DirectTransfer> direct;
  std::optional<SwitchCompute> in_switch;
};

struct Fabric {
  Topology topology;
  std::vector<NodeRegion> regions;
  std::vector<NetworkOption> offers;
};

// A policy may leave the topology to Slurm. That of its fabric then has no nodes, only rates.
enum class OwnTopology : std::uint8_t { kRequired, kOptional };

// Reads the mapping that docs/interconnect.md describes, from inside ReadYaml. `path` is the file
// that holds it: a `file` key is relative to that.
Fabric ReadFabric(const YamlValue& mapping, const std::string& path, const FileReader& read,
                  OwnTopology own);

// Reads a file of ours or any of Slurm's, and tells them apart by their first line. `name` picks a
// topology from topology.yaml, and may be empty.
Result<Fabric> LoadFabric(const std::string& path, const std::string& name, const FileReader& read,
                          OwnTopology own = OwnTopology::kRequired);

// Of what `scontrol show topology` printed.
Result<Topology> ReadShownTopology(const std::string& text);

// The nodes that a hostlist names, in its order. The caller adds the place to a message.
Result<std::vector<Vertex>> FindNodes(const Topology& topology, std::string_view hostlist);

}  // namespace sadvise::fabric
