// What each driver call means to us. Going by name covers every suffix (_v2, _ptsz) in every
// version of CUPTI.
#pragma once

#include <optional>
#include <string_view>

#include "profiler/format/trace.h"

namespace sadvise {

// How to read a copy's parameters.
enum class CopyForm : std::uint8_t { kNone, kUp, kDown, kGeneric, kPlanar, kBatch };

enum class CallEffect : std::uint8_t {
  kNone,
  kAllocates,  // the second parameter is a size
  kAllocatesManaged,
  kReleases,
  kBeginsCapture,
  kEndsCapture,
  kWaitsOnHost,  // makes a stream wait for something of which there is no record
};

struct CallTraits {
  std::optional<CallKind> kind;
  CopyForm copy = CopyForm::kNone;
  CallEffect effect = CallEffect::kNone;
  bool asynchronous = false;

  bool Watched() const { return kind || effect != CallEffect::kNone; }
  bool Launches() const { return kind == CallKind::kLaunch || kind == CallKind::kGraphLaunch; }
  // Whether the device may well be idle when the call returns.
  bool Synchronises() const {
    return kind == CallKind::kWait || (kind == CallKind::kCopy && !asynchronous);
  }
};

CallTraits TraitsOf(std::string_view driver_function);

}  // namespace sadvise
