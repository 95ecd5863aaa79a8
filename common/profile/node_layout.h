// Which cores of a node are near which GPU. CPUs are listed as Linux lists them: "0-3,8".
#pragma once

#include <string>
#include <vector>

#include "common/base/result.h"

namespace sadvise::inline profile {

struct GpuSite {
  std::string bus_id;  // "0000:34:00.0"
  std::string near_cpus;
};

struct NodeLayout {
  std::vector<GpuSite> gpus;
  std::vector<std::string> cores;  // the CPUs (hardware threads) of each
};

// What `sadvise-node layout` prints.
std::string ToJson(const NodeLayout& layout);
Result<NodeLayout> ParseNodeLayout(std::string_view text);

}  // namespace sadvise::inline profile
