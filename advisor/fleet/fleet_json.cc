// docs/fleet.schema.json describes it.
#include "advisor/fleet/figures.h"
#include "common/base/json.h"

namespace sadvise::fleet {
namespace {

Json ObjectOf(const FleetFigures& figures, Json object = Json::object()) {
  for (const FleetFigure& figure : figures) {
    object[std::string(figure.name)] =
        figure.IsCount() ? Json(static_cast<std::uint64_t>(figure.value)) : Json(figure.value);
  }
  return object;
}

}  // namespace

std::string FleetJson(const Fleet& fleet) {
  Json document{{"schema_version", 1},
                {"since_unix_seconds", fleet.period.SinceUnixSeconds()},
                {"until_unix_seconds", fleet.period.until_unix_seconds},
                {"complete", fleet.gaps.None()},
                {"gaps", ObjectOf(FiguresOf(fleet.gaps))},
                {"total", ObjectOf(FiguresOf(fleet.total))},
                {"unjudged", ObjectOf(FiguresOf(fleet.unjudged))},
                {"auto", ObjectOf(FiguresOf(fleet.gains))},
                {"changes", Json::array()},
                {"jobs", Json::array()}};
  for (const Breakdown& breakdown : fleet.breakdowns) {
    Json& list = document[breakdown.by == "qos" ? "qos" : Format("{}s", breakdown.by)] =
        Json::array();
    for (const auto& [name, totals] : breakdown.groups)
      list.push_back(ObjectOf(FiguresOf(totals), {{"name", name}}));
    if (breakdown.other_groups == 0) continue;
    list.push_back(ObjectOf(FiguresOf(breakdown.others),
                            {{"name", kOtherGroups}, {"stands_for", breakdown.other_groups}}));
  }
  document["days"] = Json::array();
  for (const auto& [day, totals] : fleet.days)
    document["days"].push_back(ObjectOf(FiguresOf(totals), {{"name", day}}));
  if (const std::optional<Accounting>& slurm = fleet.accounting) {
    Json users = Json::array();
    for (const auto& [name, totals] : slurm->users) {
      users.push_back(
          ObjectOf(FiguresOf(totals),
                   {{"name", name}, {"peak_gpu_memory_bytes", totals.peak_gpu_memory_bytes}}));
    }
    document["slurm"] =
        ObjectOf(FiguresOf(slurm->total), {{"since_unix_seconds", slurm->since_unix_seconds},
                                           {"seen_share", slurm->seen_share},
                                           {"users", users}});
  }
  for (const auto& [change, gains] : fleet.changes)
    document["changes"].push_back(ObjectOf(FiguresOf(gains), {{"name", change}}));
  for (const CostlyJob& job : fleet.jobs) {
    document["jobs"].push_back(ObjectOf(FiguresOf(job.totals), {{"user", job.user},
                                                                {"key", job.key},
                                                                {"name", job.name},
                                                                {"account", job.account},
                                                                {"last_job", job.last_job},
                                                                {"verdict", job.verdict},
                                                                {"cause", job.cause}}));
  }
  return Dump(document, 2) + "\n";
}

}  // namespace sadvise::fleet
