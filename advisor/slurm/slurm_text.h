// The forms in which Slurm's commands print.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace sadvise::slurm {

// Named values. It refers to the text that it was made from.
class SlurmFields {
 public:
  using Values = std::map<std::string_view, std::string_view>;

  // Of `Name=value` pieces between `separators`. The first of a name counts: free text comes last.
  SlurmFields(std::string_view text, std::string_view separators);
  // One for each line of `table` that has a cell, between bars, for each of `columns` ("A,B").
  static std::vector<SlurmFields> Rows(std::string_view table, std::string_view columns);

  std::string_view Text(std::string_view name) const;  // empty if there is none
  std::string String(std::string_view name) const { return std::string(Text(name)); }
  std::vector<std::string> List(std::string_view name) const;  // "a,b"
  std::uint32_t Number(std::string_view name, std::uint32_t otherwise = 0) const;
  // "[days-]hours:minutes:seconds"; nothing for NONE and UNLIMITED.
  std::optional<std::uint32_t> Minutes(std::string_view name) const;
  const Values& values() const { return values_; }

 private:
  SlurmFields() = default;
  Values values_;
};

}  // namespace sadvise::slurm
