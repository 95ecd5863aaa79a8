#include "advisor/slurm/slurm_text.h"

#include <algorithm>

#include "common/base/text.h"

namespace sadvise::slurm {

SlurmFields::SlurmFields(std::string_view text, std::string_view separators) {
  for (const std::string_view piece : Split(text, separators)) {
    const std::size_t equals = piece.find('=');
    if (equals != piece.npos)
      values_.emplace(Trim(piece.substr(0, equals)), Trim(piece.substr(equals + 1)));
  }
}

std::vector<SlurmFields> SlurmFields::Rows(std::string_view table, std::string_view columns) {
  const std::vector<std::string_view> names = Split(columns, ",");
  std::vector<SlurmFields> rows;
  for (std::string_view line : Split(table, "\n")) {
    if (std::ranges::count(line, '|') + std::size_t{1} != names.size()) continue;
    SlurmFields row;
    for (const std::string_view name : names) {
      const std::size_t end = std::min(line.find('|'), line.size());
      if (end > 0) row.values_[name] = Trim(line.substr(0, end));
      line.remove_prefix(std::min(end + 1, line.size()));
    }
    rows.push_back(std::move(row));
  }
  return rows;
}

std::string_view SlurmFields::Text(std::string_view name) const {
  const auto found = values_.find(name);
  return found != values_.end() ? found->second : "";
}

std::vector<std::string> SlurmFields::List(std::string_view name) const {
  const std::vector<std::string_view> words = Split(Text(name), ",");
  return {words.begin(), words.end()};
}

std::uint32_t SlurmFields::Number(std::string_view name, std::uint32_t otherwise) const {
  return ParseNumber<std::uint32_t>(Text(name)).value_or(otherwise);
}

std::optional<std::uint32_t> SlurmFields::Minutes(std::string_view name) const {
  const auto parts = Split(Text(name), "-:");
  if (parts.size() < 3) return std::nullopt;
  const auto from_end = [&](std::size_t back) {
    return back < parts.size()
               ? ParseNumber<std::uint32_t>(parts[parts.size() - 1 - back]).value_or(0)
               : 0;
  };
  return (from_end(3) * 24 + from_end(2)) * 60 + from_end(1);
}

}  // namespace sadvise::slurm
