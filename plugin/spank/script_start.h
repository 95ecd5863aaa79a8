// What happens in the batch script's own process, as the user, just before it begins.
#pragma once

#include "plugin/spank/step_daemon.h"

namespace sadvise {

// At a second start that `tells_owner`, the error file gets back what the first had written, with
// our word on why. Any other output of the first start stays in a file of its own, since a second
// copy would spoil a result.
ScriptStart BeginScript(const SpankJob& job, bool taken_back, bool tells_owner);

}  // namespace sadvise
