#include "core/base/text.hpp"

#include "tests/support/errors.hpp"

namespace scree::test {
namespace {

using namespace std::string_literals;

std::string decoded(const std::string& bytes) {
  std::string storage;
  return std::string(decode_text(bytes, storage));
}

template <class Char>
std::string bytes_of(std::basic_string_view<Char> text, bool big_endian) {
  std::string bytes;
  for (const Char unit : text) {
    for (size_t i = 0; i < sizeof(Char); ++i) {
      bytes += static_cast<char>(uint32_t(unit) >> (8 * (big_endian ? sizeof(Char) - 1 - i : i)));
    }
  }
  return bytes;
}

TEST(DecodeText, EveryUnicodeFormGivesTheSameText) {
  const std::string expected = "x,é 石 🪨";
  EXPECT_EQ(decoded(expected), expected);
  EXPECT_EQ(decoded("\xEF\xBB\xBF" + expected), expected);
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(decoded(bytes_of<char16_t>(u"\uFEFFx,é 石 🪨", big_endian)), expected);
    EXPECT_EQ(decoded(bytes_of<char16_t>(u"x,é 石 🪨", big_endian)), expected);
    EXPECT_EQ(decoded(bytes_of<char32_t>(U"\uFEFFx,é 石 🪨", big_endian)), expected);
  }
}

TEST(DecodeText, OtherBytesAreWindows1252) {
  EXPECT_EQ(decoded("H\xF6he \x80 \x9F"), "Höhe € Ÿ");
  EXPECT_EQ(decoded("\xC0\xAF"), "À¯");
  EXPECT_EQ(decoded("\x81\x8D\x8F\x90\x9Dz"), "\u0081\u008D\u008F\u0090\u009Dz");
  EXPECT_EQ(decoded(std::string(50000, '\x80')).size(), 150000U);
  EXPECT_EQ(decoded("cut \xE7"), "cut ç");
}

TEST(DecodeText, SurvivesShortAndBrokenInput) {
  EXPECT_EQ(decoded(""), "");
  EXPECT_EQ(decoded("\xFF\xFE"), "");
  EXPECT_EQ(decoded("\xFF\xFE\x3D\xD8z\0"s), "\uFFFDz");
  EXPECT_EQ(decoded("\xFF\xFEz\0\x3D\xD8"s), "z\uFFFD");
  EXPECT_EQ(decoded("\xFF\xFEz\0y"s), "z");
  EXPECT_EQ(decoded("\xFF\xFE\0\0\0\0\x11\0z\0\0\0"s), "\uFFFDz");
}

TEST(JsonQuoted, EscapesWhatJsonForbids) {
  EXPECT_EQ(json_quoted("a\"b\\c\n\t\0é"s), R"("a\"b\\c\n\t\u0000é")");
  EXPECT_EQ(json_quoted("\xFFx\xED\xA0\x80"), "\"\uFFFDx\uFFFD\uFFFD\uFFFD\"");
}

TEST(Suggest, FindsSlipsAndLeavesStrangersAlone) {
  const std::vector<std::string> names{"position", "velocity", "join_geometry", "mass", "id"};
  EXPECT_EQ(suggest("positoin", names), "did you mean 'position'?");
  EXPECT_EQ(suggest("VELOCITY", names), "did you mean 'velocity'?");
  EXPECT_EQ(suggest("mas", names), "did you mean 'mass'?");
  EXPECT_EQ(suggest("join", names), "did you mean 'join_geometry'?");
  EXPECT_EQ(suggest("temperature", names), "");
  EXPECT_EQ(suggest("", names), "");
  EXPECT_EQ(suggest("mass", {}), "");
}

TEST(Listed, ReadsAsASentence) {
  EXPECT_EQ(listed({}), "");
  EXPECT_EQ(listed({"a"}), "a");
  EXPECT_EQ(listed({"a", "b", "c"}, "or"), "a, b or c");
  EXPECT_TRUE(listed(std::vector<std::string>(45, "x")).ends_with("x, x and 5 more"));
}

}  // namespace
}  // namespace scree::test
