#include "runtime/document/expression.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "runtime/document/limits.hpp"

namespace scree {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

template <Plain T>
Term literal(T value) {
  return {.kind = Term::Kind::Literal, .type = type_of<T>, .words = to_words(value)};
}

template <class T, class... Options>
bool parse_whole(std::string_view text, T& value, Options... options) {
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value, options...);
  return problem == std::errc() && end == text.data() + text.size();
}

std::optional<float> parse_float(std::string_view text) {
  float value = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (end != text.data() + text.size() || problem == std::errc::invalid_argument) return std::nullopt;
  if (problem == std::errc()) return value;
  if (double wide = 0; parse_whole(text, wide) && wide < 1) return static_cast<float>(wide);
  const bool tiny = text.find("e-") != std::string_view::npos || text.find("E-") != std::string_view::npos;
  return tiny ? 0 : std::numeric_limits<float>::infinity();
}

/// Finds where each character of a scalar was written, through quotes, escapes and folded lines.
class Places {
 public:
  explicit Places(const Yaml& scalar) : place_(scalar.place) {
    if (place_.source == nullptr) return;
    const std::string_view source = place_.source->text;
    if (scalar.quoted) ++place_.offset;
    if (source.substr(place_.offset).starts_with(scalar.text)) return;
    size_t at = place_.offset;
    for (const char c : scalar.text) {
      const size_t ahead = source.substr(at, 200).find(c);
      if (c != ' ' && ahead != std::string_view::npos) at += ahead;
      offsets_.push_back(static_cast<uint32_t>(at));
      if (at < source.size() && source[at] == c) ++at;
    }
  }

  Place of(size_t begin, size_t end) const {
    const size_t offset =
        offsets_.empty() ? place_.offset + begin : offsets_[std::min(begin, offsets_.size() - 1)];
    return {place_.source, static_cast<uint32_t>(offset), static_cast<uint32_t>(end - begin)};
  }

 private:
  Place place_;
  std::vector<uint32_t> offsets_;
};

class Parser {
 public:
  struct Fault {};

  Parser(const Yaml& scalar, Report& report) : text_(scalar.text), places_(scalar), report_(report) {}

  Expression whole_expression() {
    expression(Loosest);
    if (peek() != '\0' || at_ < text_.size()) unexpected("an operator");
    return std::move(terms_);
  }

  Expression whole_template() {
    std::string plain;
    bool started = false;
    const auto append = [&] {
      if (std::exchange(started, true)) call("concatenate", 2, 0, text_.size());
    };
    const auto flush = [&] {
      push(Term::Kind::Text, std::exchange(plain, {}), 0, text_.size());
      append();
    };
    while (at_ < text_.size()) {
      if (!rest().starts_with("${")) {
        plain += text_[at_];
        at_ += rest().starts_with("$$") ? 2 : 1;
        continue;
      }
      if (!plain.empty()) flush();
      const size_t begin = at_;
      at_ += 2;
      expression(Loosest);
      expect('}');
      call("text", 1, begin, at_);
      append();
    }
    if (!plain.empty() || !started) flush();
    return std::move(terms_);
  }

 private:
  enum Level : uint8_t { Loosest, Or, And, Not, Comparison, Sum, Product, Negation, Power };
  struct Operator {
    std::string_view spelling;
    Level level;
  };

  std::string_view rest() const { return text_.substr(at_); }

  char peek() {
    while (true) {
      if (rest().starts_with("\xC2\xA0")) {
        at_ += 2;
      } else if (at_ < text_.size() && (text_[at_] == ' ' || text_[at_] == '\t' || text_[at_] == '\n')) {
        ++at_;
      } else {
        return at_ < text_.size() ? text_[at_] : '\0';
      }
    }
  }

  bool is_next(std::string_view token) {
    peek();
    return rest().starts_with(token) && (name_length(token) == 0 || name_length(rest()) == token.size());
  }

