#include "tools/lsp/words.hpp"

#include <algorithm>

#include "runtime/document/expression.hpp"

namespace scree::lsp {
namespace {

using Role = Mark::Role;

/// The content with YAML's escapes blanked, so that offsets stay.
std::string unescaped(const Syntax& scalar, const Text& text) {
  std::string content(text.of(scalar.content));
  for (size_t at = 0; scalar.quote != 0 && at + 1 < content.size(); ++at) {
    if (scalar.quote == '"' && content[at] == '\\') {
      content[at] = content[at + 1] = ' ';
    } else if (scalar.quote == '\'' && content[at] == '\'') {
      content[++at] = ' ';
    }
  }
  return content;
}

bool is_link(std::string_view text) {
  for (char lead = '$'; text.starts_with(lead) && name_length(text.substr(1)) > 0; lead = '.') {
    text.remove_prefix(1 + name_length(text.substr(1)));
    if (text.empty()) return true;
  }
  return false;
}

class Scanner {
 public:
  Scanner(std::string content, uint32_t offset) : content_(std::move(content)), offset_(offset) {}

  std::vector<Word> scan(bool is_text) {
    if (!is_text || is_link(content_)) {
      expression(false);
    } else if (content_.find("${") == std::string::npos) {
      add(Role::Text, 0, content_.size());
    }
    while (is_text && at_ < content_.size()) {
      const bool opens = rest().starts_with("${");
      at_ += opens || rest().starts_with("$$") ? 2 : 1;
      if (opens) expression(true);
    }
    return std::move(words_);
  }

 private:
  std::string_view rest(size_t skipped = 0) const {
    return std::string_view(content_).substr(std::min(at_ + skipped, content_.size()));
  }
  std::string_view since_last_word() const {
    const size_t end = words_.empty() ? 0 : words_.back().span.end - offset_;
    return std::string_view(content_).substr(end, at_ - end);
  }
  void add(Role role, size_t begin, size_t end, bool is_attached = false) {
    words_.push_back({role, {offset_ + uint32_t(begin), offset_ + uint32_t(end)}, is_attached});
    at_ = end;
  }

  void expression(bool ends_at_brace) {
    while (at_ < content_.size() && !(ends_at_brace && content_[at_] == '}')) {
      const char first = content_[at_];
      if (first == '\'') {
        quoted_text();
      } else if (const size_t length = first == '$' || first == '.' ? name_length(rest(1)) : 0; length > 0) {
        const bool is_attached = !words_.empty() && since_last_word().empty();
        const bool follows_value =
            is_attached || (at_ > 0 && (content_[at_ - 1] == ')' || content_[at_ - 1] == ']'));
        if (first == '$' || follows_value) {
          add(first == '$' ? Role::Link : Role::Member, at_ + 1, at_ + 1 + length, is_attached);
        } else {
          at_ += 1 + length;
        }
      } else if (name_length(rest()) == 0 || (first >= '0' && first <= '9')) {
        at_ += std::max<size_t>(name_length(rest()), 1);
      } else {
        name();
      }
    }
  }

  void quoted_text() {
    const std::string_view gap = since_last_word();
    const bool is_compared = !words_.empty() && gap.find_first_not_of(" =!") == std::string_view::npos;
    add(Role::Text, at_ + 1, std::min(content_.find('\'', at_ + 1), content_.size()), is_compared);
    ++at_;
  }

  void name() {
    size_t length = name_length(rest());
    const bool of_other = rest().starts_with("other.") && name_length(rest(6)) > 0;
    if (of_other) {
      add(Role::Word, at_, at_ + length);
      ++at_;
      length = name_length(rest());
    }
    if (rest(length).starts_with('@'))
      return add(Role::Attribute, at_, at_ + length + 1 + name_length(rest(length + 1)));
    const size_t next = rest(length).find_first_not_of(' ');
    const bool is_called = next != std::string_view::npos && rest(length)[next] == '(';
    add(of_other ? Role::OfOther : is_called ? Role::Call : Role::Word, at_, at_ + length);
  }

  std::string content_;
  uint32_t offset_;
  size_t at_ = 0;
  std::vector<Word> words_;
};

}  // namespace

std::vector<Word> words_in(const Syntax& scalar, const Text& text, bool is_text) {
  return Scanner(unescaped(scalar, text), scalar.content.begin).scan(is_text);
}

}  // namespace scree::lsp
