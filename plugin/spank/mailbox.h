// Carries a text and descriptors between the processes in which Slurm calls our hooks: slurmstepd,
// the forks that become its tasks and, under contain_spank, a new process for each call.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "common/base/files.h"

namespace sadvise::spank {

struct Letter {
  std::string text;
  std::vector<Descriptor> descriptors;  // up to two
};

// Made in slurmstepd itself, before any of the others. It holds one letter of up to 32 KiB.
class Mailbox {
 public:
  Mailbox();

  // The descriptors stay open in the box, whatever becomes of the sender.
  void Put(const Letter& letter) const;
  // A copy, so it can be read again.
  std::optional<Letter> Read(std::chrono::milliseconds patience = {}) const;

 private:
  Descriptor slot_;
  Descriptor door_;
};

}  // namespace sadvise::spank
