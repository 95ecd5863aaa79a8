// What the library that stands in for the CUDA driver and CUPTI offers beside their interfaces.
#pragma once

#include <cupti.h>

#include <atomic>
#include <functional>

#include "tests/replay/tape.h"

namespace sadvise {

// The library answers from this.
Tape& TheTape();

// Tells the subscriber of a call, if it asked to hear of it.
void Announce(CUpti_CallbackId callback, const CUpti_CallbackData& data);

// Whether another copy of CUPTI would be refused. Finalising does not change that; the driver's
// table of callbacks has a function that does.
bool CallbacksAreTaken();
int FreeCallbacks(std::uint32_t handle);

// The clock that the client has registered, or else the system's.
std::uint64_t RecordNs();

// What the next function of the driver that this thread calls does before it returns.
void InNextCall(std::function<void()> work);

// What CUPTI does each time that it attaches or detaches, on the thread that asked it to.
void WhileAttachingOrDetaching(std::function<void()> work);

// While one of these holds, the real CUPTI could hang or spoil the job if it attached or detached.
// This one aborts.
struct Hazards {
  std::atomic<bool> kernel_waits = false;
  std::atomic<int> captures = 0;
};
Hazards& TheHazards();

// As CUDA's own exit handlers do. Any later change to CUPTI's state aborts.
void TearDown();

// Puts a record in the client's buffer, if it enabled that kind.
void Emit(std::string_view record);

}  // namespace sadvise
