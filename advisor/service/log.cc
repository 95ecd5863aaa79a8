#define FMT_HEADER_ONLY  // spdlog needs more of fmt than result.cc compiles

#include "advisor/service/log.h"

#include <spdlog/cfg/env.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "common/base/text.h"

namespace sadvise::service {
namespace {

spdlog::logger& Logger() {
  static const auto logger = [] {
    spdlog::cfg::load_env_levels();
    return spdlog::stderr_logger_mt("sadvise");
  }();
  return *logger;
}

std::mutex faults_mutex;
std::map<std::string, int> faults_by_subject;

}  // namespace

void LogInfo(std::string_view message) { Logger().info(Printable(message)); }

void LogWarning(std::string_view message) { Logger().warn(Printable(message)); }

void LoggedCondition::NoteFault(const std::string& fault) {
  if (std::exchange(noted_, true) && fault == fault_) return;
  {
    const std::lock_guard lock(faults_mutex);
    faults_by_subject[subject_.substr(0, subject_.find(" of uid "))] +=
        (fault.empty() ? 0 : 1) - (fault_.empty() ? 0 : 1);
  }
  if (fault == fault_) return;
  fault_ = fault;
  fault.empty() ? LogInfo(subject_ + ": in order again") : LogWarning(subject_ + ": " + fault);
}

std::map<std::string, int> FaultsBySubject() {
  const std::lock_guard lock(faults_mutex);
  return faults_by_subject;
}

}  // namespace sadvise::service
