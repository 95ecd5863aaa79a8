// Pictures of a topology. With over 256 nodes, those under one switch become a count in its label.
// Each fails if more than 8,192 vertices or 131,072 links remain.
#pragma once

#include "advisor/fabric/topology.h"
#include "common/base/result.h"

namespace sadvise::fabric {

// The links of `path` are highlighted.
Result<std::string> DrawSvg(const Topology& topology, const std::vector<Vertex>& path);
Result<std::string> DrawDot(const Topology& topology, const std::vector<Vertex>& path);

}  // namespace sadvise::fabric
