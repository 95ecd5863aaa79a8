#include <algorithm>
#include <csignal>

#include "advisor/cli/commands.h"
#include "advisor/cli/output.h"

namespace sadvise::cli {
namespace {

int Main(int argc, char** argv) {
  // The user's command never passes through the parser, which would split and unquote it.
  std::vector<std::string> words;
  if (argc > 1 && std::string_view(argv[1]) == "run") {
    char** dashes = std::find(argv, argv + argc, std::string_view("--"));
    if (dashes != argv + argc) words.assign(dashes + 1, argv + argc);
    argc = static_cast<int>(dashes - argv);
  }
  return RunCommandLine(argc, argv, [&](Command& root) {
    AddRunCommand(root, words);
    AddReportCommand(root);
    AddStatusCommand(root);
    AddCalibrateCommand(root);
    AddFabricCommands(root);
    AddMapStepCommand(root);
    AddSiteCommands(root);
    AddFleetCommands(root);
    AddIdleCommand(root);
    AddFinishCommand(root);
    AddCheckWorkCommand(root);
  });
}

}  // namespace
}  // namespace sadvise::cli

int main(int argc, char** argv) {
  // A file size limit then gives an error. Unlike an ignored signal, a handler ends at exec.
  if (std::signal(SIGXFSZ, [](int /*signal*/) {}) == SIG_IGN) std::signal(SIGXFSZ, SIG_IGN);
  try {
    return sadvise::cli::Main(argc, argv);
  } catch (const std::exception& error) {
    sadvise::cli::Complain({std::string("internal error: ") + error.what()});
    return 1;
  }
}
