// fleet_fill RUNS: fills the index and the spool of $SADVISE_CONF with made-up runs of 500 users.
// It writes only what `sadvise fleet` reads: the rows, and the names of the records.
#include <cstdio>
#include <random>

#include "advisor/history/index.h"
#include "advisor/history/run_rows.h"
#include "advisor/history/spool.h"
#include "common/protocol/site_config.h"
#include "tests/advisor/fleet/runs.h"

namespace sadvise {
namespace {

constexpr std::uint32_t kUsers = 500;
constexpr std::uint32_t kRunsOfAJob = 10;
constexpr std::array kApplications{"", "", "pytorch", "gromacs", "lammps", "namd"};
constexpr std::array kKinds{&model::kRoundTrip, &model::kSmallCopies, &model::kPageableCopies,
                            &model::kNeedlessWaits};

// Every fourth job moves to CPUs after its first run.
record::RunRecord MadeUpRun(std::uint32_t user, std::uint32_t number, std::mt19937& random) {
  const std::uint32_t job = number / kRunsOfAJob;
  const std::uint32_t turn = number % kRunsOfAJob;
  record::RunRecord run = job % 4 == 0 && turn > 0 ? TrialOnCpus(0, 3 + random() % 500 / 100.0)
                                                   : WastefulRun(0, 1 + (user + job) % 4);
  if (run.way == ExecutionPath::kGpu) run.findings[0].kind = *kKinds.at(job % 7 % kKinds.size());
  if (job % 4 > 1) run.verdict = model::Verdict::kGpu;
  run.submission.settled = run.submission.trial && turn > 1;
  run.submission.trial &= turn == 1;
  run.outcome = random() % 50 == 0 ? record::Outcome::kFailed : record::Outcome::kCompleted;
  run.job = number * kUsers + user;
  run.identity = {Format("{:016x}", job * 0x9e3779b97f4a7c15), Format("{:016x}", user)};
  run.end_unix_seconds -= std::int64_t{kRunsOfAJob - turn} * 86'400;
  run.submission.name = Format("parameter-sweep-{}", job);
  run.submission.account = Format("project{}", user % 60);
  run.submission.application = kApplications.at(job % kApplications.size());
  return run;
}

Result<> Fill(const SiteConfig& site, std::uint32_t runs) {
  if (const auto made = history::Index::Open(site.index); !made) return Pass(made);
  SqlFile index(site.index);
  std::mt19937 random(1);
  return index.Transact([&] {
    Result<> done;
    for (std::uint32_t i = 0; i < runs && done; ++i) {
      const uid_t uid = 200'000 + i % kUsers;
      const record::RunRecord run = MadeUpRun(i % kUsers, i / kUsers, random);
      const Path folder = history::Spool(site.spool).RecordFolder(uid);
      const std::string file = Format("{}.0.json", run.job);
      if (i < kUsers) {
        std::filesystem::create_directories(folder);
        done = WriteFile(folder / "empty", "");
      }
      std::filesystem::create_hard_link(folder / "empty", folder / file);
      done = done.and_then([&] { return history::AddRunRow(index, uid, file, run); });
    }
    return done;
  });
}

}  // namespace
}  // namespace sadvise

int main(int argc, char** argv) {
  using namespace sadvise;  // NOLINT(google-build-using-namespace)
  const auto runs = ParseNumber<std::uint32_t>(argc == 2 ? argv[1] : "");
  if (!runs) return 2;
  const auto done = LoadSiteConfig(SiteConfigPath()).and_then([&](const SiteConfig& site) {
    return Fill(site, *runs);
  });
  if (!done) std::fprintf(stderr, "fleet_fill: %s\n", done.error().message.c_str());
  return done ? 0 : 1;
}
