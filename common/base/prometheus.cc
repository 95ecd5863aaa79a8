#include "common/base/prometheus.h"

#include "common/base/result.h"
#include "common/base/text.h"

namespace sadvise::inline base {

void Metrics::Add(const std::string& name, std::string_view meaning, double value,
                  const Labels& labels) {
  std::string pairs;
  for (const auto& [label, text] : labels) {
    pairs += Format("{}{}=\"", pairs.empty() ? '{' : ',', label);
    for (const char letter : Printable(text)) {
      if (letter == '"' || letter == '\\') pairs += '\\';
      pairs += letter;
    }
    pairs += '"';
  }
  Metric& metric = metrics_[name];
  metric.meaning = meaning;
  metric.by_labels[pairs.empty() ? "" : pairs + "}"] += value;
}

std::string Metrics::Text() const {
  std::string text;
  for (const auto& [name, metric] : metrics_) {
    text += Format("# HELP {0} {1}.\n# TYPE {0} {2}\n", name, metric.meaning,
                   name.ends_with("_total") ? "counter" : "gauge");
    for (const auto& [labels, value] : metric.by_labels)
      text += Format("{}{} {}\n", name, labels, value);
  }
  return text;
}

}  // namespace sadvise::inline base
