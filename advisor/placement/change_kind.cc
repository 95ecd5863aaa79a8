#include "advisor/placement/change_kind.h"

#include "common/base/quantities.h"

namespace sadvise::placement {

const ChangeKind& KindOf(record::Change change) {
  static constexpr ChangeKind kUnchanged;
  static constexpr std::array kKinds{
      &kUnchanged,
#define SADVISE_CHANGE(enumerator, name, definition) &(definition),
#include "advisor/record/changes.inc"
#undef SADVISE_CHANGE
  };
  return *kKinds.at(static_cast<std::size_t>(change));
}

std::optional<Moves::key_type> MoveOf(const record::CandidateChange& candidate) {
  const record::Change change = candidate.cores > 0 ? record::Change::kMoreCores : candidate.change;
  if (!KindOf(change).moves) return std::nullopt;
  return Moves::key_type{change, candidate.Variant()};
}

void Tell(Environment& environment, const char* name, std::string_view value) {
  environment[name] = environment[Format("{}{}", kCarriedPrefix, name)] = value;
}

std::string DescribeMove(const record::CandidateChange& candidate, const Moves& moves) {
  const Move& move = moves.at({candidate.change, candidate.gres});
  return Format(
      "partition {}, {}", move.partition,
      candidate.gres.empty() ? FormatCores(move.tasks * move.cpus_per_task) : candidate.gres);
}

std::string TriedOrStaysOn(const Plan& plan, std::string_view where) {
  return Format("{} on {}", plan.trial ? "is tried" : "stays", where);
}

std::string TriedOrStaysOnItsGpus(const Plan& plan) {
  return TriedOrStaysOn(plan, plan.candidate.gres);
}

}  // namespace sadvise::placement
