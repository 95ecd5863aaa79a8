// What a report says beyond the run as it was: its efficiency, other machines and other sizes.
#pragma once

#include "advisor/decide/conclusion.h"
#include "advisor/fabric/fabric.h"
#include "advisor/model/efficiency.h"
#include "advisor/model/sizes.h"
#include "advisor/model/what_if.h"

namespace sadvise {

// What the user asked about.
struct Questions {
  std::vector<LinkSpeed> links;
  std::vector<Machine> machines;
  std::vector<NetworkOffer> offers;  // in place of the policy's
};

// The job on a part of a GPU: a MIG slice, shards or MPS.
struct GpuPart {
  std::string gres;
  Estimate estimate;
};

struct Prospects {
  std::optional<GpuPart> gpu_part;
  std::optional<Efficiency> efficiency;
  std::optional<double> link_sensitivity;
  std::vector<WhatIf> what_ifs;
  std::optional<BreakEven> break_even;
  std::vector<SizePoint> sizes;
  std::vector<RunRecord> runs;  // the earlier ones that count as evidence, then this one
  GpuProfile gpu;               // on which the estimates rest
};

std::vector<SizePoint> PointsOf(const std::vector<SizedRun>& runs);

// The cheapest part that would hold the job, whether or not it pays under the objective. A job that
// does not declare the path has no offers, and gets the policy's, unless the site has its own
// prices.
std::optional<GpuPart> FindGpuPart(const Run& run, const Conclusion& conclusion,
                                   const Ticket& ticket, const Policy& policy);

// All but `runs` and `gpu_part`. Only a traced run on the GPU can answer `questions`.
Prospects LookAhead(const Baseline& baseline, const WallSplit& split, const Conclusion& conclusion,
                    const Questions& questions);

}  // namespace sadvise
