// Evolution and contagion.
#pragma once

#include "tests/workloads/suite/suite.h"

inline constexpr std::size_t kTaxa = 64;

// Felsenstein's pruning at one node. The children of node n are 2n and 2n + 1.
struct Prune {
  const double* changes;  // 4 by 4 for each branch
  double* likelihoods;    // by node, base and site
  std::size_t node, sites;
  ANYWHERE void operator()(std::size_t site) const {
    const auto below = [&](std::size_t child, std::size_t base) {
      const double* row = changes + 16 * child + 4 * base;
      const double* at = likelihoods + 4 * child * sites + site;
      return row[0] * at[0] + row[1] * at[sites] + row[2] * at[2 * sites] + row[3] * at[3 * sites];
    };
    for (std::size_t base = 0; base < 4; ++base)
      likelihoods[(4 * node + base) * sites + site] =
          below(2 * node, base) * below(2 * node + 1, base);
  }
};

// A tree's likelihood under proposed branch lengths. Each node uploads its two matrices and is one
// launch. Batched, a proposal is one graph between two pinned copies.
inline double Phylogeny(unsigned sites, unsigned proposals) {
  const std::size_t per_node = std::size_t{4} * sites;
  Field<double> changes(2 * kTaxa * 16, batched ? Pinned::kYes : Pinned::kNo);
  Field<double> root(per_node, batched ? Pinned::kYes : Pinned::kNo);
  auto* tree = Allocate<double>(2 * kTaxa * per_node);
  ForEach(2 * kTaxa * per_node, FillRandomly<double>{tree, 0});
  (on_cpu ? root.host : root.data) = tree + per_node;
  cudaStream_t stream = batched ? NewStream() : nullptr;
  const auto prune = [&] {
    for (std::size_t node = kTaxa - 1; node > 0; --node) {
      if (!on_cpu && !batched) {
        Check(cudaMemcpy(changes.data + 32 * node, changes.host + 32 * node, 32 * sizeof(double),
                         cudaMemcpyHostToDevice));
      }
      ForEach(sites, Prune{changes.data, tree, node, sites}, stream);
    }
  };
  cudaGraphExec_t graph = batched ? Capture(stream, prune) : nullptr;
  double fit = 0;
  for (unsigned proposal = 0; proposal < proposals; ++proposal) {
    for (std::size_t at = 0; at < changes.count; at += 16) {
      const double kept = std::exp(-Uniform(proposal * changes.count + at) + 1e-6 * fit / sites);
      for (std::size_t i = 0; i < 16; ++i)
        changes.host[at + i] = (1 - kept) / 4 + (i % 5 == 0 ? kept : 0);
    }
    if (batched) changes.Up();
    if (batched) Wait();
    batched ? Check(cudaGraphLaunch(graph, stream)) : prune();
    if (batched) Wait();
    root.Down();
    fit = 0;
    for (const double* at = root.host; at < root.host + sites; ++at)
      fit += std::log(at[0] + at[per_node / 4] + at[per_node / 2] + at[3 * per_node / 4]);
  }
  return fit;
}

// A state counts the days since infection: 0 is susceptible, up to 7 infectious, up to 40 immune.
// People meet within towns of 4096.
struct MeetPeople {
  const unsigned char* today;
  unsigned char* tomorrow;
  std::uint32_t seed;
  ANYWHERE void operator()(std::size_t i) const {
    bool caught = false;
    for (unsigned contact = 0; contact < 2; ++contact) {
      const std::uint32_t draw = 2 * (seed + i) + contact;
      const unsigned met = today[i ^ static_cast<int>(Uniform(draw) * 4096)];
      caught |= (met - 1 < 7) & (Uniform(~draw) < 0.2F);
    }
    tomorrow[i] = (today[i] + static_cast<int>(caught | (today[i] != 0))) % 41;
  }
};

// Agents in managed memory, whom the host counts every day. Batched, they live on the device, and
// the host counts a pinned copy.
inline double Epidemic(unsigned people, unsigned days) {
  const bool managed = !on_cpu && !batched;
  unsigned char* today = managed ? nullptr : Allocate<unsigned char>(std::size_t{2} * people);
  if (managed) Check(cudaMallocManaged(&today, std::size_t{2} * people));
  unsigned char* tomorrow = today + people;
  unsigned char* seen = today;
  if (batched) Check(cudaMallocHost(&seen, people));
  for (unsigned i = 0; i < people; ++i) seen[i] = i % 100 == 0 ? 1 : 0;
  if (batched) Check(cudaMemcpy(today, seen, people, cudaMemcpyHostToDevice));
  double sick_days = 0;
  for (unsigned day = 0; day < days; ++day) {
    ForEach(people, MeetPeople{today, tomorrow, day * people});
    std::swap(today, tomorrow);
    batched ? Check(cudaMemcpy(seen, today, people, cudaMemcpyDeviceToHost)) : Wait();
    if (!batched) seen = today;
    unsigned sick = 0;
    for (std::size_t i = 0; i < people; ++i) sick += seen[i] - 1U < 7 ? 1 : 0;
    sick_days += sick;
  }
  return sick_days;
}
