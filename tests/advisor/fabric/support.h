#pragma once

#include <gmock/gmock.h>

#include "advisor/fabric/fabric.h"
#include "advisor/fabric/shapes.h"
#include "tests/support/errors.h"
#include "tests/support/shell.h"

namespace sadvise {

inline Path SharedTopology(const std::string& name = "") {
  return SourceFolder() / "../shared/data/topology" / name;
}

inline Result<fabric::Fabric> FabricIn(const Path& file, const std::string& name = "") {
  return fabric::LoadFabric(file, name, [](const std::string& path) {
    return ReadFile(path, fabric::kMaxTopologyBytes);
  });
}

inline Result<fabric::Fabric> FabricOf(const std::string& text, const std::string& name = "") {
  return fabric::LoadFabric("t", name, [&](const std::string& /*path*/) { return text; });
}

// Exit code 0 if what `command` prints fits the schema, and `check` holds of it as `r` in Python.
inline Ran CheckJson(const Scratch& scratch, const std::string& command, const std::string& schema,
                     const std::string& check) {
  const std::string script =
      "import json, jsonschema, sys; r = json.load(sys.stdin); "
      "jsonschema.validate(r, json.load(open(sys.argv[1]))); assert " +
      check + ", r";
  return scratch.Shell(Format("{} --format json | /usr/bin/python3 -c {} {}", command,
                              Quoted(script), Quoted(SourceFolder() / "docs" / schema)));
}

}  // namespace sadvise
