#include "advisor/history/run_rows.h"

#include <algorithm>
#include <condition_variable>
#include <thread>

namespace sadvise::history {
namespace {

constexpr std::size_t kMostRowTextBytes = 128;
constexpr std::size_t kMostRowFindings = 32;
constexpr unsigned kMostReaders = 6;  // they run beside slurmctld

// Without a rowid, the rows of a user lie together. ForEachColumn has the same order.
constexpr std::array kRunRowSchema{
    "CREATE TABLE IF NOT EXISTS tallies (uid INTEGER, file TEXT, key TEXT, shape TEXT, name TEXT,"
    " account TEXT, application TEXT, job INTEGER, array_job INTEGER, ended INTEGER, way TEXT,"
    " change TEXT, outcome TEXT, verdict TEXT, failed_steps INTEGER, trial INTEGER,"
    " settled INTEGER, limit_minutes INTEGER, work REAL, gpus INTEGER, needed INTEGER, busy REAL,"
    " share REAL, seconds REAL, cost REAL, batch_seconds REAL, cpu_cost REAL, expected_seconds"
    " REAL, expected_low REAL, expected_high REAL, expected_cost REAL, findings TEXT,"
    " PRIMARY KEY (uid, file)) WITHOUT ROWID",
    "CREATE TRIGGER IF NOT EXISTS drop_tally AFTER DELETE ON runs BEGIN"
    " DELETE FROM tallies WHERE uid = old.uid AND file = old.file; END",
    "CREATE TEMP TABLE untallied AS SELECT uid, file FROM runs EXCEPT SELECT uid, file FROM "
    "tallies",
    "UPDATE jobs SET stale = 1 WHERE (uid, key, shape) IN"
    " (SELECT uid, key, shape FROM untallied CROSS JOIN runs USING (uid, file))",
    "DELETE FROM runs WHERE (uid, file) IN untallied AND (key NOT NULL OR file LIKE '%.json')",
    "DROP TABLE untallied"};

// The table of the first release lacks these. Its rows keep them empty.
constexpr std::array kLaterColumns{"partition_name", "qos", "gpu_model"};

// Those after uid and file. `visit` takes a member, or an optional estimate and a member of that.
template <typename Record, typename Visit>
void ForEachColumn(Record& run, Visit&& visit) {
  const auto each = [&](auto&... members) { (visit(members), ...); };
  auto& given = run.submission;
  each(run.identity.key, run.identity.shape, given.name, given.account, given.application, run.job,
       run.ending.array_job, run.end_unix_seconds, run.way, given.applied.change, run.outcome,
       run.verdict, run.failed_steps, given.trial, given.settled, given.time_limit_minutes,
       run.ending.work, run.gpus.held, run.gpus.needed, run.gpus.busy_share, given.applied.share,
       run.measured.seconds, run.measured.cost);
  visit(run.batch, &Estimate::seconds);
  visit(run.cpu, &Estimate::cost);
  for (const auto member : {&Estimate::seconds, &Estimate::low, &Estimate::high, &Estimate::cost})
    visit(given.expected, member);
  visit(run.findings);
  each(given.partition, given.qos, run.gpus.model);
}

// An estimate that is absent is stored as an empty text.
struct ColumnWriter {
  SqlFile::Row row;

  void operator()(const std::string& text) { row.emplace_back(CutText(text, kMostRowTextBytes)); }
  void operator()(NamedEnum auto value) { row.emplace_back(Name(value)); }
  void operator()(std::integral auto number) { row.push_back(std::to_string(number)); }
  void operator()(double number) { row.push_back(Format("{}", number)); }
  void operator()(const std::optional<Estimate>& estimate, double Estimate::*member) {
    row.push_back(estimate ? Format("{}", *estimate.*member) : "");
  }
  // "round_trip 40.5 starved_gpu 0"
  void operator()(const std::vector<model::Finding>& findings) {
    std::string& text = row.emplace_back();
    for (std::size_t i = 0; i < std::min(findings.size(), kMostRowFindings); ++i) {
      const std::string kind = findings[i].kind.name().substr(0, kMostRowTextBytes);
      if (kind.empty() || kind.find_first_of(" \t\r\n") != std::string::npos) continue;
      text += Format("{} {} ", kind, findings[i].saving_seconds);
    }
  }
};

// Sets every member, so that a record can be used again without new allocations.
struct ColumnReader {
  const SqlRow& row;
  int column = 1;

