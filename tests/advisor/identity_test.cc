#include "advisor/decide/identity.h"

#include <gtest/gtest.h>

#include "tests/advisor/site.h"

namespace sadvise {
namespace {

std::string KeyOf(const std::string& script, const std::vector<std::string>& arguments = {}) {
  return Identify({.script = script, .arguments = arguments}, {}).key;
}

TEST(Identity, CommentsAndSpacingDoNotMakeAnotherJob) {
  EXPECT_EQ(KeyOf("#!/bin/sh\nrun a b\n"),
            KeyOf("#!/bin/bash\n\n# why\n  run  a \\\n\tb # so\r\n\n"));
}

TEST(Identity, WordsQuotedTextAndArgumentsDo) {
  EXPECT_NE(KeyOf("run a b"), KeyOf("run ab"));
  EXPECT_NE(KeyOf("run 'a # 1'"), KeyOf("run 'a # 2'"));
  EXPECT_NE(KeyOf("run ${#a}"), KeyOf("run ${#b}"));
  EXPECT_NE(KeyOf("run", {"1", "2"}), KeyOf("run", {"12"}));
}

TEST(Identity, ATagJoinsScriptsButNotSizesOrResources) {
  Request other = GpuJob();
  other.script = "other";
  EXPECT_EQ(Identify(GpuJob(), {.tag = "t"}), Identify(other, {.tag = "t"}));
  EXPECT_NE(Identify(GpuJob(), {.tag = "t"}), Identify(other, {.tag = "t", .size = 2}));
  other.tres_per_node = "gres:gpu:2";
  EXPECT_NE(Identify(GpuJob(), {.tag = "t"}), Identify(other, {.tag = "t"}));
}

}  // namespace
}  // namespace sadvise
