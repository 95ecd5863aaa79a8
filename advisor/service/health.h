// Counts what the service does, and writes that to the file `metrics` of sadvise.conf.
#pragma once

#include <thread>

#include "advisor/service/log.h"
#include "common/base/prometheus.h"
#include "common/protocol/site_config.h"

namespace sadvise::service {

// It writes on a thread of its own, so that no disk can hold up an answer.
class HealthMetrics {
 public:
  explicit HealthMetrics(const SiteConfig& config);

  void CountRequest(bool answered, std::chrono::duration<double> time);

 private:
  void Work(const std::stop_token& stop, const SiteConfig& config);

  std::mutex mutex_;
  Metrics counts_;
  LoggedCondition file_condition_{"metrics file"};
  std::jthread thread_;  // last, as it uses the rest
};

}  // namespace sadvise::service
