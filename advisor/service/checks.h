// What `sadvise doctor` looks at.
#pragma once

#include "common/profile/staging_folder.h"

namespace sadvise::service {

enum class Health : std::uint8_t { kOk, kWarning, kFault };
constexpr auto NamesOf(Health /*tag*/) { return Names("ok", "warning", "fault"); }

struct Check {
  std::string subject;
  Health state = Health::kOk;
  std::string text;  // with the remedy, if it is not ok
};

struct Checks : std::vector<Check> {
  void Expect(const char* subject, bool holds, const std::string& good, const std::string& bad,
              Health otherwise = Health::kFault) {
    push_back({subject, holds ? Health::kOk : otherwise, holds ? good : bad});
  }
};

// Changes nothing. On a host other than the controller's, the service is not checked.
std::vector<Check> CheckInstallation(const Installation& installation);

}  // namespace sadvise::service
