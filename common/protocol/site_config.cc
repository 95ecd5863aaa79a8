#include "common/protocol/site_config.h"

#include <cstdlib>
#include <map>

#include "common/base/child.h"
#include "common/base/text.h"

namespace sadvise::inline protocol {
namespace {

constexpr const char* kDefaultPath = "/etc/slurm/sadvise.conf";
constexpr const char* kUsualSlurmConf = "/etc/slurm/slurm.conf";
constexpr std::chrono::seconds kSlurmPatience{5};
constexpr std::size_t kMaxBytes = std::size_t{64} << 10;

struct NumberKey {
  int most;
  void (*set)(SiteConfig& config, int number);
};

Result<> SetKey(const std::string& key, std::string_view value, const Path& folder,
                SiteConfig& config) {
  const std::map<std::string, Path*> paths{
      {"spool", &config.spool},     {"stage", &config.staging},          {"socket", &config.socket},
      {"index", &config.index},     {"policy", &config.policy},          {"audit", &config.audit},
      {"metrics", &config.metrics}, {"kill_switch", &config.kill_switch}};
  namespace time = std::chrono;
  // The deadline holds up the whole controller.
  const std::map<std::string, NumberKey> numbers{
      {"deadline_ms", {1000, [](SiteConfig& to, int n) { to.deadline = time::milliseconds(n); }}},
      {"scan_period_ms",
       {600'000, [](SiteConfig& to, int n) { to.scan_period = time::milliseconds(n); }}},
      {"refresh_wait_us",
       {250'000, [](SiteConfig& to, int n) { to.refresh_wait = time::microseconds(n); }}},
      {"status_period_s",
       {86'400, [](SiteConfig& to, int n) { to.status_period = time::seconds(n); }}},
      {"audit_limit_mb", {10'000'000, [](SiteConfig& to, int n) { to.audit_limit_mb = n; }}},
      {"pack_after_hours",
       {876'000, [](SiteConfig& to, int n) { to.pack_after = time::hours(n); }}},
      {"keep_days", {36'500, [](SiteConfig& to, int n) { to.keep = time::days(n); }}},
      {"keep_jobs", {100'000, [](SiteConfig& to, int n) { to.keep_jobs = n; }}}};
  if (value.size() >= 2 && value.front() == '"' && value.back() == '"') {
    value = value.substr(1, value.size() - 2);
  }
  if (value.empty()) return Fail("{} has no value; write `key = value`", Printable(key));
  if (const auto path = paths.find(key); path != paths.end()) {
    *path->second = folder / value;
  } else if (key == "version") {
    if (value != "1") return Fail("version is '{}'; use 1, or a newer sadvise", Printable(value));
  } else if (const auto found = numbers.find(key); found != numbers.end()) {
    const int number = ParseNumber<int>(value).value_or(0);
    if (number < 1 || number > found->second.most) {
      return Fail("{} is '{}'; use a whole number from 1 to {}", key, Printable(value),
                  found->second.most);
    }
    found->second.set(config, number);
  } else {
    std::string known = "version";
    for (const auto& entry : paths) known += ", " + entry.first;
    for (const auto& entry : numbers) known += ", " + entry.first;
    return Fail("unknown key '{}'; use one of {}", Printable(key), known);
  }
  return {};
}

bool IsThere(const Path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

// Slurm's own programs set $SLURM_CONF, so no plugin in a daemon comes to ask the controller.
Path SlurmConfPath() {
  if (const char* path = std::getenv("SLURM_CONF")) return path;
  if (IsThere(kUsualSlurmConf) || IsThere(kDefaultPath)) return kUsualSlurmConf;
  const std::string settings =
      Child::Start({"scontrol", "show", "config"}, CurrentEnvironment())
          .and_then([](Child child) { return std::move(child).Finish(kSlurmPatience); })
          .value_or("");
  for (const std::string_view line : Split(settings, "\n")) {
    if (line.starts_with("SLURM_CONF ")) return Trim(line.substr(line.find('=') + 1));
  }
  return kUsualSlurmConf;
}

}  // namespace

bool SiteConfig::SwitchedOff() const { return IsThere(kill_switch); }

Path SiteConfigPath() {
  if (const char* path = std::getenv("SADVISE_CONF")) return path;
  // A configless node names a cached copy of slurm.conf, beside which we have nothing.
  const Path beside = SlurmConfPath().replace_filename("sadvise.conf");
  return IsThere(beside) ? beside : kDefaultPath;
}

Result<SiteConfig> ParseSiteConfig(std::string_view text, const Path& path) {
  SiteConfig config{.kill_switch = path.parent_path() / "sadvise.off"};
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view whole = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(whole.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    const std::string_view line = Trim(whole.substr(0, whole.find('#')));
    if (line.empty()) continue;
    const std::size_t equals = std::min(line.find('='), line.size());
    const auto set =
        SetKey(Lowercase(Trim(line.substr(0, equals))),
               Trim(line.substr(std::min(equals + 1, line.size()))), path.parent_path(), config);
    if (!set) return Fail("{}:{}: {}", path.string(), number, set.error().message);
  }
  return config;
}

bool HasSiteConfig(const Path& path) { return path != kDefaultPath || IsThere(path); }

Result<SiteConfig> LoadSiteConfig(const Path& path) {
  if (!HasSiteConfig(path)) {
    if (IsThere(SiteConfig{}.spool)) return SiteConfig{};
    return Fail(
        "{}: no such file, and none was found beside slurm.conf on this host; have the site's "
        "sadvise.conf copied there",
        path.string());
  }
  return ReadFile(path, kMaxBytes).and_then([&](const std::string& text) {
    return ParseSiteConfig(text, std::filesystem::absolute(path));
  });
}

}  // namespace sadvise::inline protocol