  bool accept(char c) {
    if (peek() != c) return false;
    ++at_;
    return true;
  }

  void expect(char c) {
    if (!accept(c)) unexpected(fmt::format("'{}'", c));
  }

  std::string name(std::string_view wanted) {
    const size_t length = name_length(rest());
    if (length == 0) unexpected(wanted);
    at_ += length;
    return std::string(text_.substr(at_ - length, length));
  }

  [[noreturn]] void fault(size_t begin, size_t end, std::string message, std::string hint = {}) {
    report_.error(places_.of(begin, end), std::move(message), std::move(hint));
    throw Fault{};
  }

  [[noreturn]] void unexpected(std::string_view wanted) {
    if (at_ >= text_.size())
      fault(at_, at_, fmt::format("the expression ends where {} should follow", wanted));
    constexpr std::pair<std::string_view, const char*> habits[] = {
        {"&&", "write `and`"},
        {"||", "write `or`"},
        {"!", "write `not`"},
        {"*", "a power is written x ^ y"},
        {"=", "equality is written =="},
        {"?", "write if(condition, a, b)"},
        {"\"", "text stands in single quotes"},
        {"@", "a custom attribute carries its type, as in f@heat; a built-in one is just its name"},
        {",", "a vector is written vec(x, y, z), and a decimal has a point"},
        {"{", "a link in an expression is $name; ${...} is for text"}};
    const auto* habit = std::find_if(std::begin(habits), std::end(habits),
                                     [&](const auto& known) { return rest().starts_with(known.first); });
    size_t length = std::max<size_t>(name_length(rest()), 1);
    while (length < rest().size() && continues_character(rest()[length])) ++length;
    fault(at_, at_ + length, fmt::format("expected {}, not '{}'", wanted, rest().substr(0, length)),
          habit != std::end(habits) ? habit->second : "");
  }

  Term& push(Term::Kind kind, std::string name, size_t begin, size_t end) {
    if (terms_.size() >= limits::operations) {
      fault(begin, end, fmt::format("the expression is past the limit of {} operations", limits::operations));
    }
    return terms_.emplace_back(Term{kind, places_.of(begin, end), std::move(name)});
  }

  void call(std::string_view function, uint32_t count, size_t begin, size_t end) {
    push(Term::Kind::Call, std::string(function), begin, end).count = count;
  }

  const Operator* next_operator() {
    static constexpr Operator operators[] = {
        {"+", Sum},         {"-", Sum},        {"*", Product},     {"//", Product},    {"/", Product},
        {"%", Product},     {"^", Power},      {"==", Comparison}, {"!=", Comparison}, {"<=", Comparison},
        {">=", Comparison}, {"<", Comparison}, {">", Comparison},  {"and", And},       {"or", Or}};
    const char first = peek();
    for (const Operator& candidate : operators) {
      if (candidate.spelling[0] == first && is_next(candidate.spelling)) return &candidate;
    }
    return nullptr;
  }

  /// Parses up to the first operator that binds no tighter than `level`.
  void expression(Level level) {
    peek();
    const size_t begin = at_;
    // An operand on the right of an operator is as deep as its operator, so only these count.
    const bool nests = level == Loosest || level == Not || level == Negation;
    if (nests && depth_++ > limits::nesting) {
      fault(begin, begin + 1,
            fmt::format("the expression is nested deeper than the limit of {} levels", limits::nesting),
            "name its parts under `nodes`");
    }
    if (is_next("not")) {
      at_ += 3;
      expression(Not);
      call("not", 1, begin, begin + 3);
    } else if (accept('-')) {
      expression(Negation);
      call("neg", 1, begin, begin + 1);
    } else if (accept('+')) {
      expression(Negation);
    } else {
      operand();
    }
    bool compared = false;
    for (const Operator* op = next_operator(); op != nullptr && op->level > level; op = next_operator()) {
      const size_t op_begin = at_;
      at_ += op->spelling.size();
      if (op->level == Comparison && std::exchange(compared, true)) {
        fault(op_begin, at_, "comparisons cannot be chained", "write a < b and b < c");
      }
      expression(op->level == Power ? Negation : op->level);
      call(op->spelling, 2, op_begin, op_begin + op->spelling.size());
    }
    if (nests) --depth_;
  }

