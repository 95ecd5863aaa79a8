#include "advisor/cli/self_description.h"

#include <CLI/CLI.hpp>

#include "common/protocol/options.h"

namespace sadvise::cli {
namespace {

std::vector<const CLI::App*> ShownCommands(const CLI::App& app) {
  return app.get_subcommands([](const CLI::App* command) { return !command->get_group().empty(); });
}

std::string ManualItem(const std::string& term, std::string_view help) {
  return Format("`{}`\n: {}\n\n", Trim(term), help);
}

std::string ManualSections(const CLI::App& app, const std::string& path) {
  std::string text;
  for (const CLI::App* command : ShownCommands(app)) {
    const std::string name = path + " " + command->get_name();
    if (!ShownCommands(*command).empty()) {
      text += ManualSections(*command, name);
      continue;
    }
    text += Format("## {}\n\n{}. {}\n\n", name, command->get_description(), command->get_footer());
    for (const CLI::Option* option : command->get_options()) {
      if (option == command->get_help_ptr()) continue;
      text += ManualItem(option->get_name(false, true) + " " + option->get_type_name(),
                         option->get_description());
    }
  }
  return text;
}

// Command::Word ends the help with ": a, b or c".
std::string WordsTakenBy(const CLI::Option& option) {
  if (option.get_type_name() != "WORD") return "";
  const std::string_view help = option.get_description();
  std::string lines;
  for (const std::string_view word : Split(help.substr(help.rfind(':') + 1), ", ")) {
    if (word != "or") lines += Format("{}\n", word);
  }
  return lines;
}

}  // namespace

std::string ManualOf(const CLI::App& app) {
  std::string text = Format(
      "# SYNOPSIS\n\n`sadvise COMMAND [OPTION...]`\n\n`sadvise --help`, `--version`\n\n"
      "# DESCRIPTION\n\n{} It is no part of Slurm. Every command takes `--help`.\n\n"
      "# COMMANDS\n\n{}# OPTIONS OF SBATCH, SRUN AND SALLOC\n\n",
      app.get_description(), ManualSections(app, app.get_name()));
  for (const OptionSpec& option : kOptionSpecs)
    text += ManualItem(Format("--{}={}", option.name, option.argument), option.help);
  return text +
         "# EXIT STATUS\n\n0 when done, 1 on bad input or failure, and 2 on wrong usage. `run` "
         "exits as its command did.\n";
}

std::string CompletionsOf(const CLI::App& app, const std::vector<std::string>& words) {
  const CLI::App* command = &app;
  const CLI::Option* waiting = nullptr;  // for its value
  for (const std::string& word : words) {
    if (word == "--") return "";
    if (word == "=" || std::exchange(waiting, nullptr) != nullptr) continue;  // bash splits at '='
    for (const CLI::App* inner : ShownCommands(*command)) {
      if (inner->get_name() == word) command = inner;
    }
    const CLI::Option* option =
        word.starts_with('-') ? command->get_option_no_throw(word) : nullptr;
    if (option != nullptr && option->get_expected_min() > 0) waiting = option;
  }
  if (waiting != nullptr) return WordsTakenBy(*waiting);
  std::string lines;
  for (const CLI::App* inner : ShownCommands(*command)) lines += inner->get_name() + "\n";
  for (const CLI::Option* option : command->get_options()) {
    for (const std::string& name : option->get_lnames()) lines += Format("--{}\n", name);
  }
  return lines;
}

}  // namespace sadvise::cli
