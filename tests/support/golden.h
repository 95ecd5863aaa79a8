// Messages whose wording is kept in tests/golden/expected/messages, and not in the tests.
//
//   EXPECT_THAT(ErrorOf(Listen(socket)), IsGolden("channel/socket in use"));
//
// This compares the whole message with the entry "socket in use" of messages/channel.txt. With
// $SADVISE_REWRITE_GOLDENS set, as scripts/rewrite-goldens does, it writes that entry first.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <string_view>

#include "common/base/files.h"

namespace sadvise {

Path GoldenFolder();
bool RewritingGoldens();

// White space at the ends does not count, nor do the names of scratch folders. An empty message
// never matches. In a table of bad inputs, the input itself can be the name.
testing::Matcher<const std::string&> IsGolden(const std::string& name);

// The entry that an IsGolden elsewhere keeps, for a test that looks for it in a longer text.
std::string Golden(const std::string& name);

// For a message with job ids or measured times: "job 7 took 1.5 s" becomes "job # took #".
std::string WithoutNumbers(const std::string& text);

// With each line that is indented by 4 or more joined to the one before, as a report wraps prose.
std::string Unwrapped(const std::string& text);

// The lines of `text` that have `value`, such as a path or the name of an option.
std::string LinesWith(std::string_view value, const std::string& text);

}  // namespace sadvise
