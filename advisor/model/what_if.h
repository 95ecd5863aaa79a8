// The same run on another link or another machine. Modelled, and never checked on a second machine.
#pragma once

#include "advisor/model/analysis.h"
#include "advisor/model/verdict.h"
#include "common/base/result.h"

namespace sadvise::model {

struct LinkSpeed {
  std::string name;
  double gb_per_s = 0;    // each way, as a data sheet gives it
  bool coherent = false;  // the GPU reads pageable memory directly
};

// "pcie4", "pcie3x8", "nvlink-c2c", or a number of GB/s.
Result<LinkSpeed> ParseLinkSpeed(std::string_view text);

struct WhatIf {
  std::string name;
  Options options;
  Verdict verdict = Verdict::kUnknown;
};

// What the estimates start from. `options` are priced; the others are priced in proportion.
struct Baseline {
  const Run& run;
  const Hardware& hardware;
  const Options& options;
  const Criteria& criteria;
};

// A copy keeps its latency, and the rest of its time follows the link. Half of the change in a
// pageable copy hides behind the host's own copying.
WhatIf OnLink(const Baseline& baseline, const LinkSpeed& link);

// Copies and launches follow the two profiles, and kernels the roofline. Host time stays.
WhatIf OnMachine(const Baseline& baseline, const Machine& machine);

// The share by which the run time grows, for each share by which the link's time a byte does.
double LinkSensitivity(const Run& run, const GpuProfile& gpu);

}  // namespace sadvise::model
