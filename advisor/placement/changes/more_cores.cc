// Gives a job whose GPU waits for its threads more cores, up to its GPUs' share of the node.
#include <algorithm>
#include <cmath>

#include "advisor/placement/speedups.h"

namespace sadvise::placement {
namespace {

// Beside the whole share, which may cost more than it gains.
constexpr std::uint64_t kModestFactor = 4;
// Assumed: of the work that fills the cores, the share that more of them can divide.
constexpr double kParallelShare = 0.85;
// Each further thread of a pool has to be started and waited for at every loop. LAMMPS was slower
// on 16 threads than on 8.
constexpr double kShareForEachThread = 0.015;
// A job's helper threads always queue a little.
constexpr double kLeastCrowding = 1.4;

// What the job may take of any node that could hold it, and leave the other GPUs theirs.
slurm::Tres ShareOfNode(const JobContext& job) {
  const auto gpus = static_cast<double>(job.resources.gpus);
  slurm::Tres wanted;
  for (const std::string& gres : job.resources.gpu_gres) slurm::AddGres(gres, wanted);
  slurm::Tres share;
  for (const slurm::Tres& node : slurm::SourceOf(job.request, job.site.cluster).NodesFor(wanted)) {
    for (const char* name : {"cpu", "mem"}) {
      const double part = std::floor(slurm::AmountOf(node, name) * gpus /
                                     std::max(slurm::AmountOf(node, "gres/gpu"), gpus));
      double& least = share.try_emplace(name, part).first->second;
      least = std::min(least, part);
    }
  }
  return share;
}

// What a script only prints does not count.
record::ScriptThreads ThreadsOf(const JobContext& job) {
  constexpr std::array kCoreCounts{"SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE", "(nproc)"};
  constexpr std::array kThreadCounts{"_NUM_THREADS=", "-ntomp", "-threads"};
  bool fixed = job.request.variables.contains("OMP_NUM_THREADS");
  bool prints = false;
  for (const std::string& word : job.words) {
    prints = word == "echo" || word == "printf" || (prints && word != "\n");
    if (prints) {
      prints = word.back() != ';' && word != "&&" && word != "|";
      continue;
    }
    const auto has = [&](const char* text) { return Contains(word, text); };
    if (std::ranges::any_of(kCoreCounts, has)) return record::ScriptThreads::kAsCores;
    fixed |= word == "-nt" || std::ranges::any_of(kThreadCounts, has);
  }
  return fixed ? record::ScriptThreads::kFixed : record::ScriptThreads::kUnsaid;
}

// A move drops how GPUs are bound and clocked. It also names a number of tasks, by which some
// frameworks then divide their GPUs, and mpirun counts its slots.
std::string WhatAMoveWouldUpset(const JobContext& job) {
  const slurm::RequestedResources& had = job.resources;
  const Request& request = job.request;
  if (had.shares_gpu) return "it has only a part of a GPU";
  if (had.gpus > 1 && request.tasks != 1) return "it has several GPUs, and not --ntasks=1";
  if (Contains(request.script, "--gpu-freq") || Contains(request.submit_line, "--gpu-freq"))
    return "it has --gpu-freq";
  if (request.tasks == 0 && had.cores > std::max(request.cpus_per_task, 1U) &&
      slurm::NamesCommand(job.words, {"mpirun", "mpiexec*"}))
    return "mpirun takes its number of ranks from the cores (see --ntasks)";
  if (slurm::FixesCoresOfAStep(job.words)) return "an srun inside it names its own number of cores";
  return slurm::WhatWouldBreak(request, job.words, false);
}

Result<Move> MoveToCores(const JobContext& job, std::uint64_t cores, std::uint64_t held,
                         const slurm::Tres& share) {
  constexpr const char* kHasItsShare = "it would take more than its GPUs' share of a node";
  if (cores <= held) return Fail("{}", kHasItsShare);
  Result<Move> move = MoveTo(
      job,
      {{job.association.partition}, job.resources.gpu_gres, static_cast<std::uint32_t>(cores)});
  if (move && (std::uint64_t{move->tasks} * move->cpus_per_task <= held ||
               slurm::AmountOf(TresOf(*move, job), "mem") >
                   std::max<double>(slurm::AmountOf(share, "mem"), job.resources.memory_mb)))
    return Fail("{}", kHasItsShare);
  return move;
}

void Propose(const JobContext& job, record::Ticket& ticket, Moves& moves) {
  if (!job.Allows(Speedup::kMoreCores) || job.request.script.empty() || !job.resources.UsesGpu())
    return;
  ticket.cores_obstacle = WhatAMoveWouldUpset(job);
  if (!ticket.cores_obstacle.empty()) return;
  const slurm::Tres share = ShareOfNode(job);
  const auto most = static_cast<std::uint64_t>(slurm::AmountOf(share, "cpu"));
  const std::uint64_t threads = slurm::SourceOf(job.request, job.site.cluster).threads;
  const std::uint64_t held = (job.resources.cores + threads - 1) / threads * threads;
  const std::size_t others = moves.size();
  for (const std::uint64_t cores : std::set{std::min(kModestFactor * held, most), most}) {
    const Result<Move> move = MoveToCores(job, cores, held, share);
    if (!move) {
      if (moves.size() == others) ticket.cores_obstacle = move.error().message;
      return;
    }
    record::CandidateChange candidate = CandidateOf(record::Change::kMoreCores, *move, job);
    candidate.cores = move->tasks * move->cpus_per_task;
    candidate.threads = ThreadsOf(job);
    moves[{candidate.change, candidate.Variant()}] = *move;
    ticket.gpu_offers.push_back(std::move(candidate));
  }
}

bool IsCrowded(const model::CoreUse& use) { return use.wanted >= kLeastCrowding * use.held; }

// OpenMP starts a thread for each core unless it is told otherwise. Threads that queue already gain
// nothing from a larger pool.
bool HasPoolThatGrows(record::ScriptThreads threads, const model::CoreUse& use) {
  return threads == record::ScriptThreads::kUnsaid && use.has_thread_pool && !IsCrowded(use);
}

// Amdahl's law, over the time for which the GPU waited with the cores full. It may gain nothing.
std::optional<Estimate> Predict(const record::CandidateChange& candidate,
                                const record::RunRecord& baseline) {
  if (!baseline.cores || baseline.measured.seconds <= 0) return std::nullopt;
  const model::CoreUse& use = *baseline.cores;
  const bool grows = candidate.threads == record::ScriptThreads::kAsCores ||
                     HasPoolThatGrows(candidate.threads, use);
  if (!grows && !IsCrowded(use)) return std::nullopt;
  const double used = grows ? candidate.cores : std::min<double>(candidate.cores, use.wanted);
  if (used <= use.held) return std::nullopt;
  const double wall = baseline.measured.seconds;
  const double at_best = std::min(use.full_seconds, wall) * (1 - use.held / used);
  const double lost =
      grows ? kShareForEachThread * (used / use.held - 1) * std::min(use.full_seconds, wall) : 0;
  Estimate estimate =
      record::Scaled(baseline.measured, 1 - std::max(0.0, kParallelShare * at_best - lost) / wall);
  estimate.low = wall - at_best;
  estimate.high = wall;
  estimate.basis = Basis::kModelled;
  return estimate;
}

// Only for a program that is known to need it: GROMACS stops if the variable and its options
// differ.
void SetVariables(const JobContext& job, const record::Evidence& evidence,
                  Environment& environment) {
  const record::RunRecord& baseline = *evidence.Baseline();
  const policy::Application* ran =
      job.site.policy.ApplicationNamed(baseline.submission.application);
  if (ran == nullptr || ran->threads_variable.empty() || !baseline.cores ||
      !HasPoolThatGrows(ThreadsOf(job), *baseline.cores))
    return;
  environment[Format("{}{}", kCarriedSettingPrefix, ran->threads_variable)] =
      environment.at("SLURM_CPUS_PER_TASK");
}

}  // namespace

const ChangeKind kMoreCoresChange{
    .propose = Propose,
    .predict = Predict,
    .moves = true,
    .set_variables = SetVariables,
    .describe = DescribeSpeedups,
    .describe_next_run = TriedOrStaysWithSpeedups,
};

}  // namespace sadvise::placement
