// An NCCL profiler plugin that only counts. It asks for the events that the calling side raises as
// it enqueues work, and for none from NCCL's proxy, which can carry another process's pointers. It
// starts no thread, and never reports an error: NCCL unloads a plugin that does.
#include <sys/resource.h>
#include <unistd.h>

#include <bit>
#include <chrono>
#include <list>
#include <map>
#include <mutex>

#include "common/base/barrier.h"
#include "common/profile/staging_folder.h"
#include "common/profile/traffic.h"
#include "profiler/traffic/nccl_interface.h"

namespace sadvise::traffic {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kCheckpointEvery = std::chrono::seconds(30);  // for a job that is killed
constexpr int kTaskEvents = nccl::kGroupEvent | nccl::kCollectiveEvent | nccl::kPointToPointEvent;
constexpr std::size_t kMaxCommunicators = 4096;

std::string_view Word(const char* text) { return text != nullptr ? text : ""; }

// "ncclFloat32", "ncclFloat8e4m3". NCCL's name for its unsigned byte is "Unknown".
std::uint64_t BytesIn(std::size_t count, std::string_view datatype) {
  return count * (datatype.ends_with("64")   ? 8
                  : datatype.ends_with("32") ? 4
                  : datatype.ends_with("16") ? 2
                                             : 1);
}

struct Communicator {
  Sender sender;
  std::uint32_t members = 0;
  std::map<std::uint32_t, PeerTraffic> peers;

  void Count(std::uint32_t peer, std::uint64_t bytes, std::uint64_t messages) {
    PeerTraffic& sent = peers[peer];
    sent = {peer, sent.bytes + bytes, sent.messages + messages};
    const std::size_t bits = std::bit_width(bytes / messages);
    sender.messages_by_size.resize(std::max(sender.messages_by_size.size(), bits + 1));
    sender.messages_by_size[bits] += messages;
  }

  void Count(const nccl::PointToPoint& call) {
    if (Word(call.function) != "Send" || static_cast<std::uint32_t>(call.peer) >= members) return;
    Count(call.peer, BytesIn(call.count, Word(call.datatype)), 1);
  }

  // NCCL reports these as sends, unless its copy engines carry them out.
  void CountDirect(std::string_view function, std::uint32_t root, std::uint64_t bytes) {
    if (function == "Scatter" && root != sender.member) return;
    for (std::uint32_t peer = 0; peer < members; ++peer) {
      if (function != "Gather" || peer == root) Count(peer, bytes, 1);
    }
  }

  // NCCL does not say whom a collective talks to. This is what a ring in rank order would send.
  void Count(const nccl::Collective& call) {
    if (members < 2) return;
    const std::string_view function = Word(call.function);
    const std::uint32_t next = (sender.member + 1) % members;
    const auto root = static_cast<std::uint32_t>(call.root);
    std::uint64_t bytes = BytesIn(call.count, Word(call.datatype));
    std::uint64_t steps = 1;
    if (function == "AlltoAll" || function == "Gather" || function == "Scatter") {
      CountDirect(function, root, bytes);
      return;
    }
    if (function == "AllReduce") {
      steps = 2 * std::uint64_t{members - 1};
      bytes = bytes * steps / members;
    } else if (function == "AllGather" || function == "ReduceScatter") {
      steps = members - 1;
      bytes *= steps;
    } else if (root == (function == "Broadcast" ? next : sender.member)) {
      return;  // the end of the chain
    }
    Count(next, bytes, steps);
    sender.collective_bytes += bytes;
    sender.collective_messages += steps;
    sender.modelled_bytes += bytes;
  }
};

class Recorder {
 public:
  Communicator* Open(std::uint64_t id, int members, int member) {
    if (staging_.empty() || member < 0 || member >= members) return nullptr;
    const auto lock = Lock();
    if (!lock) return nullptr;
    if (communicators_.size() == kMaxCommunicators) {
      notes_ = {Format("NCCL traffic past {} communicators was not recorded.", kMaxCommunicators)};
      return nullptr;
    }
    if (!rank_) rank_ = member;  // with no launcher, the first communicator is taken for the world
    return &communicators_.emplace_back(Communicator{{.group = Format("nccl-{:x}", id),
                                                      .member = static_cast<std::uint32_t>(member),
                                                      .rank = *rank_},
                                                     static_cast<std::uint32_t>(members)});
  }

  template <typename Call>
  void Count(Communicator& communicator, const Call& call) {
    const auto lock = Lock();
    if (!lock) return;
    communicator.Count(call);
    if (Clock::now() > next_checkpoint_) Write();
  }

  void Save() {
    if (const auto lock = Lock(); lock && !communicators_.empty()) Write();
  }

 private:
  // A forked child must not write its parent's counts, nor wait for a lock that it inherited.
  std::unique_lock<std::timed_mutex> Lock() {
    if (getpid() != pid_) return {};
    return {mutex_, std::chrono::seconds(1)};
  }

