// What the library that stands in for the CUDA driver and CUPTI offers beside their interfaces.
#pragma once

#include <cupti.h>

#include "tests/replay/tape.h"

namespace sadvise {

// The library answers from this.
Tape& TheTape();

// Tells the subscriber of a call, if it asked to hear of it.
void Announce(CUpti_CallbackId callback, const CUpti_CallbackData& data);

// As CUDA's own exit handlers do. Any later change to CUPTI's state aborts.
void TearDown();

// Puts a record in the client's buffer, if it enabled that kind.
void Emit(std::string_view record);

}  // namespace sadvise
