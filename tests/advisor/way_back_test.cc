#include "advisor/decide/way_back.h"

#include <gmock/gmock.h>

#include "tests/advisor/site.h"

namespace sadvise {
namespace {

class GoingBack : public testing::Test, protected Scene {
 protected:
  WayBack Given() const {
    return ParseWayBack(Decided().edit.environment.at(kWayBackVariable)).value();
  }
  RunEnd& FirstEnd() { return now.records.front().ending; }

  void ExpectOnlyByName() {
    EXPECT_EQ(Decided().change, Change::kNone);
    EXPECT_THAT(Decided().account, testing::HasSubstr("--offload=cpu"));
    Scene named = *this;
    named.request.options["offload"] = "cpu";
    EXPECT_EQ(named.Decided().change, Change::kCpu);
    EXPECT_FALSE(named.Decided().edit.environment.contains(kWayBackVariable));
  }
};

TEST_F(GoingBack, AChangedRunCarriesItsRequestAndItsDeadlines) {
  request.cpus_per_task = 2;
  const WayBack way_back = Given();
  EXPECT_TRUE(way_back.changed);
  EXPECT_EQ(way_back.request.partition, "gpu");
  EXPECT_EQ(way_back.request.cpus_per_task, 2);
  EXPECT_THAT(way_back.request.gres, testing::ElementsAre("gpu:1"));
  EXPECT_EQ(way_back.patience_seconds, 215);
  EXPECT_EQ(way_back.margin_seconds, 120);
  now.records.push_back({.way = Way::kCpu, .measured = Taking(20)});
  request.array = "1-500";
  EXPECT_FALSE(Decided().starts_trial);
  EXPECT_EQ(Given(), way_back);
}

TEST_F(GoingBack, AJobThatMayNotBeRequeuedIsChangedOnlyByName) {
  request.no_requeue = true;
  ExpectOnlyByName();
  now.records.push_back({.way = Way::kCpu, .measured = Taking(20)});
  ExpectOnlyByName();
  request.no_requeue = cluster.requeues_jobs = false;
  ExpectOnlyByName();
  request.requeue = true;
  EXPECT_EQ(Decided().change, Change::kCpu);
  policy.otherwise.requeue_failed_trials = false;
  ExpectOnlyByName();
}

TEST_F(GoingBack, AScriptThatCannotRunTwiceIsChangedOnlyByNameOrWithRequeue) {
  for (const char* script : {
           "#!/bin/bash\nset -euo pipefail\nmkdir run-$SLURM_JOB_ID\n./train",
           "#!/bin/bash -e\nln -s /data data; ./train",
           "#!/bin/bash\r\nset -o errexit\r\ngit clone $REPO code\r\n./train\r\n",
           "#!/bin/bash\nmkdir \"$OUT\"&&./train",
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
       }) {
    SCOPED_TRACE(script);
    request.script = script;
    request.requeue = false;
    ExpectOnlyByName();
    request.requeue = true;
    EXPECT_EQ(Decided().change, Change::kCpu);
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
       }) {
    request.script = Format("#!/bin/bash\n{}\n", lines);
    EXPECT_EQ(Decided().change, Change::kCpu) << lines;
  }
}

TEST_F(GoingBack, AMoveNeedsARehearsalThatPassedAndBatchingOnlyARequeue) {
  for (const Rehearsal rehearsal :
       {Rehearsal::kNone, Rehearsal::kNoUpdate, Rehearsal::kNoRequeue}) {
    FirstEnd().rehearsal = rehearsal;
    request.options["offload-paths"] = "cpu";
    ExpectOnlyByName();
    EXPECT_FALSE(Given().changed);
    EXPECT_EQ(Given().request.partition, "gpu");
    request.options["offload-paths"] = "batch";
    EXPECT_EQ(Decided().change == Change::kBatch, rehearsal != Rehearsal::kNoRequeue);
  }
}

TEST_F(GoingBack, ARunWithoutSignsOfWorkEarnsNoTrial) {
  FirstEnd().signs.reset();
  ExpectOnlyByName();
}

TEST_F(GoingBack, AnUnprovenRunSettlesNothingUntilItsOwnerConfirmsIt) {
  RunRecord& trial = now.records.emplace_back(RunRecord{.job = 42,
                                                        .way = Way::kCpu,
                                                        .outcome = Outcome::kUnproven,
                                                        .measured = Taking(0.014),
                                                        .ending = {.check = {Proof::kUnclear}}});
  EXPECT_EQ(Decided().change, Change::kNone);
  EXPECT_THAT(Decided().account, testing::HasSubstr("sadvise confirm 42"));
  EXPECT_EQ(Evidence(now.records).Known().cpu.value().basis, Basis::kModelled);
  trial.outcome = Outcome::kCompleted;
  trial.ending.check = {Proof::kConfirmed};
  EXPECT_EQ(Decided().change, Change::kCpu);
}

}  // namespace
}  // namespace sadvise
