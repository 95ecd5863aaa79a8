// What the owner of a job should do about its verdict, and what else is worth telling them.
#pragma once

#include <cstdint>

namespace sadvise::assess {

struct Assessment;

enum class Action : std::uint8_t {
  kNone,  // there is no verdict, or sadvise follows it by itself
  kStayOnGpu,
  kFixOnGpu,  // its findings are no part of batching
  kFixProgram,
  kRunOnCpus,
  kRunOnCpusOrFixProgram,
  kRunOnGpu,  // these two are for a job that had none
  kStayOnCpus,
};

struct Advice {
  Action action = Action::kNone;
  // Of work such as starting up, if that is why a job that seldom uses its GPU has nothing to gain.
  double one_off_seconds = 0;
  // Of the host time, what a library such as CuPy spent on copying arrays into buffers of its own
  // before it uploaded them, if that is much. A fix of the uploads saves it too.
  double preparing_copies_seconds = 0;
  bool try_gpu_part = false;
  bool try_packing = false;  // it is a task of an array, or light and with nothing better to do
  bool link_speed_matters = false;
  bool communication_matters = false;
  bool ranks_are_near_gpus = false;  // all that were checked, and some were
};

// Reads all of `assessment` but its advice.
Advice AdviceOn(const Assessment& assessment);

}  // namespace sadvise::assess
