// This process and the node that it is on.
#pragma once

#include "common/profile/staging_folder.h"

namespace sadvise::cli {

Installation ThisInstallation();

std::string HostName();

// To standard output.
Result<> Print(std::string_view text);
// For -o: replaces `file` in one step, or prints `text` if no file is named.
Result<> PrintTo(const Path& file, std::string_view text, mode_t mode = 0640);
// To standard error, as one printable line.
void Complain(const Error& error);

// Moves what `staging` holds into `summary`, with its call sites named and its binding checked.
void EmptyStagingFolder(const Path& staging, NodeSummary& summary);

}  // namespace sadvise::cli
