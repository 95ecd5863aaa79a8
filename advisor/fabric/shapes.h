// Topologies from a word and some sizes, such as "torus:8x8". docs/interconnect.md lists them.
#pragma once

#include "advisor/fabric/topology.h"
#include "common/base/result.h"

namespace sadvise::fabric {

// Whether `text` is a word, a colon and no path, or is the bare name of a shape.
bool LooksLikeShape(std::string_view text);

// Nodes are named by their numbers, from 0. A message starts with the shape.
Result<Topology> MakeShape(std::string_view shape);

}  // namespace sadvise::fabric
