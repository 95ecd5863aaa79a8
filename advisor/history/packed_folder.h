// A folder of the spool whose older entries may have moved into packs, in its subfolder `packs`. An
// entry is a file, or a job's folder with its files. Each starts with its job's id, if it has one.
//
// Packing writes a whole pack before it removes anything, so a file may be in several places. A
// loose one counts before a packed one, and one in a newer pack before one in an older.
#pragma once

#include <functional>

#include "advisor/history/pack_file.h"

namespace sadvise::history {

inline constexpr const char* kPacksFolder = "packs";

// "41" of "41/report.txt"
std::string_view EntryOf(std::string_view name);
// 41 of that, and of "41.0.json"; 0 of any other name.
std::uint32_t JobOf(std::string_view name);
// For a new pack of jobs from `least` to `most`.
Path NewPackPath(const Path& folder, std::uint32_t least, std::uint32_t most);

// Newest first. With `job`, only those that may hold it. It passes over a pack that cannot be read
// or is not of the folder's owner, and ends after 500,000 files.
void ForEachPack(const Path& folder, std::optional<std::uint32_t> job,
                 const std::function<void(const PackFile&)>& visit);

// Names the first pack that cannot be read.
Result<> CheckPacks(const Path& folder, uid_t owner);

// As ListFolder, for a job's folder that may be packed.
std::vector<Path> ListJobFolder(const Path& job_folder, std::string_view prefix);
// As ReadFile, for a file in such a folder.
Result<std::string> ReadJobFile(const Path& file, std::size_t max_bytes,
                                std::optional<uid_t> owner = std::nullopt);

// The same two for a folder of plain files, of which the first `most` count. A packed file is
// listed as FOLDER/packs/PACK/NAME, and can be read by that path or as FOLDER/NAME.
std::vector<Path> ListPackedFolder(const Path& folder, std::size_t most);
Result<std::string> ReadPackedFile(const Path& file, std::size_t max_bytes, uid_t owner);
Path AsLoose(const Path& file);  // FOLDER/NAME

}  // namespace sadvise::history
