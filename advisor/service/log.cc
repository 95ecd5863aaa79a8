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

}  // namespace

void LogInfo(std::string_view message) { Logger().info(Printable(message)); }

void LogWarning(std::string_view message) { Logger().warn(Printable(message)); }

void LoggedCondition::NoteFault(const std::string& fault) {
  if (fault == fault_) return;
  fault_ = fault;
  fault.empty() ? LogInfo(subject_ + ": in order again") : LogWarning(subject_ + ": " + fault);
}

}  // namespace sadvise::service
