#include "plugin/remedies/remedies.h"

#include <tuple>

#include "common/base/barrier.h"
#include "common/profile/staged_copies.h"

// NOLINTBEGIN(performance-no-int-to-ptr): arguments are kept as integers
namespace sadvise::remedies {
namespace {

// CUDA_ERROR_STREAM_CAPTURE_INVALIDATED and _UNJOINED, which end a capture all the same.
constexpr Status kCaptureInvalidated = 901;
constexpr Status kCaptureUnjoined = 904;

}  // namespace

Remedies::Remedies(const Driver& driver, const std::set<Speedup>& chosen)
    : driver_(driver),
      stages_(chosen.contains(Speedup::kCopies)),
      keeps_(chosen.contains(Speedup::kAllocations)) {}

bool Remedies::Needs(const CallRole& call) const {
  return keeps_ || (stages_ && call.role <= Role::kEndsCapture);
}

// While one thread's copy is staged, those of the others go to the driver.
bool Remedies::Stage(const CallRole& call, const interpose::Arguments& arguments) {
  const std::unique_lock lock(copier_mutex_, std::try_to_lock);
  if (!lock) return false;
  const bool uploads = call.role == Role::kEitherCopy
                           ? driver_.FactsOf(arguments[0]).kind == MemoryKind::kDevice
                           : call.role == Role::kUpload;
  CopyRequest copy{uploads, arguments[uploads ? 1 : 0], arguments[uploads ? 0 : 1], arguments[2],
                   call.has_stream ? arguments[3] : 0};
  if (copy.stream == 0) copy.stream = call.per_thread ? kPerThreadStream : kLegacyStream;
  if (!copier_.Suits(copy)) return false;
  const unsigned helpers =
      std::min(idle_cores_.Count(copier_.HelperSeconds()), kMostCopyThreads - 1);
  if (helpers == 0 || !copier_.Copy(copy, helpers)) return false;
  ++staged_copies_;
  staged_bytes_ += copy.bytes;
  return true;
}

// Another thread may have seen no capture, and be about to wait for the context. It gets a moment
// to enter the driver. To wait for its return could hang, since its GPU may be waiting for us.
void Remedies::BeforeCapture() {
  cache_.Empty();  // which it cannot be if memory runs out during the capture
  ++cache_.captures;
  for (int pauses = 0; pauses < 100 && cache_.IsWaiting(); ++pauses)
    std::this_thread::sleep_for(std::chrono::microseconds(100));
}

Status Remedies::Call(const CallRole& call, interpose::DriverCall original,
                      const interpose::Arguments& arguments) noexcept {
  for (unsigned place = 0; cache_.kept_bytes() > 0 && call.addresses >> place != 0; ++place) {
    if ((call.addresses >> place & 1) != 0) cache_.Release(arguments[place]);
  }
  if (call.IsCopy()) {
    bool staged = false;
    if (stages_ && arguments[2] >= kLeastStagedBytes && cache_.captures == 0)
      Contained([&] { staged = Stage(call, arguments); });
    return staged ? kSuccess : std::apply(original, arguments);
  }
  if (call.role == Role::kAllocate)
    return cache_.Allocate(reinterpret_cast<Address*>(arguments[0]), arguments[1]);
  if (call.role == Role::kFree) return cache_.Free(arguments[0]);
  if (call.role == Role::kTellsFreeMemory) cache_.Empty();
  if (call.role == Role::kSharesMemory) cache_.StopKeeping();
  if (call.role == Role::kBeginsCapture) BeforeCapture();

  Status status = std::apply(original, arguments);
  if (status == kOutOfMemory && cache_.Empty()) status = std::apply(original, arguments);

  const bool ended =
      status == kSuccess || status == kCaptureInvalidated || status == kCaptureUnjoined;
  if (call.role == Role::kBeginsCapture ? status != kSuccess
                                        : call.role == Role::kEndsCapture && ended)
    --cache_.captures;
  if (status != kSuccess) return status;
  if (call.role == Role::kMakesContext)
    Contained([&] { cache_.AddContext(*reinterpret_cast<const Handle*>(arguments[0])); });
  if (call.role == Role::kDestroysContext) cache_.RemoveContext(arguments[0]);
  // The cache cannot be emptied during a capture.
  if (call.role == Role::kTellsFreeMemory && arguments[0] != 0)
    *reinterpret_cast<std::size_t*>(arguments[0]) += cache_.kept_bytes();
  return status;
}

std::string Remedies::Counts() const {
  return Format("{} {} {}", staged_copies_.load(), staged_bytes_.load(), cache_.reuses());
}

}  // namespace sadvise::remedies
// NOLINTEND(performance-no-int-to-ptr)
