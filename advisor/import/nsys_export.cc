// The SQLite files of `nsys export`: all the processes of one node. Any table may be absent.
#include "advisor/import/event_log.h"
#include "advisor/import/importer.h"
#include "advisor/import/nsys_tables.h"

namespace sadvise::importer {
namespace {

constexpr std::uint64_t kRowsBetweenReports = 16384;

class Reader {
 public:
  explicit Reader(const Path& file) : database_(file), log_(file) {}

  Result<ImportedTrace> Read(const Progress& progress) && {
    if (const auto checked = database_.Check(); !checked) return Pass(checked);
    if (const auto read = ReadSession(); !read) return Pass(read);
    const std::vector<NsysTable> tables = NsysTables();
    double rows = 0;
    for (const NsysTable& table : tables) {
      const std::uint64_t own = database_.Rows(table.name);
      if (own > 0 && !table.note.empty()) notes_.emplace(table.note);
      rows += static_cast<double>(own);
    }
    std::uint64_t done = 0;
    for (const NsysTable& table : tables) {
      const auto read = database_.Scan(table.name, table.columns, [&](const SqlRow& row) {
        if (done++ % kRowsBetweenReports == 0 && progress)
          progress(static_cast<double>(done) / rows);
        return Add(table, row);
      });
      if (!read) return Pass(read);
    }
    auto node =
        done == 0 ? SilentNode(facts_.epoch_unix_ns, session_ns_) : std::move(log_).Finish(facts_);
    if (!node) return Pass(node);
    notes_.emplace(done == 0
                       ? "The Nsight Systems export has no CUDA events; nsys profile --trace=cuda "
                         "records them."
                       : "Imported from Nsight Systems: times run from the first CUDA event to the "
                         "last, and include what its profiler cost.");
    node->host = host_;
    node->notes.assign(notes_.begin(), notes_.end());
    return ImportedTrace{.node = *std::move(node)};
  }

 private:
  Result<> ReadSession() {
    Result<> outcome;
    const auto scan = [&](const char* table, const std::vector<std::string_view>& columns,
                          const std::function<void(const SqlRow&)>& take) {
      if (!outcome) return;
      outcome = database_.Scan(table, columns, [&](const SqlRow& row) {
        take(row);
        return Result<>{};
      });
    };
    scan("TARGET_INFO_SESSION_START_TIME", {"utcEpochNs"},
         [&](const SqlRow& row) { facts_.epoch_unix_ns = row.Integer(0).value_or(0); });
    scan("ANALYSIS_DETAILS", {"duration"},
         [&](const SqlRow& row) { session_ns_ = row.Integer(0).value_or(0); });
    scan("TARGET_INFO_SYSTEM_ENV", {"name", "value"}, [&](const SqlRow& row) {
      if (row.Text(0) == "Hostname") host_ = row.Text(1);
    });
    scan("DIAGNOSTIC_EVENT", {"text"}, [&](const SqlRow& row) {
      if (!row.Text(0).starts_with("Not all CUDA events")) return;
      notes_.emplace("Nsight Systems says that it may have missed CUDA events.");
    });
    scan("TARGET_INFO_GPU", {"id", "name", "smCount", "totalMemory", "cuDevice"},
         [&](const SqlRow& row) {
           if (facts_.devices.size() >= kMaxDevices) return;
           facts_.devices.push_back({.id = row.Count<std::uint32_t>(0),
                                     .name = std::string(row.Text(1).substr(0, 256)),
                                     .multiprocessors = row.Count<std::uint32_t>(2),
                                     .memory_bytes = row.Count(3)});
           if (row.Integer(4))
             gpus_.try_emplace({kAnyProcess, row.Count(4)}, row.Count<std::uint32_t>(0));
         });
    scan("TARGET_INFO_CUDA_DEVICE", {"pid", "cudaId", "gpuId"}, [&](const SqlRow& row) {
      if (gpus_.size() >= kMaxDevices * 64 || !row.Integer(2)) return;
      gpus_[{row.Count(0), row.Count(1)}] = row.Count<std::uint32_t>(2);
    });
    return outcome;
  }

  // Events number devices as CUDA does, which CUDA_VISIBLE_DEVICES changes for each process.
  std::uint32_t GpuOf(std::uint64_t pid, std::uint32_t device) const {
    for (const std::uint64_t owner : {pid, kAnyProcess}) {
      if (const auto gpu = gpus_.find({owner, device}); gpu != gpus_.end()) return gpu->second;
    }
    return device;
  }

  Result<> Add(const NsysTable& table, const SqlRow& row) {
    const auto start_ns = row.Integer(kNsysStart);
    const auto end_ns = row.Integer(kNsysEnd);
    const auto process =
        static_cast<std::uint64_t>(row.Integer(kNsysOwner).value_or(0)) >> kNsysIdBits;
    const NsysEvent read = table.convert(
        row, {.device = GpuOf(process & kNsysIdMask, row.Count<std::uint32_t>(kNsysDevice)),
              .stream = row.Count<std::uint32_t>(kNsysStream)});
    if (!start_ns || !end_ns || !read.understood) {
      log_.CountDropped(1);
      return {};
    }
    const When when{.process = process, .start_ns = *start_ns, .end_ns = *end_ns};
    return read.event ? log_.Add(when, *read.event) : log_.Cover(when);
  }

  static constexpr std::uint64_t kAnyProcess = kNsysIdMask + 1;

  NsysDatabase database_;
  EventLog log_;
  EventLog::Facts facts_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint32_t> gpus_;  // by pid and device
  std::set<std::string> notes_;
  std::string host_;
  std::int64_t session_ns_ = 0;
};

bool Recognises(std::string_view head) { return head.starts_with("SQLite format 3"); }

Result<ImportedTrace> Read(const Path& file, const Progress& progress) {
  return Reader(file).Read(progress);
}

}  // namespace

const Importer kNsysExport{"an Nsight Systems SQLite export", Recognises, Read};

}  // namespace sadvise::importer
