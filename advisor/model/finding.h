// A cause of lost time, and the remedies that look for one. docs/models.md gives their formulas.
#pragma once

#include <string>

#include "advisor/model/ledger.h"

namespace sadvise {

struct Finding {
  std::string kind;
  double saving_seconds = 0;  // once the findings applied before it have had theirs
  std::string evidence;
  std::string place;  // empty if unknown
  std::string remedy;
};

// What to make of all that a trace leaves open. These give an estimate and the ends of its
// interval.
enum class Outlook : std::uint8_t { kHopeful, kLikely, kWary };

struct Situation {
  const Run& run;
  const Trace& trace;
  const GpuProfile& gpu;
  Framework framework;
  Outlook outlook;

  // Where most time in calls of `kind` was spent.
  std::string PlaceOf(CallKind kind) const;
};

std::string SayPlace(const CallSite& site);

// Each takes what it saves out of `ledger`.
using Remedy = Finding (*)(const Situation& situation, Ledger& ledger);

// An unchanged round trip proves the upload needless. It does not prove that of the download, which
// the host may read, so the wary outlook keeps that. Content that was not compared, and buffers too
// large to stay on the device, count for the hopeful outlook only.
Finding DropRoundTrips(const Situation& situation, Ledger& ledger);
Finding DropRepeatedUploads(const Situation& situation, Ledger& ledger);
Finding SettleManagedMemory(const Situation& situation, Ledger& ledger);
Finding ReuseAllocations(const Situation& situation, Ledger& ledger);
Finding MergeSmallCopies(const Situation& situation, Ledger& ledger);
Finding PinPageableCopies(const Situation& situation, Ledger& ledger);
Finding WidenSmallGrids(const Situation& situation, Ledger& ledger);
Finding OverlapCopies(const Situation& situation, Ledger& ledger);
Finding DropNeedlessWaits(const Situation& situation, Ledger& ledger);
Finding UseGraphs(const Situation& situation, Ledger& ledger);

// These look at what the remedies leave. They name losses that batching cannot win back, and so
// claim no saving.
using Diagnosis = std::optional<Finding> (*)(const Situation& situation, const Ledger& ledger);

std::optional<Finding> FindHardlyChangedRoundTrips(const Situation& situation,
                                                   const Ledger& ledger);
std::optional<Finding> FindSuspectedRepeats(const Situation& situation, const Ledger& ledger);
std::optional<Finding> FindStarvedGpu(const Situation& situation, const Ledger& ledger);
std::optional<Finding> FindLinkBoundCopies(const Situation& situation, const Ledger& ledger);
std::optional<Finding> FindDegradedLink(const Situation& situation, const Ledger& ledger);
std::optional<Finding> FindUnusedGpus(const Situation& situation, const Ledger& ledger);

}  // namespace sadvise
