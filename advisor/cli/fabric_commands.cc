// The commands that describe an interconnect, and map ranks onto it.
#include "advisor/cli/commands.h"

namespace sadvise {

void AddFabricCommands(Command& /*root*/) {}

}  // namespace sadvise
