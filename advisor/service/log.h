// The service's log, on standard error. $SPDLOG_LEVEL sets its level.
#pragma once

#include <map>
#include <string>

#include "common/base/result.h"

namespace sadvise::service {

void LogInfo(std::string_view message);
void LogWarning(std::string_view message);

// For a check that is made again and again: logs only when its outcome changes.
class LoggedCondition {
 public:
  explicit LoggedCondition(std::string subject) : subject_(std::move(subject)) {}

  template <typename T>
  void Note(const Result<T>& outcome) {
    NoteFault(outcome ? "" : outcome.error().message);
  }

 private:
  void NoteFault(const std::string& fault);

  std::string subject_;
  std::string fault_;
  bool noted_ = false;
};

// How many conditions are at fault now. Those of several users have one subject, such as "spool".
std::map<std::string, int> FaultsBySubject();

}  // namespace sadvise::service
