// What the names in a stack's frames tell: whose code it is, and which library's.
#pragma once

#include <array>
#include <span>

#include "common/profile/host_profile.h"

namespace sadvise::model {

// A line that the job's owner wrote, as opposed to one of an installed library or of the system.
bool IsOwnLine(const StackFrame& frame);

// "train.py:88" for Python; "md.c:12 in step()" or "step() in lmp" for native code; a span's name.
std::string DescribeFrame(const StackFrame& frame);

// Whether a place begins with FILE:LINE.
bool BeginsWithLine(std::string_view place);

// Tells a library's frames by a part of their file's or module's path, a part of their function's
// name, or both. A part with a slash must begin where the name of a folder or file does.
struct FrameMark {
  std::string_view path;
  std::string_view function;

  bool Matches(const StackFrame& frame) const;
};

inline constexpr auto kOpenMpMarks = std::to_array<FrameMark>(
    {{"", "._omp_fn"}, {"", "omp_outlined"}, {"/libgomp", ""}, {"/libomp.", ""}, {"/libiomp", ""}});

bool MatchesAny(std::span<const FrameMark> marks, const StackFrame& frame);

}  // namespace sadvise::model
