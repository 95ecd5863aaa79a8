// This process and the node that it is on.
#pragma once

#include "profiler/format/stage.h"

namespace sadvise {

Installation ThisInstallation();

std::string HostName();

// To standard output.
Result<> Print(std::string_view text);
// To standard error, as one printable line.
void Complain(const Error& error);

// Moves what `stage` holds into `summary`, with its call sites named and its binding checked.
void EmptyStage(const Path& stage, NodeSummary& summary);

}  // namespace sadvise
