#include "profiler/node/python_stacks.h"

#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "common/base/json_document.h"
#include "common/base/text.h"

namespace sadvise::node {
namespace {

constexpr std::size_t kMostOutputBytes = std::size_t{8} << 20;

struct Place {
  std::string filename;
  std::optional<std::uint32_t> line;
};
SADVISE_JSON(Place, filename, line)

// A frame begins ("B") or ends ("E").
struct FrameEvent {
  Place args;
  std::string name;
  std::string ph;
  std::uint64_t tid = 0;
  double ts = 0;  // microseconds
};
SADVISE_JSON(FrameEvent, args, name, ph, tid, ts)

bool StartsProgram(std::string_view function) {
  return function == "<module>" || function == "_run_module_as_main";
}

std::string_view FolderOf(std::string_view file) { return file.substr(0, file.rfind('/')); }

// py-spy lists the threads newest first, and does not say which is the main one.
std::uint64_t MainThread(const std::vector<FrameEvent>& events) {
  std::map<std::uint64_t, const FrameEvent*> outermost;
  for (const FrameEvent& event : events) outermost.try_emplace(event.tid, &event);
  const auto rank = [](const FrameEvent* frame) {
    return std::tuple(StartsProgram(frame->name), !frame->args.filename.ends_with("/threading.py"),
                      frame);
  };
  const FrameEvent* main = &events.front();
  for (const auto& [thread, frame] : outermost) main = rank(frame) > rank(main) ? frame : main;
  return main->tid;
}

// A read that races with the interpreter can find any bytes where a name was, even the job's data.
bool IsName(const std::string& text) { return Printable(text) == text; }

}  // namespace

std::vector<TimedStack> ParsePythonStacks(std::string_view text) {
  const auto events = Decode<std::vector<FrameEvent>>(text, std::nullopt, "py-spy");
  if (!events || events->empty()) return {};
  const std::uint64_t main = MainThread(*events);
  std::vector<TimedStack> stacks;
  for (const FrameEvent& event : *events) {
    if (event.tid != main) continue;
    const double seconds = 1e-6 * event.ts;
    if (stacks.empty() || stacks.back().seconds != seconds)
      stacks.push_back(
          {seconds, stacks.empty() ? std::vector<StackFrame>{} : stacks.back().frames});
    std::vector<StackFrame>& frames = stacks.back().frames;
    if (event.ph == "E" && !frames.empty()) frames.pop_back();
    if (event.ph != "B") continue;
    const bool sound = IsName(event.name) && IsName(event.args.filename);
    frames.push_back(sound
                         ? StackFrame{event.name, event.args.filename, event.args.line.value_or(0)}
                         : StackFrame{"?", "<unread>"});
  }
  std::erase_if(stacks, [](const TimedStack& stack) { return stack.frames.empty(); });
  return stacks;
}

void MendTornStacks(std::vector<TimedStack>& stacks) {
  std::vector<const TimedStack*> whole;
  for (const TimedStack& stack : stacks) {
    if (StartsProgram(stack.frames.front().function)) whole.push_back(&stack);
  }
  for (TimedStack& torn : stacks) {
    if (StartsProgram(torn.frames.front().function)) continue;
    const std::string_view folder = FolderOf(torn.frames.front().file);
    std::ranges::sort(whole, {},
                      [&](const TimedStack* one) { return std::abs(one->seconds - torn.seconds); });
    for (const TimedStack* other : whole) {
      const auto entry = std::ranges::find(
          other->frames, folder, [](const StackFrame& frame) { return FolderOf(frame.file); });
      if (entry == other->frames.end()) continue;
      torn.frames.insert(torn.frames.begin(), other->frames.begin(), entry);
      break;
    }
  }
}

PythonRecording::PythonRecording(const Path& py_spy, pid_t target, int samples_per_second,
                                 int seconds)
    : output_(memfd_create("py-spy", MFD_CLOEXEC)),
      py_spy_(
          {py_spy, "record", "--nonblocking", "--idle", "--full-filenames", "--format=chrometrace",
           Format("--output=/proc/self/fd/{}", output_.get()), Format("--pid={}", target),
           Format("--rate={}", samples_per_second), Format("--duration={}", seconds)},
          {}, output_.get()) {}

std::vector<TimedStack> PythonRecording::Stacks() const {
  std::vector<TimedStack> stacks = ParsePythonStacks(
      ReadFile(Format("/proc/self/fd/{}", output_.get()), kMostOutputBytes).value_or(""));
  MendTornStacks(stacks);
  return stacks;
}

}  // namespace sadvise::node
