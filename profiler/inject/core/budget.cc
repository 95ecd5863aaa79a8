#include "profiler/inject/core/budget.h"

#include <algorithm>
#include <cmath>

#include "profiler/inject/core/process_clock.h"

namespace sadvise::inject::core {
namespace {

// The allowance is 0.1 s, 0.1 % of the first 100 s and 0.05 % of the rest. Another 0.1 s cannot be
// timed here: a context is slower to make under CUPTI, and the step's end waits for the sampler.
// Together that is under 0.5 % of a minute and 0.1 % of an hour.
constexpr double kStartingNs = 0.1e9;
constexpr double kShare = 0.001;
constexpr double kLaterShare = 0.0005;
constexpr double kLongRunNs = 100e9;
// As seen on an H200. An empty launch costs 3 µs, and a call of PyTorch's 5 to 10, because CUPTI
// also slows the queries around it.
constexpr std::uint64_t kNsPerCall = 6000;
constexpr std::uint64_t kNsPerGraphKernel = 600;
constexpr std::uint64_t kNsPerMigration = 6000;

// CUPTI 13.0 keeps 32 bytes for every launch that it has traced. So the allowance for calls grows
// ever more slowly, and a week's calls come to under 40 MB.
constexpr double kStartingCalls = 50'000;
constexpr double kCallsForLogarithm = 66'700;

constexpr double kWindowCostNs = 0.03e9;  // attaching, detaching and a little between
constexpr double kCreditNs = 0.15e9;      // later windows wait until it is paid back
constexpr std::uint64_t kShortestWindowNs = 80'000'000;
// A window of few calls costs little beside attaching, and should hold several of the job's steps.
constexpr double kLeastSpentInWindowNs = 0.02e9;
constexpr double kLongEnoughWindowNs = 1e9;
constexpr std::uint64_t kPeriodNs = 8'000'000'000;

// Jobs with large buffers make few calls, and leave their allowance unspent: hashing may overdraw.
constexpr double kHashOverdraftNs = 0.25e9;
constexpr double kHashOverdraftInFullNs = 5e9;
constexpr double kHashBytesPerNs = 4;

double Between(std::uint64_t from_ns, std::uint64_t to_ns) {
  return to_ns > from_ns ? static_cast<double>(to_ns - from_ns) : 0;
}

double AllowanceNs(double run_ns) {
  return kStartingNs + kShare * std::min(run_ns, kLongRunNs) +
         kLaterShare * std::max(run_ns - kLongRunNs, 0.0);
}

}  // namespace

void Budget::SpendSince(std::uint64_t start_ns) {
  timed_ns_ += std::max(ProcessNs(), start_ns) - start_ns;
}

void Budget::SpendOnCall() {
  modelled_ns_.fetch_add(kNsPerCall, std::memory_order_relaxed);
  calls_.fetch_add(1, std::memory_order_relaxed);
}

void Budget::SpendOnRecords(std::uint64_t graph_kernels, std::uint64_t migrations) {
  modelled_ns_ += graph_kernels * kNsPerGraphKernel + migrations * kNsPerMigration;
}

double Budget::BalanceNs(std::uint64_t now_ns) const {
  return AllowanceNs(Between(start_ns_, now_ns)) - static_cast<double>(timed_ns_ + modelled_ns_);
}

double Budget::BalanceForCallsNs(std::uint64_t now_ns) const {
  const double allowed =
      kStartingCalls + kCallsForLogarithm * std::log1p(Between(start_ns_, now_ns) / kLongRunNs);
  return (allowed - static_cast<double>(calls_)) * kNsPerCall;
}

void Budget::StartWindow(std::uint64_t now_ns) {
  window_start_ns_ = now_ns;
  modelled_before_window_ns_ = modelled_ns_.load();
}

bool Budget::ShouldClose(std::uint64_t now_ns) const {
  if (mode_ != TraceMode::kSampled) return false;
  if (stress_) return true;
  const double window_ns = Between(window_start_ns_, now_ns);
  const double spent_ns = Between(modelled_before_window_ns_, modelled_ns_);
  const double share = Between(start_ns_, now_ns) < kLongRunNs ? kShare : kLaterShare;
  return window_ns >= kShortestWindowNs &&
         (spent_ns >= kLeastSpentInWindowNs || window_ns >= kLongEnoughWindowNs) &&
         ((BalanceNs(now_ns) < 0 && spent_ns > share * window_ns) || BalanceForCallsNs(now_ns) < 0);
}

std::uint64_t Budget::NextOpening(std::uint64_t now_ns) const {
  if (stress_) return now_ns;
  for (std::uint64_t slot = now_ns / kPeriodNs;; ++slot) {
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    const std::uint64_t opening_ns =
        slot * kPeriodNs + (slot * kGoldenRatio >> 20) % (kPeriodNs / 4);
    if (opening_ns > now_ns) return opening_ns;
  }
}

bool Budget::AffordsWindow(std::uint64_t now_ns) const {
  return stress_ || std::min(BalanceNs(now_ns), BalanceForCallsNs(now_ns)) >= kWindowCostNs / 2;
}

bool Budget::AffordsWindowOnCredit(std::uint64_t now_ns) const {
  return std::min(BalanceNs(now_ns), BalanceForCallsNs(now_ns)) >= -kCreditNs;
}

bool Budget::AffordsHash(std::uint64_t bytes, std::uint64_t now_ns) const {
  // Calls are left out of this balance: they would always have spent it first.
  const double overdraft_ns = mode_ == TraceMode::kFull ? kHashOverdraftInFullNs : kHashOverdraftNs;
  return BalanceNs(now_ns) + static_cast<double>(modelled_ns_) + overdraft_ns >=
         static_cast<double>(bytes) / kHashBytesPerNs;
}

bool Budget::Overrun(std::uint64_t now_ns) const {
  const double allowance_ns = AllowanceNs(Between(start_ns_, now_ns));
  return mode_ == TraceMode::kSampled && !stress_ &&
         -BalanceNs(now_ns) > allowance_ns + kCreditNs + kHashOverdraftNs;
}

}  // namespace sadvise::inject::core
