#include "common/reduce/reducer.h"

#include <algorithm>
#include <bit>

namespace sadvise::reduce {
namespace {

// Past these, a kernel still counts in the totals, but is not listed by name; a stream or a thread
// is not counted.
constexpr std::size_t kMaxDistinct = 4096;
constexpr std::size_t kMaxNameLength = 512;
// A launch takes microseconds. A longer one loads or compiles its kernel, unless it waits for room
// in the queue, and then the GPU's own work covers it.
constexpr std::uint64_t kLoadingLaunchNs = 1'000'000;

constexpr auto kCopyNames =
    Names("copy to the GPU", "copy from the GPU", "copy within a GPU", "copy between GPUs");

std::uint32_t SizeClass(std::uint64_t size) {
  return static_cast<std::uint32_t>(std::bit_width(size));
}

}  // namespace

bool Reducer::Accept(const Interval& time) {
  const bool valid = time.start_ns != 0 && time.end_ns >= time.start_ns;
  if (!valid) ++trace_.dropped;
  return valid;
}

void Reducer::NoteQueue(const Queue& queue) {
  if (streams_.size() < kMaxDistinct) streams_.insert({queue.device, queue.stream});
}

void Reducer::Add(const KernelEvent& event) {
  if (!Accept(event.time)) return;
  const EventTotals one{.count = 1, .bytes = 0, .ns = event.time.Ns()};
  trace_.kernels += one;
  if (event.in_graph) trace_.graph_kernels += one;
  devices_[event.queue.device] += one;
  const bool collective = IsCollective(event.name);
  if (collective) {
    trace_.collectives += one;
  } else {
    GridGroup& grid = grids_[SizeClass(event.blocks)];
    grid.tally += one;
    grid.blocks += event.blocks;
    grid.threads += event.blocks * event.block_threads;
  }
  const std::string_view name = event.name.substr(0, kMaxNameLength);
  auto known = kernels_.find(name);
  if (known == kernels_.end() && kernels_.size() < kMaxDistinct) {
    known = kernels_.emplace(name, KernelGroup{std::string(name)}).first;
  }
  if (known != kernels_.end()) {
    known->second.tally += one;
    known->second.blocks += event.blocks;
  }
  recent_.Add(event.queue, event.time,
              known != kernels_.end() ? std::string_view(known->first) : "kernel");
  NoteQueue(event.queue);
  const bool narrow = event.blocks > 0 && event.blocks <= kNarrowBlocks && !collective;
  splitter_.Add(narrow ? TimeSplitter::kNarrowKernel : TimeSplitter::kKernel, event.time);
}

void Reducer::Add(const CopyEvent& event) {
  if (!Accept(event.time)) return;
  copies_[{event.direction, event.host_memory, SizeClass(event.bytes)}] +=
      {1, event.bytes, event.time.Ns()};
  NoteQueue(event.queue);
  recent_.Add(event.queue, event.time, kCopyNames.at(static_cast<std::size_t>(event.direction)));
  splitter_.Add(TimeSplitter::kDeviceCopy, event.time);
}

void Reducer::Add(const MemsetEvent& event) {
  if (!Accept(event.time)) return;
  trace_.memsets += {1, event.bytes, event.time.Ns()};
  recent_.Add(event.queue, event.time, "memset");
  NoteQueue(event.queue);
  splitter_.Add(TimeSplitter::kKernel, event.time);
}

void Reducer::Add(const CallEvent& event) {
  if (!Accept(event.time)) return;
  calls_[event.kind] += {1, event.bytes, event.time.Ns()};
  sequence_.Add(event);
  recent_.Add(event);
  if (threads_.size() < kMaxDistinct) threads_.insert(event.thread);
  switch (event.kind) {
    case CallKind::kLaunch:
      return splitter_.Add(
          event.time.Ns() > kLoadingLaunchNs ? TimeSplitter::kLoading : TimeSplitter::kLaunch,
          event.time);
    case CallKind::kGraphLaunch:
    case CallKind::kMemset:
      return splitter_.Add(TimeSplitter::kLaunch, event.time);
    case CallKind::kCopy:
      return splitter_.Add(TimeSplitter::kCopyCall, event.time);
    case CallKind::kAllocation:
      return splitter_.Add(TimeSplitter::kAllocation, event.time);
    case CallKind::kSetup:
      return splitter_.Add(TimeSplitter::kSetup, event.time);
    case CallKind::kWait:  // the time belongs to whatever is waited for
      return;
  }
}

void Reducer::Add(const PagingEvent& event) {
  if (!Accept(event.time)) return;
  trace_.unified.gpu_faults += event.gpu_faults;
  if (event.gpu_faults > 0) trace_.unified.fault_ns += event.time.Ns();
  if (event.bytes == 0) return;
  EventTotals& moved = event.direction == Direction::kH2d ? trace_.unified.h2d : trace_.unified.d2h;
  moved += {1, event.bytes, event.time.Ns()};
  splitter_.Add(TimeSplitter::kCopyCall, event.time);
}

Trace Reducer::Snapshot(std::uint64_t span_ns) {
  Trace all = trace_;
  all.span_ns = span_ns;
  all.streams = streams_.size();
  all.threads = threads_.size();
  const TimeSplitter::Totals ns = splitter_.ExclusiveNs();
  all.split = {.kernel_ns = ns[TimeSplitter::kKernel] + ns[TimeSplitter::kNarrowKernel],
               .copy_ns = ns[TimeSplitter::kDeviceCopy] + ns[TimeSplitter::kCopyCall],
               .launch_ns = ns[TimeSplitter::kLaunch],
               .allocation_ns = ns[TimeSplitter::kAllocation],
               .setup_ns = ns[TimeSplitter::kSetup] + ns[TimeSplitter::kLoading]};
  FitInto(all.split, span_ns);
  all.narrow_ns = std::min(ns[TimeSplitter::kNarrowKernel], all.split.kernel_ns);
  all.loading_ns = std::min(ns[TimeSplitter::kLoading], all.split.setup_ns);
  all.unseen_ns = ns[TimeSplitter::kUnseenWork];
  for (const auto& [key, totals] : copies_) {
    all.copies.push_back({std::get<0>(key), std::get<1>(key), std::get<2>(key), totals});
  }
  for (const auto& [size_class, grid] : grids_) {
    all.grids.push_back({size_class, grid.blocks, grid.tally, grid.threads});
  }
  for (const auto& [device, totals] : devices_) all.devices.push_back({device, totals});
  for (const auto& [kind, totals] : calls_) all.calls.push_back({kind, totals});
  for (const auto& [name, group] : kernels_) all.top_kernels.push_back(group);
  all.pauses = sequence_.Pauses();
  all.reallocations = sequence_.reallocations();
  KeepTop(all);
  return all;
}

void FitInto(TimeSplit& split, std::uint64_t span_ns) {
  for (std::uint64_t* part : {&split.kernel_ns, &split.copy_ns, &split.launch_ns,
                              &split.allocation_ns, &split.setup_ns}) {
    *part = std::min(*part, span_ns);
    span_ns -= *part;
  }
}

}  // namespace sadvise::reduce
