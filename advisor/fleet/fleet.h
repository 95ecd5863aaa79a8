// The administrator's view of many runs. Each format renders this one struct.
#pragma once

#include <map>

#include "advisor/fleet/gains.h"

namespace sadvise::fleet {

struct FleetTotals {
  std::uint64_t runs = 0;
  ResourceHours held;   // measured
  ResourceHours lost;   // modelled
  ResourceHours saved;  // measured

  FleetTotals& operator+=(const FleetTotals& more) {
    runs += more.runs;
    held += more.held;
    lost += more.lost;
    saved += more.saved;
    return *this;
  }
};

struct FleetGroup {
  std::string name;
  FleetTotals totals;
};

struct Breakdown {
  std::string_view by;             // "cause", "user", "account" or "application"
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

  bool operator==(const Gaps&) const = default;
  bool None() const { return *this == Gaps{}; }
};

struct Period {
  std::int64_t until_unix_seconds = 0;
  std::uint32_t days = 0;

  std::int64_t SinceUnixSeconds() const { return until_unix_seconds - std::int64_t{days} * 86'400; }
};

struct Fleet {
  Period period;
  FleetTotals total;
  FleetTotals unjudged;  // runs on GPUs that were seen too little for a verdict
  std::array<Breakdown, 4> breakdowns;
  std::vector<CostlyJob> jobs;  // the greatest loss first
  std::map<record::Change, Gains> changes;
  Gains gains;  // of all changes
  Gaps gaps;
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
