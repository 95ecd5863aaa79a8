#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <map>
#include <random>

#include "common/base/json_document.h"
#include "tests/support/errors.h"

namespace sadvise {
namespace {

using testing::HasSubstr;

enum class Colour : std::uint8_t { kRed, kBlue };
constexpr auto NamesOf(Colour /*tag*/) { return Names("red", "blue"); }

struct Part {
  std::uint8_t count = 7;
  Colour colour = Colour::kRed;
  bool operator==(const Part&) const = default;
};
SADVISE_JSON(Part, count, colour)

struct Whole {
  std::string name;
  std::optional<double> share;
  bool done = false;
  std::vector<Part> parts;
  std::map<std::string, std::int64_t> offsets;
  bool operator==(const Whole&) const = default;
};
SADVISE_JSON(Whole, name, share, done, parts, offsets)

template <typename T = Whole>
Result<T> Read(std::string_view text) {
  return Decode<T>(text, std::nullopt, "w.json");
}

TEST(JsonText, AStructIsReadAsItWasWritten) {
  const Whole whole{
      std::string("a\"\\\n\0é", 7), 0.1, true, {{}, {3, Colour::kBlue}}, {{"x", INT64_MIN}}};
  EXPECT_EQ(Read(Dump(whole)).value(), whole);
  EXPECT_EQ(Read(Dump(whole, 2)).value(), whole);
  EXPECT_EQ(Read(Dump(Json(whole, Json::Defaults::kLeftOut))).value(), whole);
  EXPECT_EQ(Dump(Json(Whole{.parts = {{}}}, Json::Defaults::kLeftOut)), R"({"parts":[{}]})");
}

TEST(JsonText, AbsentMembersKeepTheirDefaultsAndUnknownOnesAreSkipped) {
  EXPECT_EQ(Read(R"({"new": {"name": [1, {}]}, "parts": [{"more": null}], "done": true})").value(),
            (Whole{.done = true, .parts = {{.count = 7}}}));
}

TEST(JsonText, EveryFiniteDoubleComesBackExactlyAndOthersAreNull) {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int i = 0; i < 10'000; ++i) {
    const auto number = std::bit_cast<double>(random());
    EXPECT_EQ(Read<std::optional<double>>(Dump(number)).value(),
              std::isfinite(number) ? std::optional(number) : std::nullopt);
  }
  EXPECT_EQ(Dump(std::vector{2.0, 1e-5, HUGE_VAL}), "[2.0,1e-05,null]");
}

TEST(JsonText, AWholeNumberMayBeWrittenAsARealOne) {
  EXPECT_THAT(Read<std::vector<std::uint64_t>>("[3.0, 1e9, 18446744073709551615]").value(),
              testing::ElementsAre(3, 1'000'000'000, UINT64_MAX));
}

TEST(JsonText, AnErrorNamesTheFileAndTheMember) {
  for (const auto& [text, place] : std::vector<std::pair<std::string, std::string>>{
           {R"({"parts": [{}, {"count": 256}]})", "w.json: /parts/1/count: "},
           {R"({"parts": [{"count": -1}]})", "w.json: /parts/0/count: "},
           {R"({"parts": [{"colour": "green"}]})", "w.json: /parts/0/colour: "},
           {R"({"parts": [{}, []]})", "w.json: /parts/1: "},
           {R"({"offsets": {"x": "1"}})", "w.json: /offsets/x: "},
           {R"({"name": 1})", "w.json: /name: "},
           {"[]", "w.json: /: "},
           {R"({"name" 1})", "byte 9"},
           {"{\"name\": \"\xf0", "byte 11"}}) {
    EXPECT_THAT(ErrorOf(Read(text)), HasSubstr(place));
  }
}

TEST(JsonText, SixteenLevelsAreReadAndNoMore) {
  const auto nested = [](std::size_t lists) {
    return Format(R"({{"new": {}{}}})", std::string(lists, '['), std::string(lists, ']'));
  };
  EXPECT_TRUE(Read(nested(15)));
  EXPECT_FALSE(Read(nested(16)));
}

TEST(JsonText, BytesThatAreNotUtf8AreReplaced) {
  EXPECT_EQ(Dump("caf\xe9 é \xf0"), "\"caf\uFFFD é \uFFFD\"");
}

}  // namespace
}  // namespace sadvise