  void operator()(std::string& text) { text = row.Text(column++); }
  template <NamedEnum Enum>
  void operator()(Enum& value) {
    constexpr auto kNames = NamesOf(Enum{});
    const auto found = std::ranges::find(kNames, row.Text(column++));
    value = static_cast<Enum>(found != kNames.end() ? found - kNames.begin() : 0);
  }
  template <std::integral Integer>
  void operator()(Integer& number) {
    number = static_cast<Integer>(row.Integer(column++).value_or(0));
  }
  void operator()(double& number) { number = row.Real(column++).value_or(0); }
  void operator()(std::optional<Estimate>& estimate, double Estimate::*member) {
    const std::optional<double> number = row.Real(column++);
    if (!number) return estimate.reset();
    if (!estimate) estimate.emplace();
    *estimate.*member = *number;
  }
  void operator()(std::vector<model::Finding>& findings) {
    std::string_view rest = row.Text(column++);
    const auto next = [&] {
      const std::string_view word = rest.substr(0, rest.find(' '));
      rest.remove_prefix(std::min(word.size() + 1, rest.size()));
      return word;
    };
    findings.resize(std::ranges::count(rest, ' ') / 2);
    for (model::Finding& finding : findings) {
      finding.kind = model::FindingKind(next());
      finding.saving_seconds = ParseNumber<double>(next()).value_or(0);
    }
  }
};

// Without reading each user's rows.
constexpr const char* kUsersQuery =
    "WITH RECURSIVE users(uid) AS (SELECT min(uid) FROM tallies UNION ALL"
    " SELECT (SELECT min(uid) FROM tallies WHERE uid > users.uid) FROM users WHERE uid NOT NULL)"
    " SELECT uid FROM users WHERE uid NOT NULL";

// `buffer` keeps its rows for the next user, so as not to allocate their texts anew.
Result<std::span<const RunRow>> ReadRowsOf(SqlFile& index, const std::string& uid,
                                           std::vector<RunRow>& buffer) {
  std::size_t count = 0;
  const auto add = [&](const SqlRow& row) {
    RunRow& run_row = count < buffer.size() ? buffer[count] : buffer.emplace_back();
    ++count;
    ColumnReader reader{row};
    reader(run_row.file);
    ForEachColumn(run_row.run, reader);
    return Result<>{};
  };
  return index.ForEachRow("SELECT * FROM tallies WHERE uid = ? ORDER BY file", {uid}, add).map([&] {
    return std::span<const RunRow>(buffer.data(), count);
  });
}

Result<> ReadUsers(const Path& index, const std::vector<std::string>& users,
                   const TakeRunRows& take) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::condition_variable changed;
  std::size_t turn = 0;
  Result<> outcome;
  const auto work = [&] {
    SqlFile file(index, SqlFile::Access::kRead);
    std::vector<RunRow> buffer;
    for (std::size_t place = next++; place < users.size(); place = next++) {
      const auto finish = ReadRowsOf(file, users[place], buffer).map([&](auto rows) {
        return take(ParseNumber<uid_t>(users[place]).value_or(0), rows);
      });
      std::unique_lock lock(mutex);
      changed.wait(lock, [&] { return turn == place; });
      if (finish) (*finish)();
      if (!finish) outcome = Pass(finish);
      ++turn;
      changed.notify_all();
    }
  };
  std::vector<std::jthread> helpers;
  while (helpers.size() + 1 <
         std::min<std::size_t>({std::thread::hardware_concurrency(), kMostReaders, users.size()}))
    helpers.emplace_back(work);
  work();
  helpers.clear();
  return outcome;
}

}  // namespace

Result<> PrepareRunRows(SqlFile& index) {
  Result<> done;
  for (const char* sql : kRunRowSchema) done = done.and_then([&] { return index.Run(sql); });
  for (const char* column : kLaterColumns) {
    if (done && !index.Column(Format("SELECT {} FROM tallies LIMIT 0", column).c_str()))
      done = index.Run(Format("ALTER TABLE tallies ADD COLUMN {} TEXT", column).c_str());
  }
  return done;
}

Result<> AddRunRow(SqlFile& index, uid_t uid, const std::string& file,
                   const record::RunRecord& record) {
  ColumnWriter writer{{std::to_string(uid), file}};
  ForEachColumn(record, writer);
  return index.Run(
      "REPLACE INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
      " ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      writer.row);
}

Result<> ReadRunRows(const Path& index, const TakeRunRows& take) {
  const auto read =
      SqlFile(index, SqlFile::Access::kRead).Column(kUsersQuery).and_then([&](const auto& users) {
        return ReadUsers(index, users, take);
      });
  if (!read) {
    return Fail(
        "{}; run this on the controller as SlurmUser, once `sadvise serve` of this version has "
        "started",
        read.error().message);
  }
  return {};
}

}  // namespace sadvise::history
