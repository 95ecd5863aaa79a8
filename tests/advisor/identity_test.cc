#include "advisor/decide/identity.h"

#include <gtest/gtest.h>

#include "tests/advisor/site.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

JobIdentity Identify(const Request& request, const JobOptions& options) {
  return Recognise(request, options, WordsOf(request), {}).identity;
}

Recognition InPipeline(const Request& request) {
  const Policy policy = LoadPolicy(SourceFolder() / "policies/advice-only.yaml").value();
  return Recognise(request, {}, WordsOf(request), policy.identities);
}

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

TEST(Identity, TheShippedPatternsSeeThroughGeneratedScripts) {
  const Request rule{.script = "a", .comment = "rule_fold_wildcards_s1", .folder = "/w"};
  EXPECT_EQ(InPipeline(rule).basis, "pattern snakemake: fold");
  EXPECT_EQ(InPipeline(rule).identity,
            InPipeline({.script = "b", .comment = "rule_fold", .folder = "/w"}).identity);
  EXPECT_NE(InPipeline(rule).identity,
            InPipeline({.script = "a", .comment = "rule_fold", .folder = "/x"}).identity);
  EXPECT_EQ(InPipeline({.name = "nf-RNA_ALIGN_(sample_1)"}).basis, "pattern nextflow: RNA_ALIGN");
  const std::string script = "srun --unbuffered /env/python -u -m submitit.core._submit /logs";
  EXPECT_TRUE(InPipeline({.script = script, .name = "submitit"}).anonymous);
  EXPECT_EQ(InPipeline({.script = script, .name = "sweep"}).basis, "pattern submitit: sweep");
  EXPECT_EQ(InPipeline({.script = "run", .name = "sweep"}).basis, "its script");
}

}  // namespace
}  // namespace sadvise
