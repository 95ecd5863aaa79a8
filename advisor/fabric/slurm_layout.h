// What Slurm's topology.conf, topology.yaml and `scontrol show topology` say, in one form.
#pragma once

#include <array>
#include <functional>

#include "advisor/fabric/topology.h"
#include "common/base/names.h"
#include "common/base/result.h"

namespace sadvise::fabric {

inline constexpr std::size_t kMaxTopologyBytes = std::size_t{16} << 20;

using FileReader = std::function<Result<std::string>(const std::string& path)>;

enum class SlurmPlugin : std::uint8_t { kTree, kBlock, kRing, kTorus };
constexpr auto NamesOf(SlurmPlugin /*tag*/) { return Names("switch", "block", "ring", "torus"); }

using Triple = std::array<std::uint32_t, 3>;  // x, y, z

struct TorusRegion {
  Triple anchor{};
  Triple sizes{};
  std::string nodes;  // a hostlist, x fastest
};

// One switch, block, ring or torus.
struct SlurmUnit {
  std::string place;  // "file:line"
  std::string name;
  std::string nodes;     // a hostlist
  std::string switches;  // a hostlist
  Triple sizes{};
  std::vector<TorusRegion> regions;
};

struct SlurmLayout {
  std::string place;
  SlurmPlugin plugin = SlurmPlugin::kTree;
  std::vector<SlurmUnit> units;
  std::vector<std::uint32_t> block_sizes;
  std::string block_sizes_place;
};

// Reads topology.conf, or what scontrol prints. `read` fetches the files that it includes.
Result<SlurmLayout> ReadSlurmConf(std::string_view text, const std::string& path,
                                  const FileReader& read);

// Reads the topology called `name` from topology.yaml; with no name, the cluster's default.
Result<SlurmLayout> ReadSlurmYaml(const std::string& text, const std::string& path,
                                  const std::string& name);

// Refuses what Slurm refuses. Nodes keep the order in which they are first named. Slurm says
// nothing of the wires between blocks: each block, and each group of blocks that BlockSizes makes,
// is taken as one switch, and one more joins what is left.
Result<Topology> BuildTopology(const SlurmLayout& layout);

// `path` as seen from the folder of the file `beside`.
std::string PathBeside(const std::string& beside, std::string_view path);

}  // namespace sadvise::fabric
