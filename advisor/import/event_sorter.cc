#include "advisor/import/event_sorter.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <span>
#include <tuple>

namespace sadvise::importer {
namespace {

static_assert(std::is_trivially_copyable_v<PlacedEvent>);

constexpr auto kInOrder = [](const PlacedEvent& a, const PlacedEvent& b) {
  return std::tie(a.process, a.start_ns, b.end_ns, a.id) <
         std::tie(b.process, b.start_ns, a.end_ns, b.id);
};

std::string ScratchFolder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

tl::unexpected<Error> ScratchFailed() {
  return Fail("{}: cannot sort a large trace there: {}; set TMPDIR to a folder with free space",
              ScratchFolder(), LastSystemError());
}

// `move` is pread or pwrite; `first` counts events.
template <typename Move>
bool MoveAll(Move move, const Descriptor& file, std::span<PlacedEvent> events, std::size_t first) {
  auto offset = static_cast<off_t>(first * sizeof(PlacedEvent));
  for (auto bytes = std::as_writable_bytes(events); !bytes.empty();) {
    const ssize_t moved = move(file.get(), bytes.data(), bytes.size(), offset);
    if (moved <= 0) return false;
    bytes = bytes.subspan(static_cast<std::size_t>(moved));
    offset += moved;
  }
  return true;
}

struct SortedRun {
  std::size_t next = 0;  // in the file
  std::size_t end = 0;
  std::span<PlacedEvent> room;
  std::span<PlacedEvent> ahead;

  bool Refill(const Descriptor& file) {
    ahead = room.first(std::min(room.size(), end - next));
    return MoveAll(pread, file, ahead, std::exchange(next, next + ahead.size()));
  }
};

}  // namespace

EventSorter::EventSorter(std::size_t capacity) : capacity_(capacity) { held_.reserve(capacity); }

Result<> EventSorter::Add(const PlacedEvent& event) {
  held_.push_back(event);
  return held_.size() < capacity_ ? Result<>{} : Spill();
}

Result<> EventSorter::Spill() {
  if (!file_) {
    std::string name = ScratchFolder() + "/sadvise.XXXXXX";
    file_ = Descriptor(mkostemp(name.data(), O_CLOEXEC));
    if (!file_) return ScratchFailed();
    unlink(name.c_str());
  }
  std::ranges::sort(held_, kInOrder);
  if (!MoveAll(pwrite, file_, held_, spilled_)) return ScratchFailed();
  spilled_ += held_.size();
  held_.clear();
  return {};
}

Result<> EventSorter::Drain(const std::function<void(const PlacedEvent&)>& take) && {
  if (file_) return Spill().and_then([&] { return Merge(take); });
  std::ranges::sort(held_, kInOrder);
  for (const PlacedEvent& event : held_) take(event);
  return {};
}

Result<> EventSorter::Merge(const std::function<void(const PlacedEvent&)>& take) {
  std::vector<SortedRun> runs((spilled_ + capacity_ - 1) / capacity_);
  const std::size_t share = std::max<std::size_t>(capacity_ / runs.size(), 1);
  held_.resize(share * runs.size());
  for (std::size_t i = 0; i < runs.size(); ++i) {
    runs[i] = {.next = i * capacity_,
               .end = std::min(spilled_, (i + 1) * capacity_),
               .room = std::span(held_).subspan(i * share, share)};
    if (!runs[i].Refill(file_)) return ScratchFailed();
  }
  const auto later = [](const SortedRun& a, const SortedRun& b) {
    return kInOrder(b.ahead.front(), a.ahead.front());
  };
  std::ranges::make_heap(runs, later);
  while (!runs.empty()) {
    std::ranges::pop_heap(runs, later);
    SortedRun& run = runs.back();
    take(run.ahead.front());
    run.ahead = run.ahead.subspan(1);
    if (run.ahead.empty() && !run.Refill(file_)) return ScratchFailed();
    if (run.ahead.empty()) {
      runs.pop_back();
    } else {
      std::ranges::push_heap(runs, later);
    }
  }
  return {};
}

}  // namespace sadvise::importer
