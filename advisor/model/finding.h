// A cause of lost time, and the remedies that look for one. docs/models.md gives their formulas.
#pragma once

#include <string>

#include "advisor/model/remaining_time.h"

namespace sadvise::model {

struct Finding {
  std::string kind;
  double saving_seconds = 0;  // once the findings applied before it have had theirs
  std::string evidence;
  std::string place;  // empty if unknown
  std::string remedy;
};

// What to make of all that a trace leaves open. These give an estimate and the ends of its
// interval.
enum class Scenario : std::uint8_t { kOptimistic, kLikely, kPessimistic };

struct FindingContext {
  const Run& run;
  const Trace& trace;
  const GpuProfile& gpu;
  Framework framework;
  Scenario scenario;

  // Where most time in calls of `kind` was spent.
  std::string PlaceOf(CallKind kind) const;
};

std::string DescribePlace(const CallSite& site);

// Each takes what it saves out of `remaining`.
using Remedy = Finding (*)(const FindingContext& context, RemainingTime& remaining);

// An unchanged round trip proves the upload needless. It does not prove that of the download, which
// the host may read, so the pessimistic scenario keeps that. Content that was not compared, and
// buffers too large to stay on the device, count for the optimistic scenario only.
Finding DropRoundTrips(const FindingContext& context, RemainingTime& remaining);
Finding DropRepeatedUploads(const FindingContext& context, RemainingTime& remaining);
Finding SettleManagedMemory(const FindingContext& context, RemainingTime& remaining);
Finding ReuseAllocations(const FindingContext& context, RemainingTime& remaining);
Finding MergeSmallCopies(const FindingContext& context, RemainingTime& remaining);
Finding PinPageableCopies(const FindingContext& context, RemainingTime& remaining);
Finding WidenSmallGrids(const FindingContext& context, RemainingTime& remaining);
Finding OverlapCopies(const FindingContext& context, RemainingTime& remaining);
Finding DropNeedlessWaits(const FindingContext& context, RemainingTime& remaining);
Finding UseGraphs(const FindingContext& context, RemainingTime& remaining);

// These look at what the remedies leave. They name losses that batching cannot win back, and so
// claim no saving.
using Diagnosis = std::optional<Finding> (*)(const FindingContext& context,
                                             const RemainingTime& remaining);

std::optional<Finding> FindHardlyChangedRoundTrips(const FindingContext& context,
                                                   const RemainingTime& remaining);
std::optional<Finding> FindSuspectedRepeats(const FindingContext& context,
                                            const RemainingTime& remaining);
std::optional<Finding> FindStarvedGpu(const FindingContext& context,
                                      const RemainingTime& remaining);
std::optional<Finding> FindLinkBoundCopies(const FindingContext& context,
                                           const RemainingTime& remaining);
std::optional<Finding> FindDegradedLink(const FindingContext& context,
                                        const RemainingTime& remaining);
std::optional<Finding> FindUnusedGpus(const FindingContext& context,
                                      const RemainingTime& remaining);

}  // namespace sadvise::model
