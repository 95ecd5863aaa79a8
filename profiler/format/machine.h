// What `sadvise calibrate` measures of one node type.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sadvise {

// The time of one synchronous copy.
struct LinkPoint {
  std::uint64_t bytes = 0;
  double up_pageable_us = 0;
  double up_pinned_us = 0;
  double down_pageable_us = 0;
  double down_pinned_us = 0;
};

struct Rates {
  double memory_gb_per_s = 0;  // bytes read plus bytes written
  double fp32_gflops = 0;
  double fp64_gflops = 0;
};

struct GpuProfile {
  std::string name;
  std::uint32_t multiprocessors = 0;
  Rates rates;
  double launch_us = 0;         // host time for each of many launches
  std::vector<LinkPoint> link;  // by rising size; never empty
};

struct CpuPoint {
  std::uint32_t cores = 0;
  Rates rates;
};

struct CpuProfile {
  std::string name;
  std::vector<CpuPoint> scaling;  // by rising core count; never empty
};

struct Machine {
  CpuProfile cpu;
  std::optional<GpuProfile> gpu;
};

}  // namespace sadvise
