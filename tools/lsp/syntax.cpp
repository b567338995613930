#include "tools/lsp/syntax.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "runtime/document/limits.hpp"

namespace scree::lsp {
namespace {

const Syntax nothing;

bool is_space(char c) { return c == ' ' || c == '\t'; }
bool is_blank(char c) { return is_space(c) || c == '\n'; }
bool is_one_of(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

std::string one_line(std::string_view content, char quote) {
  std::string text;
  for (size_t at = 0; at < content.size(); ++at) {
    if (content[at] == '\n') {
      while (at + 1 < content.size() && is_blank(content[at + 1])) ++at;
      text += ' ';
      continue;
    }
    const bool escapes = quote == '"' ? content[at] == '\\' : quote == '\'' && content[at] == '\'';
    if (escapes && at + 1 < content.size() && is_one_of(content[at + 1], "\"'\\/")) ++at;
    text += content[at];
  }
  return text;
}

class Reader {
 public:
  Reader(std::string_view text, std::deque<Syntax>& nodes) : text_(text), nodes_(nodes) {}

  const Syntax* document() {
    for (skip_blanks(); at_ < size() && column() == 0 && (now() == '%' || rest().starts_with("---"));
         skip_blanks())
      at_ = now() == '%' ? line_end(at_) : at_ + 3;
    // Whatever the first line is, the lines after it are entries, even if they are indented less.
    return is_one_of(now(), "{&!") ? block(-1, false) : block_map(0);
  }

 private:
  uint32_t size() const { return uint32_t(text_.size()); }
  char get(uint32_t at) const { return at < size() ? text_[at] : '\n'; }
  char now() const { return get(at_); }
  std::string_view rest() const { return text_.substr(at_); }
  uint32_t line_end(uint32_t at) const { return uint32_t(std::min(text_.find('\n', at), text_.size())); }
  int column(uint32_t at) const { return at == 0 ? 0 : int(at - (text_.rfind('\n', at - 1) + 1)); }
  int column() const { return column(at_); }
  bool is_dash() const { return now() == '-' && is_blank(get(at_ + 1)); }
  bool is_comment(uint32_t at) const { return get(at) == '#' && (at == 0 || is_blank(get(at - 1))); }
  bool is_colon(uint32_t at) const {
    return get(at) == ':' && (is_blank(get(at + 1)) || (brackets_ > 0 && is_one_of(get(at + 1), ",]}")));
  }
  bool starts_line(uint32_t at) const {
    while (at > 0 && is_space(text_[at - 1])) --at;
    return at == 0 || text_[at - 1] == '\n';
  }
  uint32_t after_spaces(uint32_t at) const {
    while (is_space(get(at))) ++at;
    return at;
  }
  uint32_t after_blanks(uint32_t at) const {
    while (at < size() && (is_blank(get(at)) || is_comment(at))) at = get(at) == '#' ? line_end(at) : at + 1;
    return at;
  }
  void skip_blanks() { at_ = after_blanks(at_); }

  Syntax* make(Syntax::Kind kind) {
    return &nodes_.emplace_back(
        Syntax{.kind = kind, .starts_line = starts_line(at_), .start = at_, .span = {at_, at_}});
  }

  /// The closing quote, or the end of the text.
  uint32_t closing_quote(uint32_t open) const {
    const char quote = text_[open];
    for (uint32_t at = open + 1; at < size(); ++at) {
      if (quote == '"' ? text_[at] == '\\' : text_[at] == '\'' && get(at + 1) == '\'') {
        ++at;
      } else if (text_[at] == quote) {
        return at;
      }
    }
    return size();
  }

  bool is_key(uint32_t at) const {
    if (is_one_of(get(at), "{[")) return false;
    if (is_one_of(get(at), "\"'")) {
      const uint32_t close = closing_quote(at);
      return close < line_end(at) && is_colon(after_spaces(close + 1));
    }
    const bool has_properties = is_one_of(get(at), "&!");
    for (; get(at) != '\n' && !is_comment(at); ++at) {
      if (is_colon(at)) return true;
      if (has_properties && is_one_of(get(at), "{[")) break;
    }
    return false;
  }

  /// A word on a line of its own is a key being typed if a key follows it in the same column.
  bool precedes_key() const {
    const uint32_t next = after_blanks(line_end(at_));
    return !is_one_of(now(), "{[&!") && column(next) == column() && is_key(next);
  }

  /// Reads an anchor or a tag, and then the value that it belongs to.
  template <class Read>
  Syntax* with_properties(Read read) {
    const uint32_t start = at_;
    std::string_view anchor;
    for (uint32_t next = at_; is_one_of(get(next), "&!"); next = after_spaces(at_)) {
      at_ = next;
      const std::string_view word = property();
      if (word[0] == '&') anchor = word.substr(1);
    }
    Syntax* node = read();
    node->start = start;
    if (!anchor.empty() && node->kind != Syntax::Kind::Alias) {
      node->anchor = anchor;
      anchors_[anchor] = node;
    }
    return node;
  }

  std::string_view property() {
    const uint32_t begin = at_++;
    while (!is_blank(now()) && !is_one_of(now(), ",[]{}")) ++at_;
    return text_.substr(begin, at_ - begin);
  }

  /// Calls `read` one level deeper. Past the limit, the rest of the line is left out.
  template <class Read>
  Syntax* nested(Read read) {
    if (depth_ > limits::nesting) {
      is_broken_ = true;
      at_ = line_end(at_);
      return make(Syntax::Kind::Empty);
    }
    ++depth_;
    Syntax* node = read();
    --depth_;
    return node;
  }

  /// The value of something that stands in the column `parent`.
  Syntax* block(int parent, bool follows_key) {
    const uint32_t next = after_blanks(at_);
    const bool new_line = starts_line(next);
    const bool lists_key = follows_key && get(next) == '-' && is_blank(get(next + 1));
    if (next == size() || (new_line && column(next) + int(lists_key) <= parent))
      return make(Syntax::Kind::Empty);
    at_ = next;
    return nested([&] {
      if (new_line || !follows_key) {
        if (is_dash()) return block_list(column());
        if (is_key(at_) || precedes_key()) return block_map(column());
      }
      if (is_one_of(now(), "&!")) return with_properties([&] { return block(parent, true); });
      if (is_one_of(now(), "|>")) return block_scalar(parent);
      indent_ = parent;
      return is_one_of(now(), "{[") ? outer_brackets() : scalar(false);
    });
  }

  /// Moves to the next line that is indented at least this far, past any remains of this one.
  bool find_line(int indent) {
    uint32_t next = after_blanks(at_);
    if (!starts_line(next)) next = after_blanks(line_end(next));
    if (next == size() || column(next) < indent) return false;
    at_ = next;
    return true;
  }

  Syntax* block_map(int indent) {
    Syntax* map = make(Syntax::Kind::Map);
    for (bool more = at_ < size(); more; more = find_line(indent)) {
      if (is_dash() || rest().starts_with("...") || rest().starts_with("---")) {
        at_ = line_end(at_);
        continue;
      }
      const int own = std::max(indent, column());
      const Syntax* key = with_properties([&] {
        at_ = after_spaces(at_);
        return scalar(true);
      });
      const bool has_colon = is_colon(after_spaces(at_));
      at_ = has_colon ? after_spaces(at_) + 1 : at_;
      map->entries.push_back({key, has_colon ? block(own, true) : make(Syntax::Kind::Empty), has_colon});
      map->span.end = at_;
      if (!has_colon) at_ = line_end(at_);
    }
    return map;
  }

  Syntax* block_list(int indent) {
    Syntax* list = make(Syntax::Kind::List);
    do {
      ++at_;
      list->items.push_back(block(indent, false));
      list->span.end = at_;
    } while (find_line(indent) && is_dash());
    at_ = list->span.end;
    return list;
  }

  Syntax* block_scalar(int parent) {
    Syntax* node = make(Syntax::Kind::Scalar);
    at_ = line_end(at_);
    uint32_t begin = 0;
    for (uint32_t next = at_; next < size(); next = line_end(next)) {
      next = after_spaces(next + 1);
      if (get(next) == '\n') continue;
      if (column(next) <= parent || (begin > 0 && column(next) < column(begin))) break;
      if (begin == 0) begin = next;
      at_ = line_end(next);
    }
    return finish(node, {begin > 0 ? begin : at_, at_});
  }

  Syntax* finish(Syntax* scalar, Span content) {
    scalar->span.end = at_;
    scalar->content = content;
    scalar->text = one_line(text_.substr(content.begin, content.end - content.begin), scalar->quote);
    return scalar;
  }

  Syntax* scalar(bool is_a_key) {
    Syntax* node = make(now() == '*' ? Syntax::Kind::Alias : Syntax::Kind::Scalar);
    if (node->kind == Syntax::Kind::Alias) {
      const auto found = anchors_.find(property().substr(1));
      node->aliased = found != anchors_.end() ? found->second : &nothing;
      node->span.end = at_;
      return node;
    }
    if (is_one_of(now(), "\"'")) return quoted(node);
    read_plain_line(is_a_key);
    while (!is_a_key && get(after_spaces(at_)) == '\n') {
      const uint32_t next = after_blanks(at_);
      if (next == size() || is_key(next) || (brackets_ > 0 && is_one_of(get(next), ",[]{}"))) break;
      if (!trusts_brackets_ && column(next) <= indent_) break;
      at_ = next;
      read_plain_line(false);
    }
    return finish(node, {node->span.begin, at_});
  }

  Syntax* quoted(Syntax* node) {
    node->quote = now();
    const uint32_t open = at_, close = closing_quote(open);
    // A quote on a later line may as well open another text.
    const bool closes =
        close < size() && (text_.substr(open, close - open).find('\n') == std::string_view::npos ||
                           is_one_of(get(after_spaces(close + 1)), "\n,]}#"));
    at_ = closes ? close + 1 : line_end(open);
    return finish(node, {open + 1, closes ? close : at_});
  }

  /// Between brackets it also takes `f(a, b)` and `${a}` whole, as their author means them.
  void read_plain_line(bool is_a_key) {
    for (uint32_t at = at_; get(at) != '\n' && !is_comment(at); ++at) {
      if (is_colon(at) && (is_a_key || brackets_ > 0)) break;
      if (brackets_ > 0 && is_one_of(get(at), ",[]{}")) break;
      if (brackets_ > 0 && (get(at) == '(' || text_.substr(at, 2) == "${")) at = closer_of(at);
      if (!is_space(get(at))) at_ = at + 1;
    }
  }

  uint32_t closer_of(uint32_t open) const {
    constexpr uint32_t reach = 400;
    int depth = 0;
    for (uint32_t at = open; at < open + reach && get(at) != '\n' && get(at) != ':'; ++at) {
      depth += is_one_of(get(at), "({") ? 1 : is_one_of(get(at), ")}") ? -1 : 0;
      if (depth == 0 && at > open) return get(at) == (get(open) == '(' ? ')' : '}') ? at : open;
    }
    return open;
  }

  /// Brackets that close soundly may hold any indentation. Others end where the indentation says so.
  Syntax* outer_brackets() {
    const uint32_t open = at_;
    is_broken_ = false;
    trusts_brackets_ = true;
    Syntax* node = in_brackets();
    trusts_brackets_ = false;
    if (!is_broken_) return node;
    at_ = open;
    return in_brackets();
  }

  bool find_part() {
    const uint32_t next = after_blanks(at_);
    const bool is_outside = trusts_brackets_
                                ? is_broken_
                                : starts_line(next) && column(next) <= indent_ && !is_one_of(get(next), "]}");
    if (next == size() || is_outside) return false;
    at_ = next;
    return true;
  }

  Syntax* part() {
    if (!find_part() || is_one_of(now(), ",]}")) return make(Syntax::Kind::Empty);
    return nested([&] {
      if (is_one_of(now(), "&!")) return with_properties([&] { return part(); });
      return is_one_of(now(), "{[") ? in_brackets() : scalar(false);
    });
  }

  Syntax* in_brackets() {
    Syntax* node = make(now() == '{' ? Syntax::Kind::Map : Syntax::Kind::List);
    node->has_brackets = true;
    ++at_;
    ++brackets_;
    bool closed = false;
    for (bool separated = true; !closed && find_part();) {
      if (is_one_of(now(), ",]}")) {
        closed = now() != ',';
        separated = true;
        ++at_;
        continue;
      }
      is_broken_ = is_broken_ || !std::exchange(separated, false);
      const Syntax* first = part();
      const bool has_colon = get(after_spaces(at_)) == ':';
      if (has_colon) at_ = after_spaces(at_) + 1;
      if (node->kind == Syntax::Kind::List && !has_colon) {
        node->items.push_back(first);
        continue;
      }
      // `[a: b]` holds a mapping.
      Syntax* map = node->kind == Syntax::Kind::Map ? node : make(Syntax::Kind::Map);
      map->entries.push_back({first, has_colon ? value_after_colon() : make(Syntax::Kind::Empty), has_colon});
      if (map != node) node->items.push_back(map);
    }
    is_broken_ = is_broken_ || !closed;
    --brackets_;
    node->span.end = at_;
    return node;
  }

  const Syntax* value_after_colon() {
    return is_one_of(get(after_blanks(at_)), ",]}") ? make(Syntax::Kind::Empty) : part();
  }

  std::string_view text_;
  std::deque<Syntax>& nodes_;
  std::unordered_map<std::string_view, const Syntax*> anchors_;
  uint32_t at_ = 0;
  size_t depth_ = 0, brackets_ = 0;
  /// The column of the key or dash that the brackets or the scalar being read belong to.
  int indent_ = -1;
  bool trusts_brackets_ = false, is_broken_ = false;
};

bool is_merge(const Syntax::Entry& entry) { return entry.key->text == "<<" && entry.key->quote == 0; }

}  // namespace

std::vector<Syntax::Entry> Syntax::mapping() const {
  const Syntax& self = resolved();
  if (self.kind == Syntax::Kind::Scalar && self.starts_line) return {{&self, &nothing, false}};
  if (std::ranges::none_of(self.entries, is_merge)) return self.entries;
  std::vector<Entry> all;
  std::unordered_set<std::string_view> keys;
  std::unordered_set<const Syntax*> seen;
  for (std::vector<const Syntax*> pending{&self}; !pending.empty();) {
    const Syntax& map = pending.back()->resolved();
    pending.pop_back();
    if (!seen.insert(&map).second) continue;
    pending.insert(pending.end(), map.items.rbegin(), map.items.rend());
    for (const Entry& entry : map.entries) {
      if (is_merge(entry)) {
        pending.push_back(entry.value);
      } else if (keys.insert(entry.key->text).second) {
        all.push_back(entry);
      }
    }
  }
  return all;
}

const Syntax& Syntax::operator[](std::string_view key) const {
  for (const Entry& entry : mapping()) {
    if (entry.key->text == key) return entry.value->resolved();
  }
  return nothing;
}

SyntaxTree::SyntaxTree(std::string_view text) : root(Reader(text, nodes).document()) {}

}  // namespace scree::lsp
