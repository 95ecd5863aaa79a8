// The traces of torch.profiler, which Kineto writes: one process in a file. Those of JAX and
// TensorFlow differ only in how they mark the work of a GPU.
#include <algorithm>
#include <array>

#include "advisor/import/call_kinds.h"
#include "advisor/import/chrome_trace.h"
#include "advisor/import/event_log.h"
#include "advisor/import/xla_events.h"
#include "common/base/text.h"

namespace sadvise::importer {
namespace {

enum class Category : std::uint8_t { kOther, kKernel, kCopy, kMemset, kCall };

// The capitalised names are those of 2020 and 2021. ROCm's events go by CUDA's categories.
Category CategoryOf(std::string_view name) {
  if (name == "kernel" || name == "Kernel") return Category::kKernel;
  if (name == "gpu_memcpy" || name == "Memcpy") return Category::kCopy;
  if (name == "gpu_memset" || name == "Memset") return Category::kMemset;
  if (name == "cuda_runtime" || name == "cuda_driver" || name == "Runtime") return Category::kCall;
  return Category::kOther;
}

// In names like "Memcpy HtoD (Pageable -> Device)". A is an array on the device.
constexpr auto kRoutes = std::to_array<std::pair<std::string_view, Direction>>({
    {"HtoD", Direction::kH2d},
    {"DtoH", Direction::kD2h},
    {"DtoD", Direction::kD2d},
    {"PtoP", Direction::kP2p},
    {"HtoA", Direction::kH2d},
    {"AtoH", Direction::kD2h},
    {"AtoA", Direction::kD2d},
    {"AtoD", Direction::kD2d},
    {"DtoA", Direction::kD2d},
    {"HostToDevice", Direction::kH2d},  // as ROCm names them
    {"DeviceToHost", Direction::kD2h},
    {"DeviceToDevice", Direction::kD2d},
    {"H2D", Direction::kH2d},  // as XLA does
    {"D2H", Direction::kD2h},
    {"D2D", Direction::kD2d},
    {"P2P", Direction::kP2p},
});

// With fewer, a pause between two steps looks like one of the warm-up.
constexpr std::uint64_t kFewestSteps = 3;

// Shorter spans are many, and their time goes to the span around them.
constexpr std::int64_t kLeastSpanNs = 100'000;
constexpr std::int64_t kLeastQueryNs = 10'000;
// Whichever call comes first starts the runtime, and makes the context.
constexpr std::int64_t kLeastSetupNs = 200'000'000;
constexpr std::size_t kMostThreads = 4096;

// Older traces list the ranges that PyTorch itself names among its operators.
bool IsHostSpan(const ChromeEvent& event) {
  if (event.category == "python_function" || event.category == "user_annotation") return true;
  return (event.category == "cpu_op" || event.category == "Operator") &&
         (event.name.starts_with("enumerate(DataLoader)") || event.name.starts_with("Optimizer."));
}

class PytorchReader : public ChromeTraceSink {
 public:
  explicit PytorchReader(const Path& file) : log_(file) {}

  Result<> OnEvent(const ChromeEvent& event) override {
    const auto of_xla = event.category.empty() ? xla_.Translate(event) : std::nullopt;
    from_xla_ |= of_xla.has_value();
    return Add(of_xla ? *of_xla : event);
  }

  void OnMetadata(std::string_view member, std::string_view key, std::string_view text) override {
    const auto number = ParseNumber<std::uint64_t>(text);
    if (member == "baseTimeNanoseconds") {
      facts_.epoch_unix_ns = ParseNumber<std::int64_t>(text).value_or(0);
    } else if (member == "host_name") {
      host_ = text;
    } else if (member == "distributedInfo") {
      if (key == "rank") trace_.rank = number;
      if (key == "world_size") trace_.ranks = number.value_or(0);
    } else if (member == "deviceProperties" || member == "computeProperties") {
      Describe(key, text, number.value_or(0));
    }
  }

