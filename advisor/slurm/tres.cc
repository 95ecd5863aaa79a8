#include "advisor/slurm/tres.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "common/base/result.h"
#include "common/base/text.h"

namespace sadvise::slurm {
namespace {

struct Figure {
  double number;
  double unit;  // in those of the resource
};

std::optional<Figure> ReadFigure(std::string_view text, bool is_memory) {
  const std::size_t suffix = text.empty() ? text.npos : std::string_view("kmgtp").find(text.back());
  const bool scaled = suffix != text.npos;
  const auto number = ParseNumber<double>(text.substr(0, text.size() - (scaled ? 1 : 0)));
  if (!number || !(*number >= 0 && *number < 1e18)) return std::nullopt;
  return Figure{*number, scaled ? std::pow(1024.0, suffix + (is_memory ? -1.0 : 1.0)) : 1};
}

template <typename Combine>
Tres ParsePairs(std::string_view text, Combine combine) {
  Tres tres;
  const std::string lower = Lowercase(text);
  for (const std::string_view entry : Split(lower, ",")) {
    const std::size_t equals = entry.find('=');
    if (equals == entry.npos) continue;
    const std::string name(entry.substr(0, equals));
    const Figure figure =
        ReadFigure(entry.substr(equals + 1), name == "mem").value_or(Figure{0, 1});
    tres[name] = combine(figure.number, figure.unit);
  }
  return tres;
}

}  // namespace

double AmountOf(const Tres& tres, std::string_view name) {
  const auto found = tres.find(name);
  return found != tres.end() ? found->second : 0;
}

Tres ParseTres(std::string_view text) { return ParsePairs(text, std::multiplies{}); }
Tres ParseWeights(std::string_view text) { return ParsePairs(text, std::divides{}); }

void AddGres(std::string_view list, Tres& tres) { AddGresAsSpelled(Lowercase(list), tres); }

void AddGresAsSpelled(std::string_view list, Tres& tres) {
  std::string plain;
  int depth = 0;
  for (const char letter : list) {
    depth += letter == '(' ? 1 : 0;
    if (depth == 0) plain += letter;
    depth -= letter == ')' ? 1 : 0;
  }
  for (const std::string_view entry : Split(plain, ",")) {
    auto words = Split(entry, ":");
    std::erase(words, "no_consume");
    if (words.empty()) continue;
    const auto figure =
        words.size() > 1 ? ReadFigure(Lowercase(words.back()), false) : std::nullopt;
    if (figure) words.pop_back();
    const double count = figure ? figure->number * figure->unit : 1;
    const std::string name = "gres/" + Lowercase(words[0]);
    tres[name] += count;
    if (words.size() > 1) tres[Format("{}:{}", name, words[1])] += count;
  }
}

double BillingWeights::Billing(const Tres& tres) const {
  if (weights.empty()) return AmountOf(tres, "cpu") + kCoresPerGpu * AmountOf(tres, "gres/gpu");
  double sum = 0;
  double dearest = 0;
  for (const auto& [name, weight] : weights) {
    const double part = weight * AmountOf(tres, name);
    if (largest && !(adds_gres && name.starts_with("gres/"))) {
      dearest = std::max(dearest, part);
    } else {
      sum += part;
    }
  }
  return sum + dearest;
}

}  // namespace sadvise::slurm
