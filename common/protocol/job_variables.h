// A job's variables may name its input, so they tell jobs apart. They may also hold secrets, so no
// value leaves the controller: only a digest does.
#pragma once

#include <string_view>
#include <vector>

#include "common/protocol/messages.h"

namespace sadvise::inline protocol {

// Leads the digest of a value that is a whole number, and so could be a seed.
inline constexpr std::string_view kNumberMark = "#";

// Fills `request.variables` with those of `environment` (NAME=value) that the script or the command
// line names, and blanks the values that --export lists in either.
void DigestVariables(const std::vector<std::string_view>& environment, Request& request);

// Such as 3, -3 or 0x1f.
bool IsWholeNumber(std::string_view text);

// A letter, a digit or _.
bool IsNameLetter(char letter);

}  // namespace sadvise::inline protocol
