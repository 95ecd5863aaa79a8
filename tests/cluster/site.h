// A cluster with several kinds of GPU, accounts and an unprivileged SlurmUser.
#pragma once

#include "advisor/history/spool.h"
#include "advisor/record/record.h"
#include "tests/support/slurm_test.h"

namespace sadvise {

class SiteTest : public SlurmTest {
 protected:
  static void SetUpTestSuite() { Start("site"); }

  // With a shell command that changes the cluster's files first.
  static void StartWith(const std::string& kind, const char* command) {
    setenv("SADVISE_CLUSTER_EXTRA", command, 1);
    Start(kind);
    unsetenv("SADVISE_CLUSTER_EXTRA");
  }

  // `rest` is what follows the version and the route to CPUs.
  void SetRules(const std::string& rest) const {
    SetPolicy("version: 1\nroutes:\n  - {from: gpu, to: cpu, cores: 16}\n" + rest);
  }

  static bool SiteHas(const std::string& setting) {
    return TextOf(SiteFile("slurm.conf")).find(setting) != std::string::npos;
  }

  static Path RecordFile(const Job& job, uid_t uid = getuid()) {
    return history::Spool(SiteFile("spool")).RecordFolder(uid) / (job.id + ".0.json");
  }
  static record::RunRecord RecordOf(const Job& job, uid_t uid = getuid()) {
    return record::ParseRunRecord(TextOf(RecordFile(job, uid)), "job " + job.id).value();
  }

  // Runs the job as submitted, and has its record say what a GPU run of `seconds` would have, for
  // which a fifth of that is predicted on CPUs or batched. That spares each test a replay.
  Job RunSlowly(const std::string& options, const std::string& script, uid_t uid = getuid(),
                double seconds = 100) const {
    Job job = RunJob(options, script);
    record::RunRecord record = RecordOf(job, uid);
    record.measured = {seconds, seconds, seconds, Basis::kMeasured,
                       (1 + 32.0 * record.gpus.held) * seconds / 3600};
    record.cpu = record.batch =
        Estimate{seconds / 5, seconds / 10, seconds * 0.3, Basis::kModelled, seconds / 1000};
    record.gpus = {record.gpus.held, 1, 2048, 0.05, 0.1};
    const Path file = RecordFile(job, uid).replace_extension("slow.json");
    EXPECT_TRUE(WriteFile(scratch_.path() / "slow.json", ToJson(record), 0644));
    EXPECT_EQ(scratch_
                  .Shell(Format("chown {} slow.json && mv slow.json {} && rm {}", uid,
                                file.string(), RecordFile(job, uid).string()))
                  .exit_code,
              0);
    return job;
  }
};

}  // namespace sadvise
