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

void Replay::Add(GpuEvent event, reduce::Interval time, std::uint32_t id) {
  std::visit(
      [&](auto& any) {
        any.time = time;
        Take(any, id);
      },
      event);
}

void Replay::Take(const reduce::CallEvent& call, std::uint32_t id) {
  launches_.AddCall(call, id);
  if (IsNested(call)) return;
  const bool launches = call.kind == CallKind::kLaunch || call.kind == CallKind::kGraphLaunch;
  stacks_.AddBusy(call.time, launches);
  if (open_captures_ == 0) return reducer_.Add(call);
  captured_launches_ += launches ? 1 : 0;
}

bool Replay::NoteWork(const reduce::Interval& time, const reduce::Queue& queue, std::uint32_t id) {
  devices_.insert(queue.device);
  stacks_.AddBusy(time, false);
  const LaunchMatcher::Match match = launches_.AddWork(time, id);
  if (match.delay) reducer_.AddUnseenWork(*match.delay);
  return match.in_graph;
}

void Replay::Take(reduce::KernelEvent kernel, std::uint32_t id) {
  kernel.in_graph |= NoteWork(kernel.time, kernel.queue, id);
  reducer_.Add(kernel);
}

void Replay::Take(const reduce::CopyEvent& copy, std::uint32_t id) {
  NoteWork(copy.time, copy.queue, id);
  if (copy.bytes > 0 && copy.direction <= Direction::kD2h) {
    BlindProbe probe;
    repeats_.Add(
        {.direction = copy.direction, .host_address = copy.queue.device, .bytes = copy.bytes},
        probe);
  }
  reducer_.Add(copy);
}

void Replay::Take(const reduce::MemsetEvent& memset, std::uint32_t id) {
  NoteWork(memset.time, memset.queue, id);
  reducer_.Add(memset);
}

void Replay::Take(const reduce::PagingEvent& paging, std::uint32_t /*id*/) { reducer_.Add(paging); }

void Replay::Take(const SpanEvent& span, std::uint32_t /*id*/) {
  if (span.thread == main_thread_) stacks_.AddSpan(span.time, span.name);
}

void Replay::Take(const CaptureEvent& capture, std::uint32_t /*id*/) {
  if (capture.begins) {
    if (open_captures_++ == 0) capture_start_ns_ = capture.time.start_ns;
  } else if (open_captures_ > 1) {
    --open_captures_;
  } else if (std::exchange(open_captures_, 0) == 1) {
    reducer_.Add(reduce::CallEvent{.time = {capture_start_ns_, capture.time.end_ns},
                                   .kind = CallKind::kSetup,
                                   .thread = main_thread_});
  }
}

Trace Replay::Finish(std::uint64_t span_ns) {
  while (open_captures_ > 0) Take(CaptureEvent{{life_.end_ns, life_.end_ns}}, 0);
  Trace trace = reducer_.Snapshot(span_ns);
  trace.captured_launches = captured_launches_;
  std::erase_if(trace.grids, [](const GridGroup& grid) { return grid.blocks == 0; });
  trace.repeats = repeats_.Groups();
  std::erase_if(trace.repeats,
                [](const RepeatGroup& group) { return group.count < kFewestRepeats; });
  KeepTop(trace);
  return trace;
}

}  // namespace sadvise::importer