  Result<ImportedTrace> Finish(ChromeTraceState state) && {
    log_.CountDropped(state.lost);
    facts_.cut = state.cut;
    facts_.main_thread = MainThread();
    auto node = std::move(log_).Finish(facts_);
    if (!node) return Pass(node);
    node->host = host_;
    node->imported->copy_bytes_recorded = bytes_recorded_;
    for (ProcessSummary& process : node->processes) {
      process.pid = pid_;
      process.observed.marked_steps = steps_;
      for (PauseGroup& group : process.observed.pauses)
        group.in_every_step = steps_ >= kFewestSteps && group.tally.count + 1 >= steps_;
    }
    node->notes.push_back(
        Format("Imported from {}: times are of the recorded steps alone, and include what its "
               "profiler cost. It does not record the paging of managed memory.",
               from_xla_ ? "XLA (JAX or TensorFlow)" : "PyTorch"));
    if (!bytes_recorded_) {
      node->notes.emplace_back("The trace has no sizes of copies, so no saving on them is priced.");
    }
    if (!grids_recorded_) {
      node->notes.emplace_back("Kernels with no grid in the trace are taken to fill the GPU.");
    }
    trace_.node = *std::move(node);
    trace_.warnings = std::move(state.warnings);
    return std::move(trace_);
  }

 private:
  Result<> Add(const ChromeEvent& event) {
    // "Trace" is the profiler's whole life, which can be far longer than what it recorded.
    if (event.phase != 'X' || event.category == "Trace") return {};
    const Category category = CategoryOf(event.category);
    const ChromeEvent::Numbers& numbers = event.numbers;
    When when{.start_ns = numbers.start_ns.value_or(0)};
    if (!numbers.start_ns || !numbers.duration_ns ||
        __builtin_add_overflow(when.start_ns, *numbers.duration_ns, &when.end_ns)) {
      log_.CountDropped(category == Category::kOther ? 0 : 1);
      return {};
    }
    // An event on a GPU has its device for a pid, and its stream for a tid.
    const reduce::Queue queue{.device = numbers.device.value_or(numbers.pid),
                              .stream = numbers.stream.value_or(numbers.tid)};
    switch (category) {
      case Category::kKernel:
        grids_recorded_ &= numbers.blocks > 0;
        return log_.Add(when,
                        reduce::KernelEvent{
                            .queue = queue,
                            .name = event.name,
                            .blocks = numbers.blocks,
                            .in_graph = numbers.in_graph,
                            .block_threads = static_cast<std::uint32_t>(numbers.threads_per_block)},
                        numbers.id);
      case Category::kCopy:
        return AddCopy(when, queue, event);
      case Category::kMemset:
        return log_.Add(when,
                        reduce::MemsetEvent{.queue = queue, .bytes = numbers.bytes.value_or(0)},
                        numbers.id);
      case Category::kCall:
        return AddCall(when, event);
      case Category::kOther:
        if (event.name.starts_with("ProfilerStep#")) {
          steps_ += event.category != "gpu_user_annotation" ? 1 : 0;
        } else if (*numbers.duration_ns >= kLeastSpanNs && IsHostSpan(event)) {
          return AddSpan(when, event);
        }
        break;
    }
    return log_.Cover(when);
  }

  Result<> AddCall(const When& when, const ChromeEvent& event) {
    const ChromeEvent::Numbers& numbers = event.numbers;
    pid_ = numbers.pid;
    if (const auto kind = KindOfCall(event.name)) {
      return log_.Add(
          when,
          reduce::CallEvent{.kind = *kind, .thread = numbers.tid, .releases = Releases(event.name)},
          numbers.id);
    }
    if (const auto begins = BeginsCapture(event.name))
      return log_.Add(when, CaptureEvent{.begins = *begins});
    const std::int64_t ns = when.end_ns - when.start_ns;
    if (ns >= kLeastSetupNs && !std::exchange(started_, true))
      return log_.Add(when, reduce::CallEvent{.kind = CallKind::kSetup, .thread = numbers.tid});
    return ns >= kLeastQueryNs && Contains(event.name, "Get") ? AddSpan(when, event)
                                                              : log_.Cover(when);
  }

