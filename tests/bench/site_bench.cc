// site_bench fill RUNS: puts that many runs into the index and the spool of $SADVISE_CONF, as root.
// site_bench ask RUNS:  times what the job_submit plugin does for those jobs, one after another.
//
// 500 users each have jobs that ran ten times: as submitted, batched and on CPUs. Each job
// therefore has a full ticket, and none is asked about twice in a row. Indexing them one by one
// takes minutes, so the rows of one job are copied, and a user's files are links to one.
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <random>
#include <thread>

#include "advisor/history/index.h"
#include "advisor/history/spool.h"
#include "advisor/model/finding_rules.h"
#include "common/protocol/channel.h"
#include "common/protocol/site_config.h"

namespace sadvise {
namespace {

constexpr std::uint32_t kUsers = 500;
constexpr std::uint32_t kFirstUid = 200'000;
constexpr std::uint32_t kRunsOfAJob = 10;
constexpr int kQuestions = 10'000;

Request JobNumber(std::uint32_t job) {
  Request request{.uid = kFirstUid + job % kUsers,
                  .options = {{"offload", "auto"}, {"offload-paths", "cpu,batch"}},
                  .script = "#!/bin/bash\n#SBATCH --gres=gpu:1\n",
                  .tres_per_node = "gres:gpu:1"};
  for (int line = 0; line < 30; ++line) request.script += "module load cuda/12.4 # as usual\n";
  request.script += Format("srun ./heat --case {}\n", job);
  return request;
}

record::JobIdentity IdentityOf(std::uint32_t job) {
  const Request request = JobNumber(job);
  return record::Identify(request, {}, slurm::WordsOf(request), {}).identity;
}

record::RunRecord RunNumber(std::uint32_t run) {
  const model::Finding finding{model::kRoundTrip, 40, std::string(70, 'e'), "step(), heat.cu:88",
                               std::string(80, 'r')};
  const ExecutionPath way = run == 0   ? ExecutionPath::kGpu
                            : run == 1 ? ExecutionPath::kBatch
                                       : ExecutionPath::kCpu;
  const double seconds = way == ExecutionPath::kGpu     ? 100.123
                         : way == ExecutionPath::kBatch ? 60.456
                                                        : 20.789;
  const Estimate time{seconds, seconds, seconds, Basis::kMeasured, seconds / 100, seconds * 9, 1};
  record::RunRecord record{IdentityOf(0), Format("{:016x}", run), run,
                           std::time(nullptr) - 1000 + run, way};
  record.measured = time;
  record.ending.rehearsal = DryRun::kPassed;
  record.ending.signs = {0,    2000,           record::CountWords("epoch 1 loss 0.5"),
                         9000, 9000,           0,
                         1,    20000,          0,
                         99.5, {"python3.11"}, {"python3"}};
  record.submission = {
      record.end_unix_seconds - 100, "job.sh", "physics", "gpu", "", record.identity.key};
  record.submission.reason = std::string(80, 'w');
  if (way == ExecutionPath::kGpu) {
    record.batch = record.cpu = time;
    record.findings = {finding, finding};
  } else {
    record.submission.expected = record.submission.baseline = time;
  }
  return record;
}

Result<> IndexOneJobOfRoot(const Path& file) {
  history::Index::NewFiles new_files;
  for (std::uint32_t run = 0; run < kRunsOfAJob; ++run)
    new_files[Format("{}", run)] = RunNumber(run);
  return history::Index::Open(file).and_then([&](const std::unique_ptr<history::Index>& index) {
    return index->Add(0, new_files).and_then([&] { return index->Refresh(0); });
  });
}

Result<> CopyJob(SqlFile& index, const history::Spool& spool, std::uint32_t job) {
  static const std::string first_key = IdentityOf(0).key;
  const uid_t uid = kFirstUid + job % kUsers;
  const Path folder = spool.RecordFolder(uid);
  const Path first = folder / Format("{}.0.json", job % kUsers * kRunsOfAJob);
  for (std::uint32_t run = job < kUsers ? 1 : 0; run < kRunsOfAJob; ++run) {
    const Path name = folder / Format("{}.0.json", job * kRunsOfAJob + run);
    if (link(first.c_str(), name.c_str()) != 0) return Fail("{}", LastSystemError());
  }
  const SqlFile::Row copy{Format("{}", uid), IdentityOf(job).key, first_key,
                          Format("{}", job * kRunsOfAJob)};
  return index
      .Run(
          "INSERT INTO runs SELECT ?1, (job + ?4) || '.0.json', ?2, shape, change, ended, job + ?4,"
          " token || ?4, outcome, replace(record, ?3, ?2) FROM runs WHERE uid = 0",
          copy)
      .and_then([&] {
        return index.Run(
            "INSERT INTO jobs SELECT ?1, ?2, shape, 0, family, ended, sized,"
            " replace(records, ?3, ?2) FROM jobs WHERE uid = 0",
            copy);
      });
}

Result<> FillFor(SqlFile& index, const history::Spool& spool, std::uint32_t user,
                 std::uint32_t jobs) {
  if (setresuid(kFirstUid + user, kFirstUid + user, 0) != 0) return Fail("it needs root");
  Result<> done = spool.Publish({.id = user * kRunsOfAJob}, RunNumber(0));
  if (setresuid(0, 0, 0) != 0) return Fail("it cannot become root again");
  for (std::uint32_t job = user; done && job < jobs; job += kUsers)
    done = CopyJob(index, spool, job);
  return done;
}

Result<> Fill(const SiteConfig& site, std::uint32_t jobs) {
  Result<> done = IndexOneJobOfRoot(site.index);
  SqlFile index(site.index);
  for (const char* sql : {"PRAGMA journal_mode = OFF", "PRAGMA synchronous = OFF"}) {
    done = done.and_then([&] { return index.Run(sql); });
  }
  for (std::uint32_t user = 0; done && user < kUsers; ++user) {
    done = index.Transact([&] { return FillFor(index, history::Spool(site.spool), user, jobs); });
  }
  // No submission reads these, but a run without one would be indexed again.
  return done.and_then([&] {
    return index.Run("INSERT INTO tallies (uid, file) SELECT uid, file FROM runs WHERE uid > 0");
  });
}

Result<> Ask(const SiteConfig& site, std::uint32_t jobs) {
  using Clock = std::chrono::steady_clock;
  ServiceClient client(site.socket, std::chrono::seconds(1));
  std::mt19937 random(1);
  std::vector<double> times;
  int moved = 0;
  for (int i = 0; i < kQuestions; ++i) {
    const Request request = JobNumber(random() % jobs);
    const Clock::time_point start = Clock::now();
    const auto edit = client.Ask(request);
    times.push_back(std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    if (!edit) return Pass(edit);
    moved += edit->move.partition.empty() ? 0 : 1;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));  // 500 a second is a flood for Slurm
  }
  std::ranges::sort(times);
  // The count of times below a quantile is binomial, which gives the ranks of its interval.
  const auto quantile = [&](double share) {
    const double spread = 1.96 * std::sqrt(kQuestions * share * (1 - share));
    const auto at = [&](double off) { return times[std::lround(kQuestions * share + off)]; };
    return Format("{:.2f} ms ({:.2f} to {:.2f})", at(0), at(-spread), at(spread));
  };
  std::printf("added to a submission: median %s, p99 %s, most %.1f ms; %d of %d moved\n",
              quantile(0.5).c_str(), quantile(0.99).c_str(), times.back(), moved, kQuestions);
  if (moved < kQuestions)
    return Fail("some jobs were judged without their past; the times are void");
  return {};
}

}  // namespace
}  // namespace sadvise

int main(int argc, char** argv) {
  using namespace sadvise;  // NOLINT(google-build-using-namespace)
  const std::uint32_t jobs =
      ParseNumber<std::uint32_t>(argc == 3 ? argv[2] : "").value_or(0) / kRunsOfAJob;
  if (jobs == 0) return 2;
  const auto done = LoadSiteConfig(SiteConfigPath()).and_then([&](const SiteConfig& site) {
    return std::string_view(argv[1]) == "fill" ? Fill(site, jobs) : Ask(site, jobs);
  });
  if (!done) std::fprintf(stderr, "site_bench: %s\n", done.error().message.c_str());
  return done ? 0 : 1;
}
