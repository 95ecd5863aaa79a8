// The administrator's view of many runs. Each format renders this one struct.
#pragma once

#include <map>

#include "advisor/fleet/gains.h"

namespace sadvise::fleet {

struct FleetTotals {
  std::uint64_t runs = 0;
  ResourceHours held;         // measured
  ResourceHours lost;         // modelled
  ResourceHours saved;        // measured
  double read_gpu_hours = 0;  // of those held, the ones whose utilisation NVML read
  double busy_gpu_hours = 0;  // of those

  FleetTotals& operator+=(const FleetTotals& more) {
    runs += more.runs;
    held += more.held;
    lost += more.lost;
    saved += more.saved;
    read_gpu_hours += more.read_gpu_hours;
    busy_gpu_hours += more.busy_gpu_hours;
    return *this;
  }
};

struct FleetGroup {
  std::string name;
  FleetTotals totals;
};

struct Breakdown {
  std::string_view by;             // "cause", or the name of a Dimension
  std::vector<FleetGroup> groups;  // the greatest loss first
  std::uint64_t other_groups = 0;  // that were left out
  FleetTotals others;
};

struct CostlyJob {
  std::string user;
  std::string key;
  // These four are of its last run that lost anything.
  std::string name;
  std::string account;
  std::uint32_t last_job = 0;
  model::Verdict verdict = model::Verdict::kUnknown;
  std::string cause;  // of most of its loss
  FleetTotals totals;
};

// Why the runs counted may not be all that ended in the period.
struct Gaps {
  std::uint64_t unindexed = 0;    // records that the spool has, and the index lacks
  std::uint64_t withdrawn = 0;    // the other way round; these are counted
  std::uint64_t implausible = 0;  // these are not
  std::uint64_t unlisted_users = 0;
  std::uint64_t thinned_users = 0;  // keep_jobs has cut into the period
  bool past_retention = false;      // the period is longer than keep_days
  bool no_index = false;            // on this host, so only Slurm's accounting was read

  bool operator==(const Gaps&) const = default;
  bool None() const { return *this == Gaps{}; }
};

struct Period {
  std::int64_t until_unix_seconds = 0;
  std::uint32_t days = 0;
  bool is_past = false;  // so later runs are left out, where else they would be implausible

  std::int64_t SinceUnixSeconds() const { return until_unix_seconds - std::int64_t{days} * 86'400; }
};

// What runs are grouped and chosen by.
enum class Dimension : std::uint8_t { kUser, kAccount, kApplication, kPartition, kQos, kGpuType };
constexpr auto NamesOf(Dimension /*tag*/) {
  return Names("user", "account", "application", "partition", "qos", "gpu_type");
}

// A run must have each of these values. Of a GPU type, a part of the name in any case will do.
using Filter = std::map<Dimension, std::string>;

// Whether a run's `value` is the `wanted` one of a Filter.
bool Meets(Dimension dimension, const std::string& value, const std::string& wanted);

struct AccountedTotals {
  std::uint64_t jobs = 0;
  double gpu_hours = 0;
  double read_gpu_hours = 0;    // of those, in jobs for which Slurm read the GPUs' use
  double unused_gpu_hours = 0;  // of those, in jobs that it never saw a GPU work for
  double peak_gpu_memory_bytes = 0;
};

// What Slurm's own accounting has of all GPU jobs, whether sadvise watched them or not.
struct Accounting {
  std::int64_t since_unix_seconds = 0;  // after the period's start, if time ran out
  AccountedTotals total;
  std::vector<std::pair<std::string, AccountedTotals>> users;  // the most unused, then held, first
  std::optional<double> seen_share;  // of its GPU-hours, those in sadvise's runs
};

struct Fleet {
  Period period;
  Filter filter;
  FleetTotals total;
  FleetTotals unjudged;               // runs on GPUs that were seen too little for a verdict
  std::vector<Breakdown> breakdowns;  // by cause, and then by each Dimension
  std::vector<FleetGroup> days;       // on which the runs ended, in UTC, oldest first
  std::vector<CostlyJob> jobs;        // the greatest loss first
  std::map<record::Change, Gains> changes;
  Gains gains;  // of all changes
  Gaps gaps;
  std::optional<Accounting> accounting;
};

enum class FleetFormat : std::uint8_t { kText, kJson, kCsv, kHtml, kPrometheus };
constexpr auto NamesOf(FleetFormat /*tag*/) {
  return Names("text", "json", "csv", "html", "prometheus");
}

std::string FleetText(const Fleet& fleet);
std::string FleetJson(const Fleet& fleet);
std::string FleetCsv(const Fleet& fleet);
std::string FleetHtml(const Fleet& fleet);
std::string FleetPrometheus(const Fleet& fleet);

}  // namespace sadvise::fleet
