// A command's result, in the form that was asked for.
#pragma once

#include <ctime>

#include "advisor/cli/command.h"
#include "advisor/cli/output.h"
#include "common/base/json.h"

namespace sadvise::cli {

inline Result<> Show(OutputFormat format, const Json& document, const std::string& text) {
  return Print(format == OutputFormat::kJson ? Dump(document, 2) + "\n" : text);
}

// Local time, to the minute.
inline std::string DescribeTime(std::time_t unix_seconds) {
  std::tm local{};
  std::array<char, 32> text{};
  localtime_r(&unix_seconds, &local);
  return {text.data(), std::strftime(text.data(), text.size(), "%F %R", &local)};
}

}  // namespace sadvise::cli
