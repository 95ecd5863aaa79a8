// A short row beside each record in the index, so that `sadvise fleet` parses no record.
#pragma once

#include <span>

#include "advisor/record/record.h"
#include "common/base/sql_file.h"

namespace sadvise::history {

struct RunRow {
  std::string file;
  // As far as a row keeps it: see the columns in run_rows.cc. Texts are cut to 128 bytes.
  record::RunRecord run;
};

// For the index's writer. A run that has no row, as in an index of an earlier release, is taken
// out, so that it is read again; so is a file that such a release gave up on. A row goes when its
// run does.
Result<> PrepareRunRows(SqlFile& index);
Result<> AddRunRow(SqlFile& index, uid_t uid, const std::string& file,
                   const record::RunRecord& record);

// Hands over each user's rows, which are all from one state of the index. It changes
// nothing, and does not hold up the service.
// It is called on several threads at once. What it returns is then called for one user after the
// other, in the order of their ids, while the rows are still valid.
using TakeRunRows =
    std::function<std::function<void()>(uid_t uid, std::span<const RunRow> run_rows)>;
Result<> ReadRunRows(const Path& index, const TakeRunRows& take);

}  // namespace sadvise::history