  void Write() {
    next_checkpoint_ = Clock::now() + kCheckpointEvery;
    Traffic traffic{.notes = notes_};
    for (const Communicator& communicator : communicators_) {
      Sender& sender = traffic.senders.emplace_back(communicator.sender);
      for (const auto& entry : communicator.peers) sender.peers.push_back(entry.second);
    }
    const std::string text = ToJson(traffic);
    rlimit largest_file{};  // writing past it raises a signal
    if (getrlimit(RLIMIT_FSIZE, &largest_file) != 0 || text.size() > largest_file.rlim_cur) return;
    static_cast<void>(
        WriteFile(Format("{}/{}{}.{}.json", staging_, kTrafficFilePrefix, *rank_, pid_), text));
  }

  const pid_t pid_ = getpid();
  const std::string staging_{Word(std::getenv(kStagingVariable))};
  std::optional<std::uint32_t> rank_ = OwnRank();  // NCCL knows ranks only within a communicator
  std::timed_mutex mutex_;
  std::list<Communicator> communicators_;
  std::vector<std::string> notes_;
  Clock::time_point next_checkpoint_ = Clock::now() + kCheckpointEvery;
};

// Never destroyed: NCCL's threads may outlive main.
Recorder& TheRecorder() {
  static Recorder& recorder = *new Recorder;
  return recorder;
}

int Finalize(void* /*context*/) noexcept {
  Contained([] { TheRecorder().Save(); });
  return nccl::kSuccess;
}

// Many programs never destroy their communicators.
[[gnu::destructor]] void SaveAtExit() { Finalize(nullptr); }

int Init(void** context, std::uint64_t id, int* mask, int members, int member,
         int events) noexcept {
  *context = nullptr;
  Contained([&] { *context = TheRecorder().Open(id, members, member); });
  // One mask serves every communicator, and other threads read it meanwhile.
  if (*context != nullptr) __atomic_store_n(mask, events, __ATOMIC_RELAXED);
  return nccl::kSuccess;
}

int InitV5(void** context, std::uint64_t id, int* mask, const char* /*name*/, int /*nodes*/,
           int members, int member, void* /*logger*/) noexcept {
  return Init(context, id, mask, members, member, kTaskEvents | nccl::kCallEvent);
}

int InitV4(void** context, int* mask, const char* /*name*/, std::uint64_t id, int /*nodes*/,
           int members, int member, void* /*logger*/) noexcept {
  return Init(context, id, mask, members, member, kTaskEvents);
}

template <typename Type>
int StartEvent(void* context, void** handle, nccl::Event<Type>* event) noexcept {
  // NCCL 2.27 reports a group's tasks only if the group has a handle.
  *handle = event->type == nccl::kGroupEvent ? context : nullptr;
  if (context == nullptr) return nccl::kSuccess;
  auto& communicator = *static_cast<Communicator*>(context);
  Contained([&] {
    if (event->type == nccl::kCollectiveEvent) TheRecorder().Count(communicator, event->collective);
    if (event->type == nccl::kPointToPointEvent)
      TheRecorder().Count(communicator, event->point_to_point);
  });
  return nccl::kSuccess;
}

// From version 5 a collective is counted when it is called, since some raise no later event:
// broadcasts from NCCL 2.29, and whatever the copy engines carry out. One in a CUDA graph is
// counted by its tasks, which may come again at each replay.
int StartEventV5(void* context, void** handle, nccl::Event<std::uint64_t>* event) noexcept {
  static char counted;  // the handle of a call, and so the parent of its tasks
  *handle = nullptr;
  if (event->type == nccl::kCollectiveEvent &&
      (event->parent == &counted || Word(event->collective.function) == "Broadcast"))
    return nccl::kSuccess;
  if (event->type != nccl::kCallEvent) return StartEvent(context, handle, event);
  const nccl::CollectiveCall& call = event->call;
  if (context == nullptr || (call.captured && Word(call.function) != "Broadcast"))
    return nccl::kSuccess;
  *handle = &counted;
  const nccl::Collective collective{
      .function = call.function, .count = call.count, .root = call.root, .datatype = call.datatype};
  Contained([&] { TheRecorder().Count(*static_cast<Communicator*>(context), collective); });
  return nccl::kSuccess;
}

int StopEvent(void* /*handle*/) noexcept { return nccl::kSuccess; }
int RecordState(void* /*handle*/, int /*state*/, void* /*arguments*/) noexcept {
  return nccl::kSuccess;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): NCCL looks for these names
extern "C" {
nccl::ProfilerV4 ncclProfiler_v4{"sadvise", InitV4, StartEvent, StopEvent, RecordState, Finalize};
nccl::ProfilerV5 ncclProfiler_v5{"sadvise", InitV5, StartEventV5, StopEvent, RecordState, Finalize};
}
// NOLINTEND(readability-identifier-naming)

}  // namespace sadvise::traffic
