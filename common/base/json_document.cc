#include "common/base/json_document.h"

#include "common/base/files.h"

namespace sadvise::inline base {
namespace {

struct Heading {
  std::string format;
  int version = 0;
};
SADVISE_JSON(Heading, format, version)

Result<> CheckHeading(JsonReader& json, DocumentType type, const std::string& place) {
  Heading heading;
  try {
    json.Read(heading);
  } catch (const JsonReader::WrongValue&) {
    if (heading.format == type.format) throw;
  }
  json.Rewind();
  if (heading.format != type.format) {
    return Fail("{}: its \"format\" is not {}; name a file that sadvise wrote", place, type.format);
  }
  if (heading.version < 1 || heading.version > type.version) {
    return Fail("{}: version {}, but this sadvise reads versions 1 to {}; use a newer sadvise",
                place, heading.version, type.version);
  }
  return {};
}

}  // namespace

Json AsDocument(Json object, DocumentType type) {
  object["format"] = type.format;
  object["version"] = type.version;
  return object;
}

Result<> ReadJsonText(std::string_view text, std::optional<DocumentType> type,
                      const std::string& place, const std::function<void(JsonReader&)>& read) {
  try {
    JsonReader json(text);
    return (type ? CheckHeading(json, *type, place) : Result<>()).map([&] { read(json); });
  } catch (const JsonReader::TooDeep& error) {
    return Fail("{}: {}; name a file that sadvise wrote", place, error.what());
  } catch (const JsonReader::SyntaxError& error) {
    return Fail("{}: {}; the file is cut short, damaged or not ours", place, error.what());
  } catch (const JsonReader::WrongValue& error) {
    return Fail("{}: {}; the file is damaged: profile the job again", place, error.what());
  } catch (const std::bad_alloc&) {
    return NoMemoryFor(place);
  }
}

}  // namespace sadvise::inline base
