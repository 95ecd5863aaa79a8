// Slurm's SPANK interface in C++ terms.
#pragma once

#include <string>
#include <vector>

#include "common/base/child.h"
#include "common/profile/staging_folder.h"
#include "common/protocol/options.h"

extern "C" {  // spank.h declares the hooks outside its own extern "C"
#include <slurm/spank.h>
}

namespace sadvise::spank {

// The environment of a job step, or of this process.
class Variables {
 public:
  virtual ~Variables() = default;
  virtual std::vector<std::string> Environment() const = 0;
  virtual std::string Get(const std::string& name) const = 0;  // "" if it is not set
  virtual void Set(const std::string& name, const std::string& value) const = 0;
  virtual void Unset(const std::string& name) const = 0;
};

// A job step, as slurmstepd sees it.
class SpankJob : public Variables {
 public:
  explicit SpankJob(spank_t spank) : spank_(spank) {}

  template <typename Value = std::uint32_t>
  Value Item(spank_item_t item) const {
    Value value{};
    spank_get_item(spank_, item, &value);
    return value;
  }

  std::vector<std::string> Environment() const override;
  std::string Get(const std::string& name) const override;
  void Set(const std::string& name, const std::string& value) const override;
  void Unset(const std::string& name) const override;
  Identity User() const;
  spank_t handle() const { return spank_; }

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

}  // namespace sadvise::spank
