#include "advisor/cli/command.h"

#include <CLI/CLI.hpp>

#include "advisor/cli/output.h"
#include "advisor/cli/self_description.h"
#include "advisor/job_end/node.h"

namespace sadvise::cli {

Command Command::Add(const std::string& name, const std::string& help, const Action& action) {
  CLI::App& app = *app_->add_subcommand(name, help);
  if (help.empty()) app.group("");
  app.callback([chosen = chosen_, action] { *chosen = action; });
  return {app, *chosen_};
}

Command Command::AddGroup(const std::string& name, const std::string& help) {
  return {*app_->add_subcommand(name, help)->require_subcommand(1), *chosen_};
}

Command& Command::Read(const OptionForm& form, const Reader& read) {
  const auto read_all = [read, names = form.names](const CLI::results_t& values) {
    for (const std::string& value : values) {
      if (const auto done = read(value); !done)
        throw CLI::ValidationError(names, done.error().message);
    }
    return true;
  };
  app_->add_option(form.names, read_all, form.help)
      ->type_name(form.type)
      ->required(form.required)
      ->expected(form.least, form.most)
      ->allow_extra_args(form.most < 0)
      ->multi_option_policy(form.repeats ? CLI::MultiOptionPolicy::TakeAll
                                         : CLI::MultiOptionPolicy::Throw);
  return *this;
}

Command& Command::Flag(const std::string& names, const std::string& help, bool& target) {
  app_->add_flag(names, target, help);
  return *this;
}

Command& Command::Footer(const std::string& text) {
  app_->footer(text);
  return *this;
}

Command& Command::Check(const Action& check) {
  app_->parse_complete_callback([check] {
    if (const auto done = check(); !done) throw CLI::ValidationError(done.error().message);
  });
  return *this;
}

int RunCommandLine(int argc, char** argv, const std::function<void(Command& root)>& declare) {
  CLI::App app("Says whether a job's GPU offload pays, and has Slurm act on it.", "sadvise");
  app.set_version_flag("--version", "sadvise " SADVISE_VERSION);
  app.require_subcommand(1);
  Action chosen;
  Command root(app, chosen);
  declare(root);
  root.Add("manual", "", [&] { return Print(ManualOf(app)); });
  // Half a command line would not get through the parser.
  if (argc > 1 && std::string_view(argv[1]) == "complete")
    return Print(CompletionsOf(app, {argv + 2, argv + argc})) ? 0 : 1;
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    const bool unknown = argc > 1 && argv[1][0] != '-' && app.get_subcommands().empty();
    std::string named = "sadvise";
    for (const CLI::App* last = &app; !last->get_subcommands().empty();) {
      last = last->get_subcommands().front();
      named += " " + last->get_name();
    }
    Complain({Format("{}; see `{} --help`",
                     unknown ? Format("'{}' is no command", argv[1]) : error.what(), named)});
    return 2;
  }
  try {
    return chosen().map_error(Complain) ? 0 : 1;
  } catch (const std::bad_alloc&) {
    Complain(NoMemoryFor("the input").value());
    return 1;
  }
}

}  // namespace sadvise::cli
