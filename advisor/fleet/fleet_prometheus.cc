// For the node exporter's textfile collector. All are gauges over the period, in seconds.
#include "advisor/fleet/figures.h"

namespace sadvise::fleet {
namespace {

// The samples of a metric must stand together, after its heading.
using Metrics = std::map<std::string, std::string>;

std::string LabelPair(std::string_view name, std::string_view value) {
  std::string quoted;
  for (const char letter : value) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return Format("{{{}=\"{}\"}}", name, quoted);
}

void AddSamples(Metrics& metrics, std::string_view subject, const std::string& labels,
                const FleetFigures& figures) {
  for (const FleetFigure& figure : figures) {
    std::string name =
        Format("sadvise_fleet_{}{}{}", subject, subject.empty() ? "" : "_", figure.name);
    if (!figure.IsCount()) name = name.substr(0, name.rfind('_')) + "_seconds";
    std::string& text = metrics[name];
    if (text.empty()) text = Format("# HELP {0} {1}.\n# TYPE {0} gauge\n", name, figure.meaning);
    text += Format("{}{} {}\n", name, labels, figure.value * (figure.IsCount() ? 1 : 3600));
  }
}

}  // namespace

std::string FleetPrometheus(const Fleet& fleet) {
  Metrics metrics;
  AddSamples(metrics, "", "",
             {{"period_hours", fleet.period.days * 24.0, "How far the figures look back"},
              {"complete", fleet.gaps.None() ? 1.0 : 0.0, "1 if no run is missing"}});
  AddSamples(metrics, "", "", FiguresOf(fleet.total));
  AddSamples(metrics, "", "", FiguresOf(fleet.gaps));
  AddSamples(metrics, "unjudged", "", FiguresOf(fleet.unjudged));
  for (const Breakdown& breakdown : fleet.breakdowns) {
    // Names may differ only in what cleaning takes out, and a repeated series spoils the file.
    std::map<std::string, FleetTotals> by_label;
    for (const auto& [name, totals] : breakdown.groups) by_label[Printable(name)] += totals;
    if (breakdown.other_groups > 0) by_label[kOtherGroups] += breakdown.others;
    for (const auto& [label, totals] : by_label)
      AddSamples(metrics, breakdown.by, LabelPair(breakdown.by, label), FiguresOf(totals));
  }
  for (const auto& [change, gains] : fleet.changes)
    AddSamples(metrics, "auto", LabelPair("change", Name(change)), FiguresOf(gains));
  std::string text;
  for (const auto& [name, samples] : metrics) text += samples;
  return text;
}

}  // namespace sadvise::fleet
