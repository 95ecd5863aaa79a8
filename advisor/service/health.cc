#include "advisor/service/health.h"

#include <condition_variable>
#include <ctime>

namespace sadvise::service {
namespace {

constexpr std::chrono::milliseconds kLongestPeriod{15'000};
constexpr int kScansBetweenWrites = 5;

void AddRequests(Metrics& counts, bool answered, double number) {
  counts.Add("sadvise_service_requests_total", "Submissions that slurmctld asked about", number,
             {{"outcome", answered ? "answered" : "unanswered"}});
}

}  // namespace

HealthMetrics::HealthMetrics(const SiteConfig& config) {
  for (const bool answered : {true, false}) AddRequests(counts_, answered, 0);
  if (!config.metrics.empty())
    thread_ = std::jthread([this, config](const std::stop_token& stop) { Work(stop, config); });
}

void HealthMetrics::CountRequest(bool answered, std::chrono::duration<double> time) {
  if (!thread_.joinable()) return;
  const std::lock_guard lock(mutex_);
  AddRequests(counts_, answered, 1);
  counts_.Add("sadvise_service_request_seconds_total", "The time that those took", time.count());
}

void HealthMetrics::Work(const std::stop_token& stop, const SiteConfig& config) {
  const auto period = std::min(kLongestPeriod, kScansBetweenWrites * config.scan_period);
  for (std::unique_lock lock(mutex_); !stop.stop_requested();) {
    Metrics metrics = counts_;
    lock.unlock();
    metrics.Add("sadvise_service_timestamp_seconds", "When the service wrote these figures",
                std::time(nullptr));
    for (const auto& [subject, faults] : FaultsBySubject()) {
      metrics.Add("sadvise_service_faults", "Faults that last; the service's log has the details",
                  faults, {{"subject", subject}});
    }
    // The node exporter has a user of its own.
    file_condition_.Note(WriteFile(config.metrics, metrics.Text(), 0644));
    lock.lock();
    std::condition_variable_any().wait_for(lock, stop, period, [] { return false; });
  }
}

}  // namespace sadvise::service
