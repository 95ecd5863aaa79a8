// The site policy. docs/policy.md describes its file.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "advisor/model/verdict.h"
#include "profiler/format/machine.h"

namespace sadvise {

struct Route {
  std::string from;
  std::string to;
  std::uint32_t cores = 0;
};

struct Policy {
  Criteria criteria;
  std::map<std::string, Machine> machines;  // by partition
  std::vector<Route> routes;

  const Route* RouteFrom(std::string_view partition) const {
    for (const Route& route : routes) {
      if (route.from == partition) return &route;
    }
    return nullptr;
  }
};

}  // namespace sadvise
