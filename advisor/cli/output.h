// What a command prints.
#pragma once

#include "common/base/files.h"

namespace sadvise::cli {

// To standard output.
Result<> Print(std::string_view text);
// For -o: replaces `file` in one step, or prints `text` if no file is named.
Result<> PrintTo(const Path& file, std::string_view text, mode_t mode = 0640);
// To standard error, as one printable line.
void Complain(const Error& error);

}  // namespace sadvise::cli
