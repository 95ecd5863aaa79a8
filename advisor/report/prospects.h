// What a report says beyond the run as it was: its efficiency, other machines and other sizes.
#pragma once

#include "advisor/decide/conclusion.h"
#include "advisor/model/efficiency.h"
#include "advisor/model/sizes.h"
#include "advisor/model/what_if.h"

namespace sadvise {

// What the user asked about.
struct Questions {
  std::vector<LinkSpeed> links;
  std::vector<Machine> machines;
};

struct Prospects {
  std::optional<Efficiency> efficiency;
  std::optional<double> link_sensitivity;
  std::vector<WhatIf> what_ifs;
  std::optional<BreakEven> break_even;
  std::vector<SizePoint> sizes;
  std::vector<RunRecord> runs;  // the earlier ones that count as evidence, then this one
  GpuProfile gpu;               // on which the estimates rest
};

std::vector<SizePoint> PointsOf(const std::vector<SizedRun>& runs);

// All but `runs`. Only a traced run on the GPU can answer `questions`.
Prospects LookAhead(const Baseline& baseline, const WallSplit& split, const Conclusion& conclusion,
                    const Questions& questions);

}  // namespace sadvise
