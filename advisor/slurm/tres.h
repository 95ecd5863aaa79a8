// Slurm's trackable resources: amounts of them, and their price.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace sadvise::slurm {

// By Slurm's names in lower case: "cpu", "mem" (in MiB), "node", "gres/gpu", "gres/gpu:a100".
using Tres = std::map<std::string, double, std::less<>>;

double AmountOf(const Tres& tres, std::string_view name);

// "cpu=4,mem=8G,gres/gpu=1". What cannot be read counts as 0.
Tres ParseTres(std::string_view text);

// Adds "gpu:a100:2(S:0-1),shard:8", each both with and without its type.
void AddGres(std::string_view list, Tres& tres);
// The same, but a type keeps its case. Slurm ignores that in limits and weights, but not when it
// looks for a node.
void AddGresAsSpelled(std::string_view list, Tres& tres);

// A partition's TRESBillingWeights.
struct BillingWeights {
  Tres weights;            // empty: the site has none
  bool largest = false;    // PriorityFlags=MAX_TRES: only the dearest resource counts
  bool adds_gres = false;  // MAX_TRES_GRES: GPUs and the like come on top of that

  // Without weights a GPU counts as 32 cores.
  double Billing(const Tres& tres) const;
};

// "CPU=1.0,Mem=0.25G,GRES/gpu=16", where 0.25G means 0.25 for each GiB.
Tres ParseWeights(std::string_view text);

inline constexpr double kCoresPerGpu = 32;

}  // namespace sadvise::slurm
