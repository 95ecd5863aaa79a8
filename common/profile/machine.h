// What `sadvise calibrate` measures of one node type.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sadvise::inline profile {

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

// The defaults stand in for a profile that lacks them, and are an H100's.
struct GpuCosts {
  double wait_us = 7;          // an empty launch, and the wait for it
  double graph_launch_us = 3;  // of a graph of one kernel
  double graph_kernel_us = 1;  // each further empty kernel of a graph
  double allocation_us = 300;  // allocating and freeing 4 MiB
  double pinning_us = 300;     // for each MiB of host memory, allocated and freed
  double context_us = 400000;  // starting the driver and making a context
};

struct GpuProfile {
  std::string name;
  std::uint32_t multiprocessors = 0;
  Rates rates;
  double launch_us = 0;         // host time for each of many launches
  std::vector<LinkPoint> link;  // by rising size; never empty
  GpuCosts costs;
};

// Of OpenBLAS's matrix products.
struct BlasRates {
  double fp32_gflops = 0;
  double fp64_gflops = 0;
};

struct CpuPoint {
  std::uint32_t cores = 0;
  Rates rates;
  std::optional<BlasRates> blas;
};

struct CpuProfile {
  std::string name;
  std::vector<CpuPoint> scaling;  // by rising core count; never empty
};

struct Machine {
  CpuProfile cpu;
  std::optional<GpuProfile> gpu;
};

}  // namespace sadvise::inline profile
