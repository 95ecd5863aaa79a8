// Mail to users, through the site's own program.
#pragma once

#include "common/base/result.h"

namespace sadvise::fleet {

// Empty if the user has no name, or if a mail program might take it for an option, a file or a
// command. With no `domain`, it is the user's name.
std::string AddressOf(const std::string& user, const std::string& domain);

// Calls `PROGRAM -s SUBJECT ADDRESS`, with `body` as its input. Indent users' text in that: mailx
// may obey a line that starts with '~'.
Result<> Mail(const std::string& program, const std::string& address, const std::string& subject,
              const std::string& body);

}  // namespace sadvise::fleet