  void operand() {
    const char first = peek();
    const size_t begin = at_;
    if (accept('(')) {
      expression(Loosest);
      if (peek() == ',') unexpected("')'");
      expect(')');
    } else if (accept('[')) {
      const uint32_t count = arguments(']');
      call(count == 4 ? "quaternion" : "vec", count, begin, at_);
    } else if (accept('$')) {
      std::string target = name("a name after $");
      const size_t end = at_;
      const bool applies = rest().starts_with('(') && accept('(');
      const uint32_t count = applies ? arguments(')') : 0;
      push(applies ? Term::Kind::Apply : Term::Kind::Link, std::move(target), begin, end).count = count;
    } else if (first == '\'') {
      quoted_text();
    } else if (is_digit(first) || first == '.') {
      number();
    } else {
      word();
    }
    while (rest().starts_with('.')) {
      const size_t dot = at_++;
      std::string member = name("a name after the dot");
      push(Term::Kind::Member, std::move(member), dot, at_);
    }
  }

  uint32_t arguments(char closer) {
    uint32_t count = 0;
    if (accept(closer)) return count;
    do {
      expression(Loosest);
      ++count;
    } while (accept(','));
    expect(closer);
    return count;
  }

  /// Two quotes in a row are one quote.
  void quoted_text() {
    const size_t begin = at_;
    std::string value;
    while (rest().starts_with('\'')) {
      const size_t end = text_.find('\'', at_ + 1);
      if (end == std::string_view::npos) fault(begin, text_.size(), "this text has no closing quote");
      value += at_ == begin ? text_.substr(at_ + 1, end - at_ - 1) : text_.substr(at_, end - at_);
      at_ = end + 1;
    }
    push(Term::Kind::Text, std::move(value), begin, at_);
  }

  void number() {
    const size_t begin = at_;
    const bool hexadecimal = rest().starts_with("0x");
    at_ += name_length(rest());
    if (rest().starts_with('.')) at_ += 1 + name_length(rest().substr(1));
    const bool exponent = !hexadecimal && (text_[at_ - 1] == 'e' || text_[at_ - 1] == 'E');
    if (exponent && (rest().starts_with('-') || rest().starts_with('+')))
      at_ += 1 + name_length(rest().substr(1));
    const std::string_view spelling = text_.substr(begin, at_ - begin);
    if (!push_literal(spelling, begin)) {
      fault(begin, at_, fmt::format("'{}' is not a number", spelling),
            "numbers have no units: all are meters, kilograms, seconds and degrees");
    }
  }

  bool push_literal(std::string_view spelling, size_t begin) {
    const std::optional<Term> value = parse_literal(spelling);
    if (!value) return false;
    Term& term = push(Term::Kind::Literal, {}, begin, at_);
    term.type = value->type;
    term.words = value->words;
    return true;
  }

  void word() {
    const size_t begin = at_;
    const std::string spelling = name("a value");
    if (spelling != "other" || !rest().starts_with('.')) return named_value(spelling, begin);
    ++at_;
    const size_t member_begin = at_;
    const std::string member = name("an attribute after `other.`");
    if (member == "offset" || member == "distance") return call("other." + member, 0, begin, at_);
    named_value(member, member_begin);
    call("other", 1, begin, at_);
  }

