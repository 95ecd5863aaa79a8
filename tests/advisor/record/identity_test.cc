#include "advisor/record/identity.h"

#include <gtest/gtest.h>

#include "common/protocol/job_variables.h"
#include "tests/advisor/site.h"
#include "tests/support/shell.h"

namespace sadvise {
namespace {

record::JobIdentity Identify(const Request& request, const JobOptions& options) {
  return record::Identify(request, options, slurm::WordsOf(request), {}).identity;
}

record::Identification InPipeline(const Request& request) {
  const policy::Policy policy =
      policy::LoadPolicy(SourceFolder() / "policies/advice-only.yaml").value();
  return record::Identify(request, {}, slurm::WordsOf(request), policy.identities);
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

struct Submitted {
  std::string script;
  std::vector<std::string> arguments;
  std::vector<std::string> variables;
  std::string folder = "/work";
};

// With `number` in place of each @.
std::string KeyWith(Submitted job, const std::string& number) {
  const auto fill = [&](std::string& text) {
    for (std::size_t at = 0; (at = text.find('@')) != text.npos;) text.replace(at, 1, number);
  };
  fill(job.script);
  fill(job.folder);
  std::ranges::for_each(job.arguments, fill);
  std::ranges::for_each(job.variables, fill);
  Request request{.script = job.script, .arguments = job.arguments, .folder = job.folder};
  DigestVariables({job.variables.begin(), job.variables.end()}, request);
  return Identify(request, {}).key;
}

TEST(Identity, AnInputTellsJobsApartHoweverItIsNamed) {
  for (const Submitted& job :
       std::vector<Submitted>{{"run in.dat", {}, {}, "/work/case@"},
                              {"run $1", {"@"}},
                              {"run \"$INPUT\"", {}, {"INPUT=@"}},
                              {"run ${INPUT:-1}", {}, {"INPUT=@"}},
                              {"python - <<E\nos.environ['INPUT']\nE", {}, {"INPUT=@"}},
                              {"run", {}, {"INPUT=@", "SLURM_EXPORT_ENV=ALL,INPUT"}},
                              {"#SBATCH --export=ALL,INPUT=@\nrun", {}, {"INPUT=@"}},
                              {"run", {"--seeds", "@"}},
                              {"run", {"data/rapeseed_@"}},
                              {"run", {"--num-random-seed", "@"}},
                              {"run --seed $1 --size $1", {"@"}},
                              {"run", {"--out", "case@"}},
                              {"run", {"--num-seed=@"}},
                              {"run", {"--seed-length", "@"}},
                              {"run --seed 1 --size @"},
                              {"run --seed-fraction 0.@"},
                              {"run $SEED", {}, {"SEED=genome@.fa"}},
                              {"run \"$SEED\" @"},
                              {"run $SEED @"},
                              {"run --seed $1 $2", {"1", "@"}},
                              {"case $1 in --seed) seed=$2; shift 2;; esac", {"--size", "@"}}}) {
    EXPECT_NE(KeyWith(job, "3"), KeyWith(job, "41")) << job.script;
  }
}

TEST(Identity, ASeedOrAVariableThatTheJobDoesNotNameDoesNot) {
  for (const Submitted& job : std::vector<Submitted>{
           {"run", {"--seed", "@", "--size", "9"}},
           {"run", {"--seed=@"}},
           {"run", {"--seed_id=0x@f", "--out", "runs/s@"}},
           {"SEED=$1; shift; run --seed $SEED", {"@", "in"}},
           {"shift; run --seed $((1000 + $1))", {"in", "@"}},
           {"run $SEED_VALUE", {}, {"SEED_VALUE=-@"}},
           {"run", {"+trainer.Seed=@"}},
           {"run", {"--lr 1 --random-state @"}},
           {"lmp -var seed @ -in in.lj"},
           {"export PYTHONHASHSEED=@\nrun --out runs/seed_@"},
           {"python -c 'torch.manual_seed(@)'"},
           {"run", {}, {}, "/work/seed-@"},
           {"run $SEED", {}, {"SEED=@"}},
           {"run", {}, {"RANDOM_SEED=@", "SLURM_EXPORT_ENV=ALL,RANDOM_SEED=@"}},
           {"run --seed \"$RUN\"", {}, {"RUN=@"}},
           {"run --seed ${2:-0} $1", {"in.dat", "@"}},
           {"N=$1\nrun --seed=$N", {"@"}},
           {"N=@\nrun --seed=$((N + 1))"},
           {"while getopts s: o; do case $o in s) seed=$OPTARG;; esac; done", {"-s", "@"}},
           {"case $1 in\n-r|--rng) SEED=$2; shift 2;;\nesac", {"--rng", "@"}},
           {"# of $OTHER\nrun $SLURM_JOB_ID $PWD", {}, {"OTHER=@", "SLURM_JOB_ID=@", "PWD=/@"}}}) {
    EXPECT_EQ(KeyWith(job, "3"), KeyWith(job, "41")) << job.script;
  }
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
  const auto key = [&](const char* name, const char* folder) {
    return InPipeline({.script = script, .name = name, .folder = folder}).identity.key;
  };
  EXPECT_NE(key("train", "/vision"), key("train", "/speech"));
  EXPECT_EQ(key("nf-A", "/a/work/0f/1234567890abcdef12"),
            key("nf-A", "/a/work/e3/fedcba098765432112"));
  EXPECT_NE(key("nf-A", "/a/work/0f/1234567890abcdef12"),
            key("nf-A", "/b/work/0f/1234567890abcdef12"));
  EXPECT_EQ(InPipeline({.script = "run", .name = "sweep"}).basis, "its script");
}

}  // namespace
}  // namespace sadvise
