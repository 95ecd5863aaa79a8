// What sets one kind of change apart. Each is one file in changes/, and one line in
// advisor/record/changes.inc. All else is the same for every kind: a prediction earns one trial, a
// run must do the same work for less, and one that goes wrong is rolled back.
#pragma once

#include "advisor/placement/candidates.h"
#include "advisor/placement/choice.h"
#include "advisor/record/evidence.h"

namespace sadvise::placement {

using Environment = std::map<std::string, std::string>;
using Candidates = std::vector<record::CandidateChange>;

// A function may be left out unless it says otherwise.
struct ChangeKind {
  // Who may get it.

  // As in --offload-paths and --offload. A kind without a path leaves the job on its own GPUs.
  std::optional<ExecutionPath> path;
  // At submission: adds the job's candidates to `ticket.gpu_offers`, and their moves to `moves`.
  void (*propose)(const JobContext& job, record::Ticket& ticket, Moves& moves) = nullptr;
  // For a kind that keeps its candidates elsewhere in the ticket: those that `auto` may choose.
  Candidates (*open)(const record::Ticket& ticket) = nullptr;
  // Whether the candidate gives the job enough, by its last run as submitted.
  bool (*suffices)(const record::CandidateChange& candidate, const record::GpuUse& use) = nullptr;
  // No result means no trial. A kind without this function is tried without a prediction.
  std::optional<Estimate> (*predict)(const record::CandidateChange& candidate,
                                     const record::RunRecord& baseline) = nullptr;
  // What --offload=PATH does. Needed with a path; no result means that it does not apply.
  std::optional<Choice> (*by_name)(const Chooser& chooser) = nullptr;
  // For a kind that has no candidates, and is chosen only when nothing else changes the job.
  std::optional<Choice> (*last_resort)(const Chooser& chooser) = nullptr;

  // Its edit.

  // Whether it replaces the job's resource request by the candidate's move.
  bool moves = false;
  void (*set_variables)(const JobContext& job, const record::Evidence& evidence,
                        Environment& environment) = nullptr;
  // For the user: a candidate, as in "partition cpu, 8 cores"; and what follows "The next run".
  // Both are needed, but for the first in a kind that has no candidates.
  std::string (*describe)(const record::CandidateChange& candidate, const Moves& moves) = nullptr;
  std::string (*describe_next_run)(const Plan& plan) = nullptr;

  // Its proof, beside the signs of work: whether `run` shows that the change took effect. The
  // result is kSame if so, kUnchecked if there is nothing to compare, or else the doubt.
  record::WorkCheck (*check_effect)(const record::RunRecord& baseline,
                                    const record::RunRecord& run) = nullptr;

  // Its way back is to start again as submitted. This says why Slurm cannot do that, if so.
  std::string_view why_no_rollback;
  // For a choice that its owner named, which stays: adds to it what can be taken back, if anything.
  std::optional<RollbackPlan> (*add_to_named)(const JobContext& job,
                                              const record::CandidateChange& candidate,
                                              const record::Evidence& evidence,
                                              Environment& environment) = nullptr;
};

#define SADVISE_CHANGE(enumerator, name, definition) extern const ChangeKind definition;
#include "advisor/record/changes.inc"
#undef SADVISE_CHANGE

// For kNone, a kind with nothing set.
const ChangeKind& KindOf(record::Change change);

// Its key in Moves, if it replaces the job's resource request.
std::optional<Moves::key_type> MoveOf(const record::CandidateChange& candidate);

// For use in the kinds.

// Sets a variable for the script, and for its steps even under --export=NONE.
void Tell(Environment& environment, const char* name, std::string_view value);
// "partition gpu, shard:2"
std::string DescribeMove(const record::CandidateChange& candidate, const Moves& moves);
// "is tried on CPUs", or "stays on CPUs"
std::string TriedOrStaysOn(const Plan& plan, std::string_view where);
std::string TriedOrStaysOnItsGpus(const Plan& plan);

}  // namespace sadvise::placement
