// A finding is a cause of lost time. Each kind has one file in findings/, which holds its formula
// and its words, and one line in findings/list.inc. docs/models.md describes them.
#pragma once

#include <span>
#include <string>

#include "advisor/model/gpu_estimate.h"
#include "advisor/model/network_gains.h"
#include "advisor/model/remaining_time.h"

namespace sadvise::model {

struct FindingRule;

// Made of a rule, as in `finding.kind == kRoundTrip`. Records store its name, and one that a later
// release wrote may name a rule that this release lacks.
class FindingKind {
 public:
  FindingKind() = default;
  FindingKind(const FindingRule& rule);  // NOLINT(google-explicit-constructor): a rule is a kind
  explicit FindingKind(std::string_view stored_name) : name_(stored_name) {}

  const std::string& name() const { return name_; }
  const FindingRule* Rule() const;  // null if it is unknown
  bool operator==(const FindingKind&) const = default;

 private:
  std::string name_;
};

struct Finding {
  FindingKind kind;           // a rule's `find` need not set it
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
  Scenario scenario = Scenario::kLikely;
  // Only for rules that need Signal::kRanks, and only if the run showed any communication.
  const Communication* communication = nullptr;
  std::span<const NetworkGain> network_gains;
  const GpuEstimate* on_gpu = nullptr;  // of a run that had no GPU
  std::string gpu_line;  // of the owner's, from which most of the GPU was driven; FindAll sets it

  // Where most time in calls of `kind` was spent.
  std::string PlaceOf(CallKind kind) const;
  // A Python job's call sites lie in its libraries, so `gpu_line` stands in for those.
  std::string PlaceOf(const CallSite& site) const;
};

// What a rule reads, which decides the runs that it is asked about.
enum class Signal : std::uint8_t {
  kTrace,    // a run as submitted whose CUDA calls were traced
  kSampler,  // any run as submitted: the node sampler's readings do without a trace
  kRanks,    // any run, even on CPUs: its traffic and its ranks. Asked after the verdict is given.
};

// The option that a finding's saving belongs to. Those of kBatch add up to the gpu option's time
// less the batch option's. Those of kGpu come on top, and give the option `improved`.
enum class SavingOption : std::uint8_t { kNone, kBatch, kGpu, kCpu };

struct FindingRule {
  std::string_view name;        // in JSON and in records, so it never changes
  std::string_view short_name;  // for the fleet report, in at most 30 columns
  Signal needs = Signal::kTrace;
  SavingOption option = SavingOption::kNone;  // kNone: it names a loss, and claims no saving
  // The share of its saving that is left in the pessimistic scenario. It is assumed, since a trace
  // does not show all that stands in the way of a fix.
  double pessimistic_share = 1;
  // Takes what it saves out of `remaining`, so that no later rule saves it again. The caller drops
  // a saving that is too small to be worth a change, and then puts the time back.
  std::optional<Finding> (*find)(const FindingContext& context, RemainingTime& remaining) = nullptr;
};

// Its saving, unless that belongs to another option than batch.
double BatchSavingSeconds(const Finding& finding);
// Its saving, if that leaves the run on its GPU and is no part of batching.
double GpuSavingSeconds(const Finding& finding);
bool IsAboutRanks(const Finding& finding);

// "heat.cu:88 in step(), range solve"
std::string DescribePlace(const CallSite& site);

}  // namespace sadvise::model
