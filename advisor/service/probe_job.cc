#include "advisor/service/probe_job.h"

#include <unistd.h>

#include <algorithm>
#include <thread>

#include "advisor/history/parts.h"
#include "advisor/history/spool.h"
#include "advisor/slurm/commands.h"
#include "common/profile/summary_io.h"
#include "common/protocol/site_config.h"

namespace sadvise::service {
namespace {

constexpr std::chrono::minutes kProbePatience{2};
constexpr std::chrono::milliseconds kProbePause{500};
constexpr std::string_view kSeesStagingFolder = "the stage is in reach";

// The staging folder is where a CUDA program would leave its trace.
std::string ProbeScript() {
  return Format(R"(srun sh -c 'test -w "${}" && echo {}; sleep 1')", kStagingVariable,
                kSeesStagingFolder);
}

Result<> AwaitProbe(const std::string& job) {
  const auto deadline = std::chrono::steady_clock::now() + kProbePatience;
  while (true) {
    const auto state =
        slurm::RunSlurm({"squeue", "--noheader", "--format=%T (%r)", "--jobs=" + job});
    if (state && Trim(*state).empty()) return {};
    if (std::chrono::steady_clock::now() > deadline) {
      static_cast<void>(slurm::RunSlurm({"scancel", job}));
      return Fail("job {} was cancelled after two minutes, as {}; name an idle partition after --",
                  job, state ? Trim(*state) : state.error().message);
    }
    std::this_thread::sleep_for(kProbePause);
  }
}

std::vector<NodeSummary> ReadProbeParts(const Path& folder) {
  std::vector<NodeSummary> parts;
  for (const Path& file : history::PartsIn(folder)) {
    auto part = ReadFile(file, kMaxSummaryBytes).and_then([&](const std::string& text) {
      return ParseNodeSummary(text, file);
    });
    if (part && part->job) parts.push_back(*std::move(part));
  }
  return parts;
}

std::string WhyNoProfile(const Result<std::string>& output, const Path& spool) {
  if (!output) {
    return Format("it could not write to {}; mount the spool on its node, with mode 3773",
                  spool.string());
  }
  for (const std::string_view line : Split(*output, "\n")) {
    if (line != kSeesStagingFolder) return Format("its output says \"{}\"", line);
  }
  return "its node does not load the SPANK plugin, has the kill switch set or names another spool; "
         "run `sadvise doctor` there, and see slurmd's log";
}

void JudgeProbe(const std::string& job, const std::vector<NodeSummary>& parts,
                const Result<std::string>& output, const Path& spool, Checks& checks) {
  const auto batch = std::ranges::find_if(
      parts, [](const NodeSummary& part) { return part.job && part.job->step == kBatchStep; });
  std::string fault;
  if (batch == parts.end() || !batch->job || parts.size() < 2) {
    fault = WhyNoProfile(output, spool);
  } else if (output.value_or("").find(kSeesStagingFolder) == std::string::npos) {
    fault = "it cannot write to its stage; set `stage` in sadvise.conf to a folder that jobs see";
  } else if (std::ranges::none_of(
                 parts, [](const NodeSummary& part) { return !part.usage.programs.empty(); })) {
    fault = "the sampler did not run; check that its node has bin/sadvise-node";
  } else {
    checks.push_back({"job", Health::kOk, Format("job {} was profiled on {}", job, batch->host)});
    checks.Expect("job", record::ParseTicket(batch->job->ticket, "").has_value(),
                  "slurmctld asked the service about it",
                  "slurmctld got no answer from the service, so no job is changed; see their logs");
    if (batch->job->resources.gpus == 0) return;
    checks.Expect("job", !batch->usage.gpus.empty(),
                  Format("GPUs sampled: {}", batch->usage.gpus.size()),
                  "NVML showed none of its GPUs; check that nvidia-smi works in a job there",
                  Health::kWarning);
    return;
  }
  checks.push_back({"job", Health::kFault, Format("job {} was not profiled: {}", job, fault)});
}

Result<> Probe(const SiteConfig& site, const std::vector<std::string>& options, Checks& checks) {
  // The one folder that we know both hosts to share.
  const Path output = site.spool / Format("doctor.{}.{}.out", getuid(), getpid());
  std::vector<std::string> command{"sbatch", "--job-name=sadvise-doctor", "--time=2", "--chdir=/"};
  command.insert(command.end(), options.begin(), options.end());
  command.insert(command.end(), {"--parsable", "--offload=advise", "--output=" + output.string(),
                                 "--error=" + output.string(), "--wrap=" + ProbeScript()});
  const auto answer = slurm::RunSlurm(command);
  if (!answer) {
    return Fail("{}; any options that it needs go after --", answer.error().message);
  }
  const std::string job(Trim(answer->substr(0, answer->find(';'))));
  const auto id = ParseNumber<std::uint32_t>(job);
  if (!id) return Fail("sbatch gave no job id; leave out options such as --test-only");
  Result<> ended = AwaitProbe(job);
  const auto text = ReadFile(output, std::size_t{1} << 20);
  unlink(output.c_str());
  if (!ended) return ended;
  JudgeProbe(job, ReadProbeParts(history::Spool(site.spool).JobFolder(getuid(), *id)), text,
             site.spool, checks);
  return {};
}

}  // namespace

std::vector<Check> RunProbeJob(const std::vector<std::string>& sbatch_options) {
  Checks checks;
  const Result<> ran = LoadSiteConfig(SiteConfigPath()).and_then([&](const SiteConfig& site) {
    return Probe(site, sbatch_options, checks);
  });
  if (!ran) checks.push_back({"job", Health::kFault, ran.error().message});
  return checks;
}

}  // namespace sadvise::service
