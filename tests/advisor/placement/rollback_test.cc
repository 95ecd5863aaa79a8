#include <gmock/gmock.h>

#include "advisor/placement/rollback_plan.h"
#include "tests/advisor/site.h"

namespace sadvise {
namespace {

class GoingBack : public testing::Test, protected Scene {
 protected:
  RollbackPlan Given() const {
    return ParseRollbackPlan(Decided().edit.environment.at(kRollbackPlanVariable)).value();
  }
  record::RunEnd& FirstEnd() { return now.records.front().ending; }

  void ExpectOnlyByName() {
    EXPECT_EQ(Decided().change, record::Change::kNone);
    EXPECT_THAT(Decided().explanation, testing::HasSubstr("--offload=cpu"));
    Scene named = *this;
    named.request.options["offload"] = "cpu";
    EXPECT_EQ(named.Decided().change, record::Change::kCpu);
    EXPECT_FALSE(named.Decided().edit.environment.contains(kRollbackPlanVariable));
  }
};

TEST_F(GoingBack, AChangedRunCarriesItsRequestAndItsDeadlines) {
  request.cpus_per_task = 2;
  const RollbackPlan rollback_plan = Given();
  EXPECT_TRUE(rollback_plan.changed);
  EXPECT_EQ(rollback_plan.request.partition, "gpu");
  EXPECT_EQ(rollback_plan.request.cpus_per_task, 2);
  EXPECT_THAT(rollback_plan.request.gres, testing::ElementsAre("gpu:1"));
  EXPECT_EQ(rollback_plan.patience_seconds, 215);
  EXPECT_EQ(rollback_plan.margin_seconds, 120);
  now.records.push_back({.way = ExecutionPath::kCpu, .measured = Taking(20)});
  request.array = "1-500";
  EXPECT_FALSE(Decided().starts_trial);
  EXPECT_EQ(Given(), rollback_plan);
}

TEST_F(GoingBack, AJobThatMayNotBeRequeuedIsChangedOnlyByName) {
  request.no_requeue = true;
  ExpectOnlyByName();
  now.records.push_back({.way = ExecutionPath::kCpu, .measured = Taking(20)});
  ExpectOnlyByName();
  request.no_requeue = cluster.requeues_jobs = false;
  ExpectOnlyByName();
  request.requeue = true;
  EXPECT_EQ(Decided().change, record::Change::kCpu);
  policy.otherwise.requeue_failed_trials = false;
  ExpectOnlyByName();
}

TEST_F(GoingBack, AScriptThatCannotRunTwiceIsChangedOnlyByNameOrWithRequeue) {
  for (const char* script : {
           "#!/bin/bash\nset -euo pipefail\nmkdir run-$SLURM_JOB_ID\n./train",
           "#!/bin/bash -e\nln -s /data data; ./train",
           "#!/bin/bash\r\nset -o errexit\r\ngit clone $REPO code\r\n./train\r\n",
           "#!/bin/bash\nmkdir \"$DIR\"&&./train",
           "#!/bin/bash\n/bin/mkdir out 2>/dev/null || exit 1\n./train",
           "#!/bin/bash\nif ! mkdir lock; then exit; fi\n./train",
           "#!/bin/bash\nset -e\ngunzip data.gz\n./train",
           "#!/bin/bash\n./train\nsbatch next.sh",
           "#!/bin/bash\n./train\nid=$(/usr/bin/sbatch --parsable next.sh)",
           "#!/bin/bash\ntrap 'sbatch $0' USR1\n./train",
           "#!/bin/bash\n./train\necho \"next: $(sbatch next.sh)\"",
           "#!/bin/bash\nfor f in inbox/*; do ./train \"$f\" >log 2>&1; mv \"${f}\" done/; done",
           "#!/bin/bash\nsrun ./train --input=part.dat\nrm -f part.dat",
           "#!/bin/bash\n./train <part.dat\nrm part.dat",
           "#!/bin/bash\n(./train part.dat; rm ./part.dat)",
           "#!/bin/bash\n./train data/a.dat; rm data/*.dat",
           "#!/bin/bash\nset -e; (mkdir out; ./train)",
           "#!/bin/bash\nmkdir out || { echo failed; exit 1; }\n./train",
       }) {
    SCOPED_TRACE(script);
    request.script = script;
    request.requeue = false;
    ExpectOnlyByName();
    request.requeue = true;
    EXPECT_EQ(Decided().change, record::Change::kCpu);
  }
}

TEST_F(GoingBack, AScriptThatCancelsItsJobIsChangedOnlyByName) {
  request.requeue = true;
  for (const char* line :
       {"./train||scancel $SLURM_JOB_ID", "trap \"scancel $SLURM_JOB_ID\" ERR"}) {
    request.script = Format("#!/bin/bash\n{}\n", line);
    ExpectOnlyByName();
  }
}

TEST_F(GoingBack, AScriptThatIsTooLongToCheckNeedsRequeue) {
  request.script = "#!/bin/bash\n./train " + std::string(70'000, 'x');
  EXPECT_EQ(Decided().change, record::Change::kNone);
  request.requeue = true;
  EXPECT_EQ(Decided().change, record::Change::kCpu);
}

TEST_F(GoingBack, OrdinaryHousekeepingIsNoObstacle) {
  for (const char* lines : {
           "set -e\nmkdir -pv out\nln -sf /data data\n./train",
           "mkdir out\ncd out\n./train",
           "set -e\nmkdir out || true\n[ -d logs ] || mkdir logs\n./train",
           "set -e\nrm -rf out\nmkdir out\n./train out\nrm -r out",
           "# sbatch job.sh\necho \"start it with sbatch job.sh\"\n./train job.sbatch",
           "./train >result.part\ncat result.part\nmv result.part result",
           "./train -o result --output=log\nmv result log $HOME",
           "cp data work\n./train work\nrm work",
           "dir=$(mktemp -d)\n./train $dir $TMPDIR/x\nrm -r $dir $TMPDIR/x",
           "rm -f result\n./train result",
           "set -e\nif [ ! -d out ]; then mkdir out; fi\n[ ! -d code ] && git clone $REPO\n./train",
           "set -e\nmkdir out 2>/dev/null || echo exists\n./train",
           "set -e\nunzip -n x.zip\ngunzip -kf x.gz\nset +e\nmkdir out\n./train",
           "./train --save model.pt -g md.log\ntar czf all.tgz r\nmv model.pt md.log all.tgz $HOME",
       }) {
    request.script = Format("#!/bin/bash\n{}\n", lines);
    EXPECT_EQ(Decided().change, record::Change::kCpu) << lines;
  }
}

TEST_F(GoingBack, AMoveNeedsARehearsalThatPassedAndBatchingOnlyARequeue) {
  for (const DryRun rehearsal : {DryRun::kNone, DryRun::kNoUpdate, DryRun::kNoRequeue}) {
    FirstEnd().rehearsal = rehearsal;
    request.options["offload-paths"] = "cpu";
    ExpectOnlyByName();
    EXPECT_FALSE(Given().changed);
    EXPECT_EQ(Given().request.partition, "gpu");
    request.options["offload-paths"] = "batch";
    EXPECT_EQ(Decided().change == record::Change::kBatch, rehearsal != DryRun::kNoRequeue);
  }
}

TEST_F(GoingBack, ARunWithoutSignsOfWorkEarnsNoTrial) {
  FirstEnd().signs.reset();
  ExpectOnlyByName();
}

TEST_F(GoingBack, AnUnprovenRunSettlesNothingUntilItsOwnerConfirmsIt) {
  record::RunRecord& trial =
      now.records.emplace_back(record::RunRecord{.job = 42,
                                                 .way = ExecutionPath::kCpu,
                                                 .outcome = record::Outcome::kUnproven,
                                                 .measured = Taking(0.014),
                                                 .ending = {.check = {record::Proof::kUnclear}}});
  EXPECT_EQ(Decided().change, record::Change::kNone);
  EXPECT_THAT(Decided().explanation, testing::HasSubstr("sadvise confirm 42"));
  EXPECT_EQ(record::Evidence(now.records).Known().cpu.value().basis, Basis::kModelled);
  trial.outcome = record::Outcome::kCompleted;
  trial.ending.check = {record::Proof::kConfirmed};
  EXPECT_EQ(Decided().change, record::Change::kCpu);
}

}  // namespace
}  // namespace sadvise
