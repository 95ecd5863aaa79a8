// What `sadvise topo` and `sadvise map` print. docs/ has the schema of each.
#pragma once

#include "advisor/fabric/figures.h"
#include "advisor/fabric/mapping.h"

namespace sadvise {

struct TopoResult {
  const Topology& topology;
  Figures figures;
  std::vector<Vertex> path;  // empty if none was asked for
};

struct MapResult {
  const Topology& topology;
  const Allocation& allocation;
  const Mapping& mapping;
  double predicted_gain = 0;  // the share of block order's transfer time that it saves; modelled
  double dropped_bytes = 0;
};

std::string AsText(const TopoResult& result);
std::string AsJson(const TopoResult& result);
std::string AsText(const MapResult& result);
std::string AsJson(const MapResult& result);

}  // namespace sadvise
