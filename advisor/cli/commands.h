// The commands of sadvise. Each function declares some, with their options.
#pragma once

#include "advisor/cli/command.h"

namespace sadvise::cli {

// `words` is the user's command. Once that has started, this process ends as it ended.
void AddRunCommand(Command& root, std::vector<std::string> words);
void AddReportCommand(Command& root);
void AddStatusCommand(Command& root);
void AddCalibrateCommand(Command& root);
void AddFabricCommands(Command& root);
// Hidden: the SPANK plugin calls it before an srun. It prints a remark, and then a hostfile if the
// ranks are to be mapped.
void AddMapStepCommand(Command& root);
void AddDoctorCommand(Command& root);
void AddSiteCommands(Command& root);
void AddFleetCommands(Command& root);
void AddIdleCommand(Command& root);
// Hidden: the SPANK plugin calls it to publish a step that has ended on this node. For the batch
// step it also publishes the job's report, and prints the advice. The sampler calls `snapshot`
// meanwhile.
void AddFinishCommand(Command& root);
// Hidden: before that, it calls this to learn whether a changed batch job did its work.
void AddCheckWorkCommand(Command& root);

}  // namespace sadvise::cli
