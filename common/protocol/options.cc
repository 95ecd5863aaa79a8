#include "common/protocol/options.h"

#include <algorithm>

namespace sadvise::inline protocol {
namespace {

constexpr std::size_t kMaxTagBytes = 128;

template <NamedEnum Enum>
Result<> ParseWord(std::string_view option, std::string_view text, Enum& value) {
  const auto parsed = ParseName<Enum>(text);
  if (!parsed) {
    return Fail("--{}: '{}' is unknown; use {}", option, Printable(text), ListNames<Enum>());
  }
  value = *parsed;
  return {};
}

template <NamedEnum Enum>
Result<> ParseWords(std::string_view option, std::string_view text, std::set<Enum>& values) {
  for (const std::string_view word : Split(text, ",")) {
    Enum value{};
    if (auto parsed = ParseWord(option, word, value); !parsed) return parsed;
    values.insert(value);
  }
  return {};
}

Result<> ParseOption(const std::string& name, std::string_view text, JobOptions& options) {
  if (name == "offload") return ParseWord(name, text, options.offload);
  if (name == "offload-trace") return ParseWord(name, text, options.trace);
  if (name == "offload-paths") return ParseWords(name, text, options.paths);
  if (name == "offload-skip") return ParseWords(name, text, options.skipped);
  if (name == "offload-tag") {
    options.tag = Trim(text);
    if (options.tag.empty() || options.tag.size() > kMaxTagBytes) {
      return Fail("--{}: {} bytes long; use 1 to {}", name, options.tag.size(), kMaxTagBytes);
    }
  } else if (name == "offload-size") {
    options.size = ParseNumber<double>(Trim(text));
    if (!options.size || !(*options.size > 0 && *options.size < 1e30)) {
      return Fail("--{}: '{}' is no size; use a positive number such as 4096 or 1e6", name,
                  Printable(text));
    }
  }
  return {};
}

}  // namespace

Result<JobOptions> ParseJobOptions(const OptionTexts& texts) {
  JobOptions options;
  for (const auto& [name, text] : texts) {
    if (const auto parsed = ParseOption(name, text, options); !parsed) return Pass(parsed);
  }
  // Naming a choice declares its path.
  if (const auto path = ParseName<ExecutionPath>(Name(options.offload)))
    options.paths.insert(*path);
  return options;
}

std::string SpankOptionVariable(std::string_view option) {
  std::string variable = Format("_SLURM_SPANK_OPTION_sadvise_{}", option);
  std::replace(variable.begin(), variable.end(), '-', '_');
  return variable;
}

std::string InheritedOptionVariable(std::string_view option) {
  return "SLURM_SPANK_" + SpankOptionVariable(option);
}

}  // namespace sadvise::inline protocol
