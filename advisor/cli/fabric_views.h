// What `sadvise topo` and `sadvise map` print. docs/ has the schema of each.
#pragma once

#include "advisor/fabric/figures.h"
#include "advisor/fabric/mapping.h"

namespace sadvise::cli {

struct TopoResult {
  const fabric::Topology& topology;
  fabric::Figures figures;
  std::vector<fabric::Vertex> path;  // empty if none was asked for
};

struct MapResult {
  const fabric::Topology& topology;
  const fabric::Allocation& allocation;
  const fabric::Mapping& mapping;
  double predicted_gain = 0;  // the share of block order's transfer time that it saves; modelled
  double dropped_bytes = 0;
};

std::string AsText(const TopoResult& result);
std::string AsJson(const TopoResult& result);
std::string AsText(const MapResult& result);
std::string AsJson(const MapResult& result);

}  // namespace sadvise::cli
