// srun and salloc keep their environment from the controller, so their variables travel in the
// job's comment. Every user can read that, so the client sends a one-time pad with its request,
// which only Slurm's daemons see, and the comment is enciphered with it.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace sadvise::inline protocol {

// Slurm rejects a job whose comment is longer.
inline constexpr std::size_t kMaxCommentBytes = 1024;

// Values must be printable. With an empty `pad` the text stays readable.
std::string VariablesAsComment(const std::map<std::string, std::string>& variables,
                               std::string_view pad);

// Only our own variables. A comment that is not ours holds none.
std::map<std::string, std::string> VariablesInComment(std::string_view comment,
                                                      std::string_view pad);

// Random, and long enough for any comment.
std::string NewPad();

}  // namespace sadvise::inline protocol