  void named_value(const std::string& spelling, size_t begin) {
    const size_t end = at_;
    if (rest().starts_with('@')) {
      const std::optional<Type> type = spelling.size() == 1 ? type_with_prefix(spelling[0]) : std::nullopt;
      if (!type) {
        fault(begin, end + 1, fmt::format("'{}@' is no attribute type", spelling),
              "they are f@ float, i@ int, b@ bool, v@ vector, r@ rotation, c@ color and s@ string");
      }
      ++at_;
      std::string attribute = name("an attribute's name");
      push(Term::Kind::Attribute, std::move(attribute), begin, at_).type = *type;
    } else if (push_literal(spelling, begin)) {
      return;
    } else if (accept('(')) {
      const uint32_t count = arguments(')');
      call(spelling, count, begin, end);
    } else {
      at_ = end;
      push(Term::Kind::Name, spelling, begin, end);
    }
  }

  std::string_view text_;
  Places places_;
  Report& report_;
  Expression terms_;
  size_t at_ = 0;
  size_t depth_ = 0;
};

bool is_link(std::string_view text) {
  for (char lead = '$'; text.starts_with(lead); lead = '.') {
    const size_t length = name_length(text.substr(1));
    if (length == 0) return false;
    text.remove_prefix(1 + length);
    if (text.empty()) return true;
  }
  return false;
}

}  // namespace

size_t name_length(std::string_view text) {
  size_t length = 0;
  for (; length < text.size(); ++length) {
    const char c = text[length];
    const auto byte = static_cast<uint8_t>(c);
    // These lead bytes start Latin-1's signs and the blocks of dashes, quotes and mathematical symbols.
    const bool other_script = byte >= 0x80 && byte != 0xC2 && byte != 0xE2;
    if (!other_script && !is_digit(c) && c != '_' && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z')) break;
  }
  return length;
}

std::optional<Signature> parse_signature(std::string_view text) {
  const auto take = [&](size_t length) {
    const std::string_view taken = text.substr(0, length);
    text.remove_prefix(std::min(text.find_first_not_of(' ', length), text.size()));
    return taken;
  };
  Signature signature{take(name_length(text))};
  if (signature.name.empty() || take(1) != "(") return std::nullopt;
  if (text == ")") return signature;
  for (std::string_view joint = ","; joint != ")"; joint = take(1)) {
    if (joint != "," || name_length(text) == 0) return std::nullopt;
    signature.parameters.push_back(take(name_length(text)));
  }
  return text.empty() ? std::optional(signature) : std::nullopt;
}

std::optional<Term> parse_literal(std::string_view text) {
  if (text == "true" || text == "True" || text == "TRUE") return literal(true);
  if (text == "false" || text == "False" || text == "FALSE") return literal(false);
  if (text == ".nan" || text == ".NaN" || text == ".NAN")
    return literal(std::numeric_limits<float>::quiet_NaN());
  if (text.starts_with("0x") || text.starts_with("0o")) {
    uint32_t bits = 0;
    if (!parse_whole(text.substr(2), bits, text[1] == 'x' ? 16 : 8)) return std::nullopt;
    return literal(static_cast<int32_t>(bits));
  }
  const int sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || (!is_digit(text[0]) && text[0] != '.')) return std::nullopt;
  if (text == ".inf" || text == ".Inf" || text == ".INF") {
    return literal(float(sign) * std::numeric_limits<float>::infinity());
  }
  if (int64_t whole = 0; parse_whole(text, whole) && std::in_range<int32_t>(sign * whole)) {
    return literal(static_cast<int32_t>(sign * whole));
  }
  const std::optional<float> value = parse_float(text);
  return value ? std::optional(literal(float(sign) * *value)) : std::nullopt;
}

Expression parse_expression(const Yaml& scalar, Report& report) {
  if (std::optional<Term> value = parse_literal(scalar.text)) {
    value->place = scalar.place;
    return {*value};
  }
  try {
    return Parser(scalar, report).whole_expression();
  } catch (const Parser::Fault&) {
    return {};
  }
}

Expression parse_template(const Yaml& scalar, Report& report) {
  if (is_link(scalar.text)) return parse_expression(scalar, report);
  try {
    return Parser(scalar, report).whole_template();
  } catch (const Parser::Fault&) {
    return {};
  }
}

}  // namespace scree
