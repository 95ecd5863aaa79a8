#include "common/base/text.h"

#include <gmock/gmock.h>

#include "common/base/json_document.h"

namespace sadvise {
namespace {

// As UTF-8. Compilers warn of a direction override in the source, even an escaped one.
std::string CharacterOf(unsigned code) {
  return Decode<std::string>(Format(R"("\u{:04x}")", code), std::nullopt, "").value();
}

TEST(Text, PrintableKeepsEveryLanguage) {
  for (const char* text :
       {"Größe 5 µs", "学習ジョブ", "אימון", "تدريب", "🚀 run", "\xf4\x8f\xbf\xbd"}) {
    EXPECT_EQ(Printable(text), text);
    EXPECT_EQ(Dump(text), Format("\"{}\"", text));
  }
}

TEST(Text, PrintableReplacesEachByteThatIsNotUtf8) {
  // Stray, cut short, overlong, a surrogate, and past the last character.
  for (const std::string bytes : {"\xff", "\x9b", "\xe9", "\xe2\x80", "\xc0\xaf", "\xe0\x80\x9b",
                                  "\xf0\x82\x80\xae", "\xed\xa0\x80", "\xf4\x90\x80\x80"}) {
    const std::string marks(bytes.size(), '?');
    EXPECT_EQ(Printable(Format("a{0}é{0}", bytes)), Format("a{0}é{0}", marks));
  }
}

TEST(Text, ControlsOfTheTerminalOrOfDirectionAreReplacedInTextAndEscapedInJson) {
  for (const unsigned code : {0x1b, 0x7f, 0x85, 0x9b, 0x61c, 0x200e, 0x200f, 0x2028, 0x2029, 0x202a,
                              0x202b, 0x202c, 0x202d, 0x202e, 0x2066, 0x2067, 0x2068, 0x2069}) {
    const std::string text = Format("é{0}b{0}", CharacterOf(code));
    EXPECT_EQ(Printable(text), Format("é{0}b{0}", std::string(CharacterOf(code).size(), '?')));
    EXPECT_EQ(Dump(text), Format(R"("é\u{0:04X}b\u{0:04X}")", code));
    EXPECT_EQ(HasControlCharacter(text), code < 0xa0);
  }
}

TEST(Text, ACutLeavesWholeCharacters) {
  EXPECT_EQ(CutText("a🚀b", 4), "a");
  EXPECT_EQ(CutText("a🚀b", 5), "a🚀");
  EXPECT_EQ(CutText("a🚀b", 6), "a🚀b");
}

}  // namespace
}  // namespace sadvise