  Result<> AddSpan(const When& when, const ChromeEvent& event) {
    const std::uint32_t thread = event.numbers.tid;
    if (spans_of_thread_.size() < kMostThreads) ++spans_of_thread_[thread];
    // As in "<built-in method to of Tensor object at 0x7f3a>".
    const std::string_view name = std::string_view(event.name).substr(0, event.name.find(" at 0x"));
    return log_.Add(when, SpanEvent{.name = name, .thread = thread}, event.numbers.id);
  }

  std::uint32_t MainThread() const {
    if (spans_of_thread_.empty() || spans_of_thread_.contains(pid_)) return pid_;
    return std::ranges::max_element(spans_of_thread_, {},
                                    [](const auto& one) { return one.second; })
        ->first;
  }

  Result<> AddCopy(const When& when, const reduce::Queue& queue, const ChromeEvent& event) {
    const auto* route = std::ranges::find_if(
        kRoutes, [&](const auto& one) { return Contains(event.name, one.first); });
    if (route == kRoutes.end()) {
      log_.CountDropped(Contains(event.name, "HtoH") ? 0 : 1);
      return log_.Cover(when);
    }
    reduce::CopyEvent copy{
        .queue = queue, .direction = route->second, .bytes = event.numbers.bytes.value_or(0)};
    bytes_recorded_ &= event.numbers.bytes.has_value();
    if (event.numbers.bytes && Contains(event.name, "Pageable"))
      copy.host_memory = HostMemory::kPageable;
    if (Contains(event.name, "Pinned")) copy.host_memory = HostMemory::kPinned;
    return log_.Add(when, copy, event.numbers.id);
  }

  // Each device has the same keys, so the next begins when the first key comes again.
  void Describe(std::string_view key, std::string_view text, std::uint64_t number) {
    if (facts_.devices.empty()) first_key_ = key;
    if (key == first_key_ && facts_.devices.size() < kMaxDevices) facts_.devices.emplace_back();
    Device& device = facts_.devices.back();
    if (key == "id") device.id = static_cast<std::uint32_t>(number);
    if (key == "name") device.name = text;
    if (key == "totalGlobalMem") device.memory_bytes = number;
    if (key == "numSms" || key == "multiProcessorCount") {
      device.multiprocessors = static_cast<std::uint32_t>(number);
    }
  }

  EventLog log_;
  EventLog::Facts facts_;
  ImportedTrace trace_;
  XlaEvents xla_;
  std::map<std::uint32_t, std::uint64_t> spans_of_thread_;
  std::string host_;
  std::string first_key_;
  std::uint32_t pid_ = 0;
  std::uint64_t steps_ = 0;
  bool started_ = false;
  bool from_xla_ = false;
  bool bytes_recorded_ = true;
  bool grids_recorded_ = true;
};

// Any JSON object, since the events may follow megabytes of metadata; but not a log's "[rank0]".
bool IsPytorchTrace(std::string_view head) {
  head = Trim(head);
  if (!head.starts_with('[')) return head.starts_with('{');
  return Trim(head.substr(1)).find_first_of("{[]") == 0;
}

Result<ImportedTrace> ReadPytorchTrace(const Path& file, const Progress& progress) {
  PytorchReader reader(file);
  return ReadChromeTrace(file, progress, reader).and_then([&](const ChromeTraceState& state) {
    return std::move(reader).Finish(state);
  });
}

}  // namespace

const Importer kPyTorchTrace{"a PyTorch trace", IsPytorchTrace, ReadPytorchTrace};

}  // namespace sadvise::importer
