// The command line of sadvise. Exit code 0 is done, 1 bad input or failure, 2 usage.
#include <CLI/CLI.hpp>
#include <csignal>
#include <functional>

#include "advisor/cli/commands.h"
#include "advisor/cli/host.h"
#include "advisor/service/service.h"

namespace sadvise {
namespace {

using Action = std::function<Result<>()>;

template <NamedEnum Enum, typename Target>
void AddWord(CLI::App& command, const std::string& option, Target& target,
             const std::string& help) {
  const auto set = [&target, option](const std::string& text) {
    const auto value = ParseName<Enum>(text);
    if (!value)
      throw CLI::ValidationError(option,
                                 Format("'{}' is unknown; use {}", text, ListNames<Enum>()));
    target = *value;
  };
  command.add_option_function<std::string>(option, set, Format("{}: {}", help, ListNames<Enum>()))
      ->type_name("WORD");
}

void AddFormat(CLI::App& command, OutputFormat& format) {
  AddWord<OutputFormat>(command, "--format", format, "The form of the result");
}

void AddAdviceOptions(CLI::App& command, AdviceArguments& advice) {
  AddFormat(command, advice.format);
  AddWord<Objective>(command, "--objective", advice.objective, "What to minimise");
  command.add_option("--machine", advice.machine, "A profile from `sadvise calibrate`")
      ->type_name("FILE");
  command.add_option("--policy", advice.policy, "A policy in place of the site's")
      ->type_name("FILE");
  command.add_flag("--brief", advice.brief, "Only the advice, as at the end of a job's output");
}

// Each command's arguments, and the action that the parsed command line chose.
struct CommandLine {
  AdviceArguments advice;
  RunArguments run;
  FinishArguments finish;
  std::vector<std::string> sources;
  std::string file;
  Action chosen;

  CLI::App& Add(CLI::App& parent, const char* name, const char* help, const Action& action) {
    return *parent.add_subcommand(name, help)->callback([this, action] { chosen = action; });
  }

  void AddUserCommands(CLI::App& app) {
    CLI::App& runner = Add(app, "run", "Profile a command, and report on standard error",
                           [this] { return RunCommand(run, advice); });
    runner.add_option("-o,--output", run.output_folder, "Keep the profile in this folder")
        ->type_name("DIR");
    AddWord<TraceMode>(runner, "--trace", run.trace, "How much CUPTI sees");
    AddAdviceOptions(runner, advice);
    runner.footer("The command follows the options: sadvise run -o profile -- python3 train.py");
    runner.parse_complete_callback([this] {
      if (run.command.empty()) throw CLI::RequiredError("A command after --");
    });

    CLI::App& report = Add(app, "report", "Advise on a job, or on a stored profile",
                           [this] { return ReportCommand(sources, advice); });
    report.add_option("JOBID|PATH", sources, "Several paths are the ranks of one run")
        ->required()
        ->type_name("");
    AddAdviceOptions(report, advice);
  }

  void AddSiteCommands(CLI::App& app) {
    CLI::App& calibrate = Add(app, "calibrate", "Measure this node's link, GPU and CPU rates",
                              [this] { return CalibrateCommand(file, advice.format); });
    calibrate.add_option("-o,--output", file, "Write the profile to this file")->type_name("FILE");
    AddFormat(calibrate, advice.format);

    CLI::App& policy =
        *app.add_subcommand("policy", "Work with a site policy")->require_subcommand(1);
    CLI::App& check = Add(policy, "check", "Validate a policy",
                          [this] { return PolicyCheckCommand(file, advice.format); });
    check.add_option("FILE", file, "The site's policy, if none is given")->type_name("");
    AddFormat(check, advice.format);

    Add(app, "serve", "Answer the job_submit plugin, beside slurmctld",
        [] { return LoadSiteConfig(SiteConfigPath()).and_then(Serve); });
  }

  // Hidden: the SPANK plugin calls it.
  void AddFinish(CLI::App& app) {
    CLI::App& step = *Add(app, "finish", "", [this] { return FinishCommand(finish); }).group("");
    step.add_option("--stage", finish.stage)->required();
    step.add_option("--job", finish.job.id)->required();
    step.add_option("--step", finish.job.step)->required();
    step.add_option("--node", finish.job.node);
    step.add_option("--note", finish.note);
    step.add_option("--start-ns", finish.summary.start_unix_ns)->required();
    step.add_option("--end-ns", finish.summary.end_unix_ns)->required();
    step.add_option("--exit-code", finish.summary.exit_code);
    step.add_option("--cpu-seconds", finish.summary.usage.cpu_seconds);
    AddWord<TraceMode>(step, "--trace", finish.summary.trace_mode, "");
  }
};

int Main(int argc, char** argv) {
  CLI::App app("Says whether a job's GPU offload pays, and has Slurm act on it.", "sadvise");
  app.set_version_flag("--version", "sadvise " SADVISE_VERSION);
  app.require_subcommand(1);
  CommandLine line;
  line.AddUserCommands(app);
  line.AddSiteCommands(app);
  line.AddFinish(app);
  // The user's command never passes through the parser, which would split and unquote it.
  if (argc > 1 && std::string_view(argv[1]) == "run") {
    char** dashes = std::find(argv, argv + argc, std::string_view("--"));
    if (dashes != argv + argc) line.run.command.assign(dashes + 1, argv + argc);
    argc = static_cast<int>(dashes - argv);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    const bool unknown = argc > 1 && argv[1][0] != '-' && app.get_subcommands().empty();
    Complain({Format("{}; see `sadvise --help`",
                     unknown ? Format("'{}' is no command", argv[1]) : error.what())});
    return 2;
  }
  return line.chosen().map_error(Complain) ? 0 : 1;
}

}  // namespace
}  // namespace sadvise

int main(int argc, char** argv) {
  // A file size limit then gives an error. Unlike an ignored signal, a handler ends at exec.
  if (std::signal(SIGXFSZ, [](int /*signal*/) {}) == SIG_IGN) std::signal(SIGXFSZ, SIG_IGN);
  try {
    return sadvise::Main(argc, argv);
  } catch (const std::exception& error) {
    sadvise::Complain({std::string("internal error: ") + error.what()});
    return 1;
  }
}
