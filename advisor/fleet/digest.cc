#include "advisor/fleet/digest.h"

#include <algorithm>

#include "advisor/fleet/gather.h"
#include "advisor/fleet/mail.h"
#include "advisor/fleet/wording.h"
#include "advisor/report/wrap.h"
#include "common/base/sql_file.h"
#include "common/base/text.h"

namespace sadvise::fleet {
namespace {

constexpr std::size_t kJobsInADigest = 3;
// So that a weekly cron job, which never starts on the second, is not a week late.
constexpr std::int64_t kCronSlackSeconds = 7200;

std::string DigestBody(const Fleet& fleet) {
  std::vector<std::string> lines;
  report::Wrap(
      lines, "",
      Format("In {}, those of your jobs that sadvise watched held {} GPU-hours. By its models "
             "they could have done without {}. These lost most:",
             DescribePeriod(fleet.period), FormatHours(fleet.total.held.gpu_hours),
             FormatHours(fleet.total.lost.gpu_hours)));
  int number = 0;
  for (const CostlyJob& job : fleet.jobs) {
    lines.emplace_back();
    report::Wrap(
        lines, Format("  {}. ", ++number),
        Printable(Format("{} lost {} GPU-hours. The main cause: {}.",
                         job.name.empty() ? "A job" : job.name,
                         FormatHours(job.totals.lost.gpu_hours), DescribeCause(job.cause))));
    lines.push_back(Format("     What to change: sadvise report {}", job.last_job));
  }
  if (fleet.total.saved.gpu_hours > 0) {
    lines.insert(lines.end(), {"", Format("--offload=auto saved you {} GPU-hours, as measured.",
                                          FormatHours(fleet.total.saved.gpu_hours))});
  }
  std::string body;
  for (const std::string& line : lines) body += line + "\n";
  return body;
}

// The note comes first, so that a crash costs a mail and never repeats one.
Result<> Deliver(SqlFile& notes, Period period, const DigestRules& rules, Digest& digest) {
  const std::string uid = std::to_string(digest.uid);
  const std::string now = std::to_string(period.until_unix_seconds);
  const std::string due = std::to_string(period.SinceUnixSeconds() + kCronSlackSeconds);
  const auto claimed =
      rules.dry_run
          ? notes.Column("SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM sent WHERE uid = ? AND at > ?)",
                         {uid, due})
          : notes.Column(
                "INSERT INTO sent VALUES (?1, ?2) ON CONFLICT DO UPDATE SET at = ?2 WHERE at <= ?3"
                " RETURNING 1",
                {uid, now, due});
  if (!claimed) return Pass(claimed);
  if (claimed->empty()) digest.delivery = Delivery::kMailedLately;
  if (claimed->empty() || rules.dry_run) return {};
  const Result<> mailed = Mail(rules.mail_program, digest.address, digest.subject, digest.body);
  digest.delivery = mailed ? Delivery::kSent : Delivery::kFailed;
  if (mailed) return {};
  digest.why = mailed.error().message + "; check --mail-program";
  return notes.Run("DELETE FROM sent WHERE uid = ?", {uid});
}

}  // namespace

std::string_view DescribeDelivery(Delivery delivery) {
  switch (delivery) {
    case Delivery::kSent:
      return "sent";
    case Delivery::kWouldSend:
      return "would be sent";
    case Delivery::kIncomplete:
      return "incomplete data";
    case Delivery::kNoAddress:
      return "no address";
    case Delivery::kMailedLately:
      return "mailed lately";
    case Delivery::kDeferred:
      return "deferred";
    case Delivery::kFailed:
      break;
  }
  return "failed";
}

Result<std::vector<Digest>> WriteDigests(const SiteConfig& site, Period period,
                                         const DigestRules& rules) {
  std::vector<Digest> digests;
  const auto gathered = GatherRuns(site, period, [&](UserRuns user) {
    Digest digest{user.uid, user.name + (rules.domain.empty() ? "" : "@") + rules.domain};
    if (AddressOf(user.name, rules.domain).empty()) digest.delivery = Delivery::kNoAddress;
    FleetAggregator aggregator(period, kJobsInADigest);
    aggregator.Add(std::move(user));
    const Fleet fleet = std::move(aggregator).Finish();
    digest.lost_gpu_hours = fleet.total.lost.gpu_hours;
    if (!fleet.gaps.None()) {
      digest.delivery = Delivery::kIncomplete;
      digest.why = DescribeGaps(fleet.gaps).front();
    } else if (fleet.jobs.empty() || digest.lost_gpu_hours < rules.least_gpu_hours) {
      return;
    } else {
      digest.subject =
          Format("sadvise: your jobs could free {} GPU-hours", FormatHours(digest.lost_gpu_hours));
      digest.body = DigestBody(fleet);
    }
    digests.push_back(std::move(digest));
  });
  std::ranges::stable_sort(digests, std::greater(), &Digest::lost_gpu_hours);
  return gathered.map([&] { return std::move(digests); });
}

Result<> SendDigests(const SiteConfig& site, Period period, const DigestRules& rules,
                     std::vector<Digest>& digests) {
  // Apart from the index, which may be rebuilt.
  const Path file = site.index.parent_path() / "digests.sqlite";
  std::error_code ignored;
  SqlFile notes(rules.dry_run && !std::filesystem::exists(file, ignored) ? ":memory:" : file);
  Result<> done = notes.Run("PRAGMA busy_timeout = 5000").and_then([&] {
    return notes.Run("CREATE TABLE IF NOT EXISTS sent (uid INTEGER PRIMARY KEY, at INTEGER)");
  });
  std::uint32_t left = rules.most_mails;
  for (Digest& digest : digests) {
    if (digest.delivery != Delivery::kWouldSend) continue;
    if (!done || left == 0) {
      digest.delivery = Delivery::kDeferred;
      continue;
    }
    done = Deliver(notes, period, rules, digest);
    if (digest.delivery != Delivery::kMailedLately) --left;
    if (digest.delivery == Delivery::kFailed) left = 0;
  }
  return done.map_error([](const Error& error) {
    return Error{error.message + "; run this on the controller as SlurmUser"};
  });
}

}  // namespace sadvise::fleet
