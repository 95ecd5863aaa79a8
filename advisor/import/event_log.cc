#include "advisor/import/event_log.h"

#include <algorithm>
#include <memory>

#include "advisor/import/replay.h"

namespace sadvise::importer {
namespace {

constexpr std::size_t kMaxProcesses = 4096;
constexpr std::size_t kMaxNames = 16384;
constexpr std::size_t kMaxNameLength = 512;  // as much as the reducer keeps
constexpr std::int64_t kHourNs = 3'600'000'000'000;
constexpr std::int64_t kLongestEventNs = kHourNs * 24 * 365;

bool IsPossible(const When& when) {
  return when.start_ns > -kMaxTraceTimeNs && when.end_ns < kMaxTraceTimeNs &&
         when.start_ns <= when.end_ns && when.end_ns - when.start_ns < kLongestEventNs;
}

const reduce::Queue* QueueOf(const GpuEvent& event) {
  return std::visit(
      [](const auto& any) -> const reduce::Queue* {
        if constexpr (requires { any.queue; }) return &any.queue;
        return nullptr;
      },
      event);
}

// A copy of `name` that stays in `names`. Nothing once that is full.
std::optional<std::string_view> Keep(std::string_view name,
                                     std::set<std::string, std::less<>>& names) {
  name = name.substr(0, kMaxNameLength);
  if (const auto known = names.find(name); known != names.end()) return *known;
  if (names.size() == kMaxNames) return std::nullopt;
  return *names.emplace(name).first;
}

// What was seen of a file that ends early stands for the rest, as a traced window does.
void Summarise(Replay& replay, const EventLog::Facts& facts, NodeSummary& node) {
  ProcessSummary& process = node.processes.back();
  if (node.processes.size() <= kMaxTimelines) process.timeline = replay.RecentTimeline();
  const std::uint64_t span_ns = process.end_unix_ns - process.start_unix_ns;
  process.observed = replay.Finish(span_ns - process.blind_ns);
  if (auto stacks = replay.FinishStacks()) node.host_profile = std::move(stacks);
  if (process.blind_ns > 0 && process.observed.span_ns > 0) {
    Accumulate(process.estimated.emplace(), process.observed,
               static_cast<double>(span_ns) / static_cast<double>(process.observed.span_ns));
  }
  for (const Device& device : facts.devices) {
    if (replay.devices().contains(device.id)) process.devices.push_back(device);
  }
}

}  // namespace

// CUPTI gives the time 0 to an event that it could not time. In a trace that starts there, it is
// a time like any other.
std::int64_t EventLog::Extent::StartNs() const {
  if (!first_ns) return 0;
  return has_zero && *first_ns < kHourNs ? std::min<std::int64_t>(*first_ns, 0) : *first_ns;
}

Result<> EventLog::Cover(const When& when) {
  if (!IsPossible(when)) return {};
  Extent& extent = processes_[when.process];
  if (processes_.size() > kMaxProcesses) {
    return Fail("{}: more than the limit of {} processes; trace fewer at a time", file_.string(),
                kMaxProcesses);
  }
  extent.has_zero |= when.start_ns == 0;
  if (when.start_ns != 0) {
    extent.first_ns = std::min(extent.first_ns.value_or(when.start_ns), when.start_ns);
  }
  extent.last_ns = std::max(extent.last_ns, when.end_ns);
  return {};
}

Result<> EventLog::Add(const When& when, GpuEvent event, std::uint32_t id) {
  auto* span = std::get_if<SpanEvent>(&event);
  if (!IsPossible(when)) {
    dropped_ += span == nullptr ? 1 : 0;
    return {};
  }
  if (auto covered = Cover(when); !covered) return covered;
  if (span != nullptr) {
    const auto name = Keep(span->name, span_names_);
    if (!name) return {};
    span->name = *name;
  } else {
    processes_[when.process].uses_cuda = true;
  }
  if (const reduce::Queue* queue = QueueOf(event)) {
    auto& last_work_ns = processes_[when.process].last_work_ns;
    last_work_ns = std::max(last_work_ns.value_or(when.end_ns), when.end_ns);
    devices_.insert(queue->device);
  }
  if (devices_.size() > kMaxDevices) {
    return Fail("{}: more than the limit of {} devices; check that it is the right file",
                file_.string(), kMaxDevices);
  }
  if (auto* kernel = std::get_if<reduce::KernelEvent>(&event))
    kernel->name = Keep(kernel->name, kernel_names_).value_or("other kernels");
  return sorter_.Add({when.process, when.start_ns, when.end_ns, event, id});
}

Result<NodeSummary> EventLog::Finish(const Facts& facts) && {
  if (empty()) {
    return Fail("{}: no event has a start and a duration; record the trace again", file_.string());
  }
  std::int64_t first_ns = kMaxTraceTimeNs;
  std::int64_t last_ns = -kMaxTraceTimeNs;
  for (const auto& [key, extent] : processes_) {
    first_ns = std::min(first_ns, extent.StartNs());
    last_ns = std::max(last_ns, extent.last_ns);
  }
  NodeSummary node =
      SilentNode(std::clamp<std::int64_t>(facts.epoch_unix_ns, 0, kMaxTraceTimeNs) + first_ns,
                 last_ns - first_ns);
  const auto unix_ns = [&](std::int64_t ns) {
    return node.start_unix_ns + static_cast<std::uint64_t>(ns - first_ns);
  };

  std::unique_ptr<Replay> replay;
  std::uint64_t key = 0;
  const auto drained = std::move(sorter_).Drain([&](const PlacedEvent& placed) {
    const Extent& extent = processes_.at(placed.process);
    if (!extent.uses_cuda) return;
    if (placed.start_ns < extent.StartNs()) {
      dropped_ += std::holds_alternative<SpanEvent>(placed.event) ? 0 : 1;
      return;
    }
    if (!replay || placed.process != key) {
      if (replay) Summarise(*replay, facts, node);
      replay = std::make_unique<Replay>(
          reduce::Interval{unix_ns(extent.StartNs()), unix_ns(extent.last_ns)}, facts.main_thread);
      key = placed.process;
      const std::int64_t seen_ns =
          std::max(extent.last_work_ns.value_or(first_ns), extent.StartNs());
      node.processes.push_back(
          {.pid = static_cast<std::uint32_t>(key & 0xffffff),
           .start_unix_ns = unix_ns(extent.StartNs()),
           .end_unix_ns = unix_ns(extent.last_ns),
           .complete = true,
           .windows = 1,
           .blind_ns = facts.cut ? static_cast<std::uint64_t>(extent.last_ns - seen_ns) : 0});
    }
    replay->Add(placed.event, {unix_ns(placed.start_ns), unix_ns(placed.end_ns)}, placed.id);
  });
  if (!drained) return Pass(drained);
  if (replay) {
    Summarise(*replay, facts, node);
  } else if (dropped_ > 0) {  // a process to carry the count
    node.processes.push_back(
        {.start_unix_ns = node.start_unix_ns, .end_unix_ns = node.end_unix_ns, .complete = true});
  }
  if (dropped_ > 0) node.processes.front().observed.dropped += dropped_;
  return node;
}

NodeSummary SilentNode(std::int64_t start_unix_ns, std::int64_t ns) {
  // To the reducer, the time 0 means none.
  const auto start_ns = static_cast<std::uint64_t>(std::max<std::int64_t>(start_unix_ns, 1));
  return {.trace_mode = TraceMode::kFull,
          .start_unix_ns = start_ns,
          .end_unix_ns = start_ns + static_cast<std::uint64_t>(std::max<std::int64_t>(ns, 0)),
          .imported = Import{}};
}

}  // namespace sadvise::importer
