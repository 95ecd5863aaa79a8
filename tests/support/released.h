// The site that the first release left: see tests/fixtures/README.md.
#pragma once

#include <unistd.h>

#include <stdexcept>

#include "common/base/sql_file.h"
#include "tests/support/shell.h"

namespace sadvise {

// Copies it into `scratch`, as if its jobs had been ours and not root's. Returns its sadvise.conf.
inline Path CopyReleasedSite(const Scratch& scratch) {
  const Ran copied =
      scratch.Shell(Format("cp -r --no-preserve=mode {0} released && cd released && mv spool/0 own "
                           "&& mv own spool/{1} && "
                           "sed -i 's/\"uid\":0,/\"uid\":{1},/' audit/*",
                           Quoted(Fixture("released")), getuid()));
  if (copied.exit_code != 0) throw std::runtime_error(copied.err);
  SqlFile index(scratch.path() / "released/index.sqlite");
  for (const char* table : {"runs", "jobs", "trials", "rescues", "tallies"}) {
    const auto done = index.Run(Format("UPDATE {} SET uid = {}", table, getuid()).c_str());
    if (!done) throw std::runtime_error(done.error().message);
  }
  return scratch.path() / "released/sadvise.conf";
}

}  // namespace sadvise
