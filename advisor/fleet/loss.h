// What one run held, and how much of that it could have done without. docs/fleet.md has the rules.
#pragma once

#include "advisor/record/record.h"

namespace sadvise::fleet {

struct ResourceHours {
  double gpu_hours = 0;
  double billing_hours = 0;

  ResourceHours& operator+=(const ResourceHours& more) {
    gpu_hours += more.gpu_hours;
    billing_hours += more.billing_hours;
    return *this;
  }
  ResourceHours operator-(const ResourceHours& less) const {
    return {gpu_hours - less.gpu_hours, billing_hours - less.billing_hours};
  }
  ResourceHours operator*(double factor) const {
    return {gpu_hours * factor, billing_hours * factor};
  }
  auto operator<=>(const ResourceHours&) const = default;
};

struct Loss {
  std::string_view cause;  // a finding's kind, or kBetterOnCpus; valid while the run is
  ResourceHours amount;
};

inline constexpr std::string_view kBetterOnCpus = "better_on_cpus";

// A record is its owner's word. One that no real run could leave would spoil every sum.
bool IsPlausible(const record::RunRecord& run, std::int64_t now_unix_seconds);

// Of its GPUs.
double UnusedShare(const record::RunRecord& run);

// A part of a GPU counts as its share.
double GpusOf(const record::RunRecord& run);
ResourceHours HeldBy(const record::RunRecord& run);

// Modelled: what following the advice would free, with no hour counted twice. A finding whose
// remedy has no price, or is part of a batching that did not earn the verdict, is listed with
// nothing.
std::vector<Loss> LossesOf(const record::RunRecord& run);

// In a few plain words. One that this release does not know stays as it is.
std::string_view DescribeCause(std::string_view cause);

}  // namespace sadvise::fleet
