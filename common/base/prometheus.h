// Metrics in Prometheus's text format, as the node exporter reads them from a file.
#pragma once

#include <map>
#include <string>

namespace sadvise::inline base {

class Metrics {
 public:
  // Their values may be anybody's text.
  using Labels = std::map<std::string_view, std::string>;

  // A name that ends in "_total" is a counter's, and any other a gauge's. `meaning` has no full
  // stop. Labels that differ only in what cannot be printed are one series, whose values are added.
  void Add(const std::string& name, std::string_view meaning, double value,
           const Labels& labels = {});

  std::string Text() const;

 private:
  struct Metric {
    std::string meaning;
    std::map<std::string, double> by_labels;
  };
  std::map<std::string, Metric> metrics_;
};

}  // namespace sadvise::inline base
