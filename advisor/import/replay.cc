#include "advisor/import/replay.h"

namespace sadvise::importer {
namespace {

constexpr std::size_t kMaxThreads = 4096;
constexpr std::uint64_t kFewestRepeats = 3;  // fewer may well be arrays of one shape

struct BlindProbe : reduce::TransferProbe {
  std::optional<std::uint64_t> Digest(const reduce::Transfer& /*transfer*/) override { return {}; }
  CallSite Site() override { return {}; }
};

}  // namespace

bool Replay::IsNested(const reduce::CallEvent& call) {
  if (last_call_.size() > kMaxThreads) last_call_.clear();
  reduce::CallEvent& last = last_call_[call.thread];
  const bool inside = call.time.start_ns < last.time.end_ns && call.time.end_ns <= last.time.end_ns;
  if (!inside) last = call;
  return inside && call.kind == last.kind;
}

void Replay::Add(GpuEvent event, reduce::Interval time) {
  std::visit([&](auto& any) { any.time = time; }, event);
  if (const auto* call = std::get_if<reduce::CallEvent>(&event); call != nullptr && IsNested(*call))
    return;
  if (const auto* copy = std::get_if<reduce::CopyEvent>(&event);
      copy != nullptr && copy->bytes > 0 &&
      (copy->direction == Direction::kH2d || copy->direction == Direction::kD2h)) {
    BlindProbe probe;
    repeats_.Add(
        {.direction = copy->direction, .host_address = copy->queue.device, .bytes = copy->bytes},
        probe);
  }
  std::visit(
      [&](const auto& any) {
        if constexpr (requires { any.queue; }) devices_.insert(any.queue.device);
        reducer_.Add(any);
      },
      event);
}

Trace Replay::Finish(std::uint64_t span_ns) {
  Trace trace = reducer_.Snapshot(span_ns);
  std::erase_if(trace.grids, [](const GridGroup& grid) { return grid.blocks == 0; });
  trace.repeats = repeats_.Groups();
  std::erase_if(trace.repeats,
                [](const RepeatGroup& group) { return group.count < kFewestRepeats; });
  KeepTop(trace);
  return trace;
}

}  // namespace sadvise::importer
