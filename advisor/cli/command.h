// Declares commands and their options. The parser behind it is compiled once, in command.cc.
#pragma once

#include <functional>
#include <memory>

#include "common/base/names.h"
#include "common/base/result.h"

namespace CLI {
class App;
}

namespace sadvise::cli {

// A failure becomes a message and exit code 1.
using Action = std::function<Result<>()>;

enum class OutputFormat : std::uint8_t { kText, kJson };
constexpr auto NamesOf(OutputFormat /*tag*/) { return Names("text", "json"); }

struct OptionForm {
  std::string names;  // "-o,--output", or "FILE" for an argument by position
  std::string type;   // "FILE", as the help shows it
  std::string help;
  bool required = false;
  int least = 1;         // values
  int most = 1;          // -1: any number
  bool repeats = false;  // it may be given again
};

template <typename T>
Result<> ReadValue(const std::string& text, T& target) {
  if constexpr (NamedEnum<T>) {
    const auto value = ParseName<T>(text);
    if (!value) return Fail("'{}' is unknown; use {}", text, ListNames<T>());
    target = *value;
  } else if constexpr (std::is_arithmetic_v<T>) {
    const auto value = ParseNumber<T>(text);
    if (!value) return Fail("'{}' is not a number that fits here", text);
    target = *value;
  } else {
    target = text;
  }
  return {};
}

template <typename T>
Result<> ReadValue(const std::string& text, std::optional<T>& target) {
  return ReadValue(text, target.emplace());
}

template <typename T>
Result<> ReadValue(const std::string& text, std::vector<T>& target) {
  return ReadValue(text, target.emplace_back());
}

// A handle. Targets must outlive the parse: keep them in a shared_ptr that the action holds.
class Command {
 public:
  using Reader = std::function<Result<>(const std::string& value)>;

  Command(CLI::App& app, Action& chosen) : app_(&app), chosen_(&chosen) {}

  // One without help is hidden.
  Command Add(const std::string& name, const std::string& help, const Action& action);
  Command AddGroup(const std::string& name, const std::string& help);

  // What `read` refuses is a usage error.
  Command& Read(const OptionForm& form, const Reader& read);
  Command& Flag(const std::string& names, const std::string& help, bool& target);
  Command& Footer(const std::string& text);
  // Runs once the command's options are read. What it refuses is a usage error.
  Command& Check(const Action& check);

  template <typename T>
  Command& Option(const OptionForm& form, T& target) {
    return Read(form, [&target](const std::string& text) { return ReadValue(text, target); });
  }

  template <NamedEnum Enum, typename Target>
  Command& Word(const std::string& names, const std::string& help, Target& target) {
    return Option({names, "WORD", Format("{}: {}", help, ListNames<Enum>())}, target);
  }

  template <NamedEnum Enum>
  Command& FormatOption(Enum& format) {
    return Word<Enum>("--format", "The form of the result", format);
  }

 private:
  CLI::App* app_;
  Action* chosen_;
};

// Parses the arguments and runs the chosen command. Returns the exit code: 0 is done, 1 bad input
// or failure, 2 usage.
int RunCommandLine(int argc, char** argv, const std::function<void(Command& root)>& declare);

}  // namespace sadvise::cli
