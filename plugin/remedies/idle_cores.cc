#include "plugin/remedies/idle_cores.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/base/child.h"
#include "common/base/text.h"

namespace sadvise::remedies {
namespace {

// /proc/stat counts in steps of 10 ms.
constexpr double kPeriodSeconds = 0.15;
constexpr std::size_t kMostStatBytes = std::size_t{1} << 20;

std::map<unsigned, double> ReadIdleSeconds() {
  return IdleSecondsIn(ReadFile("/proc/stat", kMostStatBytes).value_or(""));
}

}  // namespace

std::map<unsigned, double> IdleSecondsIn(std::string_view stat) {
  std::map<unsigned, double> seconds;
  const auto ticks_per_second = static_cast<double>(sysconf(_SC_CLK_TCK));
  for (const std::string_view line : Split(stat.substr(0, stat.find("\nintr")), "\n")) {
    // As in "cpu3 user nice system idle iowait ...".
    const auto words = Split(line, " ");
    if (words.size() < 6 || !words[0].starts_with("cpu")) continue;
    if (const auto cpu = ParseNumber<unsigned>(words[0].substr(3))) {
      seconds[*cpu] =
          (ParseNumber<double>(words[4]).value_or(0) + ParseNumber<double>(words[5]).value_or(0)) /
          ticks_per_second;
    }
  }
  return seconds;
}

IdleCores::IdleCores()
    : idle_seconds_(ReadIdleSeconds()),
      most_(std::max(ParseNumber<unsigned>(Variable("SLURM_CPUS_ON_NODE")).value_or(CPU_SETSIZE),
                     1U) -
            1) {}

unsigned IdleCores::Count(double helper_seconds) {
  const auto now = std::chrono::steady_clock::now();
  const double elapsed = std::chrono::duration<double>(now - read_at_).count();
  if (elapsed < kPeriodSeconds) return count_;
  read_at_ = now;
  const std::map<unsigned, double> before = std::exchange(idle_seconds_, ReadIdleSeconds());
  double spare = helper_seconds - std::exchange(helper_seconds_, helper_seconds);
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return count_ = 0;
  for (const auto& [cpu, seconds] : idle_seconds_) {
    if (cpu < CPU_SETSIZE && CPU_ISSET(cpu, &allowed) && before.contains(cpu))
      spare += seconds - before.at(cpu);
  }
  const unsigned most = std::min(most_, static_cast<unsigned>(CPU_COUNT(&allowed)) - 1);
  return count_ = static_cast<unsigned>(std::clamp<double>(std::round(spare / elapsed), 0, most));
}

}  // namespace sadvise::remedies
