#include "advisor/decide/offers.h"

namespace sadvise {
namespace {

constexpr std::uint32_t kMostGpusOffered = 16;

ChangeOffer OfferOf(Change change, const Move& move, const Dossier& job) {
  const Partition& source = SourceOf(job.request, job.site.cluster);
  const Partition& target = job.site.cluster.partitions.at(move.partition);
  const Tres tres = TresOf(move, job);
  const bool whole_node = job.request.exclusive || target.whole_nodes;
  return {.change = change,
          .gres = change == Change::kCpu ? "" : move.gres.front(),
          .billing = target.tariff.Billing(whole_node ? target.WholeNodeFor(tres) : tres),
          .wait_seconds = std::max(target.wait_seconds - source.wait_seconds, 0.0),
          .gpus = static_cast<std::uint32_t>(AmountOf(tres, "gres/gpu"))};
}

// Of a job that asks for part of a GPU, where the site has no weights to say what that costs.
std::optional<double> BillingOfSlice(const Dossier& job) {
  const Demand& demand = job.demand;
  if (demand.gpu_gres.empty() || (!demand.shares_gpu && demand.gpu_share == 1)) return std::nullopt;
  const Tres tres = demand.AsTres();
  double gpus = demand.gpu_share * (demand.shares_gpu ? demand.nodes : AmountOf(tres, "gres/gpu"));
  for (const Slice& slice : job.site.policy.slices) {
    if (slice.to == job.standing.partition && slice.gres == demand.gpu_gres.front() &&
        !demand.whole_nodes)
      gpus = slice.share * demand.nodes;
  }
  return AmountOf(tres, "cpu") + kCoresPerGpu * gpus;
}

void OfferCpus(const Dossier& job, Ticket& ticket, Moves& moves) {
  const Result<Move> move = MoveToCpus(job);
  if (move) {
    ticket.cpu = OfferOf(Change::kCpu, *move, job);
    moves[{Change::kCpu, ""}] = *move;
  } else {
    ticket.cpu_obstacle = move.error().message;
  }
  const Route* route = RouteOf(job, false);
  if (route != nullptr) {
    ticket.cpu_partition = route->to;
    ticket.cpu_cores = route->cores;
  }
  // The verdict weighs CPUs even for a job that cannot move, and must do so in the same money.
  const auto& partitions = job.site.cluster.partitions;
  const Tariff& source = SourceOf(job.request, job.site.cluster).tariff;
  const Tariff& target = partitions.contains(ticket.cpu_partition)
                             ? partitions.at(ticket.cpu_partition).tariff
                             : source;
  if (source.weights.empty()) ticket.billing = BillingOfSlice(job);
  if (source.weights.empty() && target.weights.empty()) {
    ticket.cpu.billing.reset();
    return;
  }
  if (!ticket.billing) ticket.billing = source.Billing(job.demand.AsTres());
  const double cores = (route != nullptr ? route->cores : kCoresPerGpu) * job.demand.nodes;
  if (!move) {
    ticket.cpu.billing = target.Billing(
        {{"cpu", std::max<double>(cores, job.demand.cores)}, {"mem", job.demand.memory_mb}});
  }
}

}  // namespace

Moves MakeOffers(const Dossier& job, Ticket& ticket) {
  Moves moves;
  OfferCpus(job, ticket, moves);
  const auto add = [&](Change change, const Result<Move>& move) -> ChangeOffer* {
    if (!move) {
      if (change != Change::kFewerGpus) ticket.gpu_obstacle = move.error().message;
      return nullptr;
    }
    ChangeOffer& offer = ticket.gpu_offers.emplace_back(OfferOf(change, *move, job));
    moves[{change, offer.gres}] = *move;
    return &offer;
  };
  if (job.options.paths.contains(Way::kGpu) && !job.demand.UsesGpu()) {
    add(Change::kToGpu, MoveToGpus(job));
  }
  if (job.options.paths.contains(Way::kShared)) {
    ticket.gpu_obstacle = Format("the site shares no GPUs of partition {}", job.standing.partition);
    for (const Slice& slice : job.site.policy.slices) {
      if (slice.from != job.standing.partition || moves.contains({Change::kShared, slice.gres}))
        continue;
      ChangeOffer* offer = add(Change::kShared, MoveToSlice(job, slice));
      if (offer == nullptr) continue;
      offer->gpu_memory_mb = slice.memory_mb;
      offer->share = slice.share;
      if (job.site.cluster.partitions.at(slice.to).tariff.weights.empty()) {
        offer->billing = job.demand.cores + kCoresPerGpu * slice.share;
      }
    }
  }
  if (!ticket.gpu_offers.empty()) ticket.gpu_obstacle.clear();
  if (job.rule.drop_unused_gpus && job.demand.gpus <= kMostGpusOffered) {
    for (std::uint32_t gpus = 1; gpus < job.demand.gpus; ++gpus) {
      ChangeOffer* offer = add(Change::kFewerGpus, MoveToFewerGpus(job, gpus));
      if (offer != nullptr && offer->billing &&
          SourceOf(job.request, job.site.cluster).tariff.weights.empty())
        *offer->billing -= kCoresPerGpu * gpus * (1 - job.demand.gpu_share);
    }
  }
  return moves;
}

}  // namespace sadvise
