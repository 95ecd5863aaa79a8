// For the node exporter's textfile collector. All are gauges over the period, in seconds.
#include "advisor/fleet/figures.h"
#include "common/base/prometheus.h"

namespace sadvise::fleet {
namespace {

void AddSamples(Metrics& metrics, std::string_view subject, const Metrics::Labels& labels,
                const FleetFigures& figures) {
  for (const FleetFigure& figure : figures) {
    std::string name =
        Format("sadvise_fleet_{}{}{}", subject, subject.empty() ? "" : "_", figure.name);
    if (!figure.IsCount()) name = name.substr(0, name.rfind('_')) + "_seconds";
    metrics.Add(name, figure.meaning, figure.value * (figure.IsCount() ? 1 : 3600), labels);
  }
}

}  // namespace

std::string FleetPrometheus(const Fleet& fleet) {
  Metrics metrics;
  AddSamples(metrics, "", {},
             {{"period_hours", fleet.period.days * 24.0, "How far the figures look back"},
              {"complete", fleet.gaps.None() ? 1.0 : 0.0, "1 if no run is missing"}});
  AddSamples(metrics, "", {}, FiguresOf(fleet.total));
  AddSamples(metrics, "", {}, FiguresOf(fleet.gaps));
  AddSamples(metrics, "unjudged", {}, FiguresOf(fleet.unjudged));
  for (const Breakdown& breakdown : fleet.breakdowns) {
    for (const auto& [name, totals] : breakdown.groups)
      AddSamples(metrics, breakdown.by, {{breakdown.by, name}}, FiguresOf(totals));
    if (breakdown.other_groups > 0)
      AddSamples(metrics, breakdown.by, {{breakdown.by, kOtherGroups}},
                 FiguresOf(breakdown.others));
  }
  if (fleet.accounting) AddSamples(metrics, "slurm", {}, FiguresOf(fleet.accounting->total));
  for (const auto& [change, gains] : fleet.changes)
    AddSamples(metrics, "auto", {{"change", std::string(Name(change))}}, FiguresOf(gains));
  return metrics.Text();
}

}  // namespace sadvise::fleet
