// site_bench fill RUNS: writes that many records into the spool of $SADVISE_CONF. It needs root.
// site_bench ask RUNS:  times what the job_submit plugin does for those jobs, one after another.
//
// 500 users each have jobs that ran ten times: as submitted, batched and on CPUs. Each job
// therefore has a full ticket, and none is asked about twice in a row.
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <ctime>
#include <random>
#include <thread>

#include "advisor/history/spool.h"
#include "plugin/protocol/channel.h"
#include "plugin/protocol/site_config.h"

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
                  .tres_per_node = "gres:gpu:1",
                  .level = kAdapterLevel};
  for (int line = 0; line < 30; ++line) request.script += "module load cuda/12.4 # as usual\n";
  request.script += Format("srun ./heat --case {}\n", job);
  return request;
}

Result<> FillFor(const Spool& spool, std::uint32_t user, std::uint32_t jobs) {
  const Finding finding{"round_trip", 40, std::string(70, 'e'), "step(), heat.cu:88",
                        std::string(80, 'r')};
  for (std::uint32_t job = user; job < jobs; job += kUsers) {
    const Request request = JobNumber(job);
    for (std::uint32_t run = 0; run < kRunsOfAJob; ++run) {
      const Way way = run == 0 ? Way::kGpu : run == 1 ? Way::kBatch : Way::kCpu;
      const double seconds = way == Way::kGpu ? 100.123 : way == Way::kBatch ? 60.456 : 20.789;
      const Estimate time{seconds,       seconds,     seconds, Basis::kMeasured,
                          seconds / 100, seconds * 9, 1};
      RunRecord record{Recognise(request, {}, WordsOf(request), {}).identity,
                       Format("{:08x}{:08x}", job, run), job * kRunsOfAJob + run,
                       std::time(nullptr) - 1000 + run, way};
      record.measured = time;
      if (way == Way::kGpu) {
        record.batch = record.cpu = time;
        record.findings = {finding, finding};
      } else {
        record.submission.expected = record.submission.baseline = time;
      }
      if (auto done = spool.Publish({.id = record.job}, record); !done) return done;
    }
  }
  return {};
}

Result<> Fill(const SiteConfig& site, std::uint32_t jobs) {
  for (std::uint32_t user = 0; user < kUsers; ++user) {
    if (setresuid(kFirstUid + user, kFirstUid + user, 0) != 0) return Fail("it needs root");
    Result<> done = FillFor(Spool(site.spool), user, jobs);
    if (setresuid(0, 0, 0) != 0 || !done) return done;
  }
  return {};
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
  std::printf("added to a submission: median %.2f ms, p99 %.2f ms, most %.1f ms (%d of %d moved)\n",
              times[kQuestions / 2], times[kQuestions * 99 / 100], times.back(), moved, kQuestions);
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
