// A short row beside each record in the index, so that `sadvise fleet` parses no record.
#pragma once

#include <span>

#include "advisor/decide/record.h"
#include "advisor/history/sql_file.h"

namespace sadvise {

struct RunTally {
  std::string file;
  // As far as a tally keeps it: see the columns in tallies.cc. Texts are cut to 128 bytes.
  RunRecord run;
};

// For the index's writer. A run that has no tally, as in an index of an earlier release, is taken
// out, so that it is read again; so is a file that such a release gave up on. A tally goes when its
// run does.
Result<> PrepareTallies(SqlFile& index);
Result<> AddTally(SqlFile& index, uid_t uid, const std::string& file, const RunRecord& record);

// Hands over the tallies of one user after another, all from one state of the index. It changes
// nothing, and does not hold up the service.
using TakeTallies = std::function<void(uid_t uid, std::span<const RunTally> tallies)>;
Result<> ReadTallies(const Path& index, const TakeTallies& take);

}  // namespace sadvise
