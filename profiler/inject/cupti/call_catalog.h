// What each driver call means to us. Going by name covers every suffix (_v2, _ptsz) in every
// version of CUPTI.
#pragma once

#include <optional>
#include <string_view>

#include "common/profile/trace.h"

namespace sadvise::inject::cupti {

// How to read a copy's parameters.
enum class CopyForm : std::uint8_t { kNone, kUp, kDown, kGeneric, kPlanar, kBatch };

enum class CallEffect : std::uint8_t {
  kNone,
  kAllocates,  // the second parameter is a size
  kAllocatesManaged,
  kReleases,
  kLoadsCode,
  kMakesGraph,
  kQueues,  // puts something on a stream of which there is no record
  // The gate keeps track of the effects from here on.
  kBeginsCapture,
  kEndsCapture,
  kCreatesContext,   // the first parameter points to the context, here and in the next
  kRetainsPrimary,   // the second is the device
  kDestroysContext,  // the first is the context
};

// How to read a launch's kernel and grid.
enum class LaunchForm : std::uint8_t { kNone, kPlain, kConfigured };

struct CallTraits {
  std::optional<CallKind> kind;
  CopyForm copy = CopyForm::kNone;
  CallEffect effect = CallEffect::kNone;
  bool asynchronous = false;
  LaunchForm launch = LaunchForm::kNone;
  std::optional<Direction> direction;  // of a copy whose third parameter is its size

  bool Watched() const { return kind || effect != CallEffect::kNone; }
  bool Launches() const { return kind == CallKind::kLaunch || kind == CallKind::kGraphLaunch; }
  bool SubmitsWork() const {
    return Launches() || kind == CallKind::kCopy || kind == CallKind::kMemset;
  }
  // Whether it must wait while CUPTI attaches or detaches. Code is loaded under the loader's lock,
  // which CUPTI needs.
  bool Gated() const { return Watched() && effect != CallEffect::kLoadsCode; }
  // Whether the device may well be idle when the call returns.
  bool Synchronises() const {
    return kind == CallKind::kWait || (kind == CallKind::kCopy && !asynchronous);
  }
};

CallTraits TraitsOf(std::string_view driver_function);

}  // namespace sadvise::inject::cupti
