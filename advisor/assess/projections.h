// What a report says beyond the run as it was: its efficiency, other machines and other sizes.
#pragma once

#include "advisor/assess/conclusion.h"
#include "advisor/fabric/fabric.h"
#include "advisor/model/efficiency.h"
#include "advisor/model/gpu_sharing.h"
#include "advisor/model/sizes.h"
#include "advisor/model/what_if.h"

namespace sadvise::assess {

// What the user asked about.
struct Questions {
  std::vector<model::LinkSpeed> links;
  std::vector<Machine> machines;
  std::vector<fabric::NetworkOption> network_options;  // in place of the policy's
};

// The job on a part of a GPU: a MIG slice, shards or MPS.
struct GpuPart {
  std::string gres;
  Estimate estimate;
};

struct SpeedupSaving {
  Speedup speedup = Speedup::kCopies;
  double seconds = 0;
};

struct Projections {
  std::vector<SpeedupSaving> speedups;  // those that would pay, the largest first
  std::optional<model::Packing> packing;
  std::optional<GpuPart> gpu_part;
  std::optional<model::Efficiency> efficiency;
  std::optional<double> link_sensitivity;
  std::vector<model::WhatIf> what_ifs;
  std::optional<model::BreakEven> break_even;
  std::vector<model::SizePoint> sizes;
  std::vector<record::RunRecord> runs;  // the earlier ones that count as evidence, then this one
  GpuProfile gpu;                       // on which the estimates rest
};

std::vector<model::SizePoint> PointsOf(const std::vector<record::SizedRun>& runs);

// The cheapest part that would hold the job, whether or not it pays under the objective. A job that
// does not declare the path has no candidates, and gets the policy's slices, unless the site has
// its own prices.
std::optional<GpuPart> FindGpuPart(const Run& run, const Conclusion& conclusion,
                                   const record::Ticket& ticket, const policy::Policy& policy);

// All but `runs` and `gpu_part`. Only a traced run on the GPU can answer `questions`.
Projections Project(const model::Baseline& baseline, const model::WallSplit& split,
                    const Conclusion& conclusion, const Questions& questions);

}  // namespace sadvise::assess
