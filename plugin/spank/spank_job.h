// Slurm's SPANK interface in C++ terms.
#pragma once

#include <string>
#include <vector>

#include "plugin/protocol/options.h"
#include "profiler/format/child.h"
#include "profiler/format/stage.h"

extern "C" {  // spank.h declares the hooks outside its own extern "C"
#include <slurm/spank.h>
}

namespace sadvise {

// A job step, as slurmstepd sees it.
class SpankJob {
 public:
  explicit SpankJob(spank_t spank) : spank_(spank) {}

  template <typename Value = std::uint32_t>
  Value Item(spank_item_t item) const {
    Value value{};
    spank_get_item(spank_, item, &value);
    return value;
  }

  std::vector<std::string> Environment() const;
  std::string Get(const std::string& name) const;  // "" if it is not set
  void Set(const std::string& name, const std::string& value) const;
  void Unset(const std::string& name) const;
  Identity User() const;

 private:
  spank_t spank_;
};

Result<> RegisterOptions(spank_t spank);

// The options that Slurm has passed to this process.
const OptionTexts& GivenOptions();

// The installation that this plugin is part of.
Installation ThisInstallation();

// Shows each line to the user: on the terminal, or in the batch job's error file.
void TellUser(std::string_view text);

}  // namespace sadvise
