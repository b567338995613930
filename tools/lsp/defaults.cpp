#include "tools/lsp/defaults.hpp"

#include <algorithm>
#include <map>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "runtime/document/yaml.hpp"
#include "tools/lsp/syntax.hpp"

namespace scree::lsp {
namespace {

/// A value on one line, with its aliases and merges expanded and its keys in order.
std::string spelled(const Yaml& yaml) {
  std::vector<std::string> parts;
  for (const Yaml* item : yaml.items) parts.push_back(spelled(*item));
  for (const Yaml::Entry& entry : yaml.entries)
    parts.push_back(spelled(*entry.key) + ": " + spelled(*entry.value));
  if (yaml.is_map()) std::ranges::sort(parts);
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : ", ") + part;
  if (yaml.is_map() || yaml.is_list()) return yaml.is_map() ? "{" + text + "}" : "[" + text + "]";
  const bool is_plain =
      !yaml.text.empty() && yaml.text != "null" && yaml.text != "-" &&
      std::ranges::all_of(yaml.text, [](char c) {
        return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || c == '.' || c == '-' || c == '_';
      });
  return yaml.is_null() ? "null" : is_plain ? yaml.text : json_quoted(yaml.text);
}

/// What the compiler's parser makes of a graph: each input's default, and all the rest.
struct Meaning {
  Meaning(std::string_view text, const std::string& path) {
    const std::unique_ptr<Document> document = parsed(text, path);
    Yaml root = *document->root;
    std::erase_if(root.entries, [](const Yaml::Entry& entry) { return entry.name() == "inputs"; });
    rest = spelled(root);
    const Yaml* inputs = document->root->find("inputs");
    for (const Yaml::Entry& input : inputs != nullptr ? inputs->entries : std::vector<Yaml::Entry>()) {
      const Yaml* fallback = input.value->find("default");
      defaults[input.name()] = fallback != nullptr ? spelled(*fallback) : "";
      Yaml declaration = *input.value;
      std::erase_if(declaration.entries, [](const Yaml::Entry& entry) { return entry.name() == "default"; });
      rest += input.name() + spelled(declaration);
    }
  }

  static std::unique_ptr<Document> parsed(std::string_view text, const std::string& path) try {
    Report report;
    std::unique_ptr<Document> document = parse_yaml(path, text, report);
    report.throw_if_any();
    return document;
  } catch (const GraphError& problem) {
    throw Error("the defaults cannot be saved: " + headline(problem.diagnostics[0]),
                problem.diagnostics[0].hint);
  }

  /// Empty for an input without one.
  std::map<std::string, std::string> defaults;
  std::string rest;
};

/// One default's change, as edits of the text.
class Change {
 public:
  explicit Change(std::string_view written) : written_(written), text_(written), tree_(text_.str()) {}

  std::string applied(const std::string& input, const std::string& literal) {
    for (const Syntax::Entry& entry : (*tree_.root)["inputs"].mapping()) {
      if (entry.key->text == input) set_default(*entry.value, literal);
    }
    const size_t line_end = std::min(written_.find_first_of("\r\n"), written_.size());
    const std::string_view ending =
        written_.substr(line_end, written_.substr(line_end).starts_with("\r\n") ? 2 : 1);
    for (Edit& edit : edits_) {
      edit.span = {written_offset(edit.span.begin), written_offset(edit.span.end)};
      if (edit.text.starts_with('\n')) edit.text.replace(0, 1, ending);
    }
    return edited(written_, edits_);
  }

 private:
  uint32_t written_offset(uint32_t offset) const {
    uint32_t at = 0;
    while (written_.substr(at).starts_with("\uFEFF")) at += 3;
    for (; offset > 0; --offset) at += written_.substr(at).starts_with("\r\n") ? 2 : 1;
    return at;
  }

  void set_default(const Syntax& input, const std::string& literal) {
    if (input.kind == Syntax::Kind::Alias) {
      edits_.push_back({input.span, fmt::format("{{<<: {}, default: {}}}", text_.of(input.span), literal)});
      return;
    }
    if (input.entries.empty()) return;
    const auto named = [&](std::string_view key) {
      return std::ranges::find(input.entries, key,
                               [](const Syntax::Entry& entry) { return std::string_view(entry.key->text); });
    };
    if (const auto own = named("default"); own != input.entries.end()) return replace(*own, literal);
    const Syntax::Entry& before =
        named("type") != input.entries.end() ? *named("type") : input.entries.back();
    const uint32_t end = before.value->span.end;
    if (input.has_brackets) return edits_.push_back({{end, end}, ", default: " + literal});
    const uint32_t line_end = text_.line(text_.position_of(end).line).end;
    const std::string indent(text_.position_of(before.key->start).character, ' ');
    edits_.push_back({{line_end, line_end}, "\n" + indent + "default: " + literal});
  }

  void replace(const Syntax::Entry& entry, const std::string& literal) {
    const Syntax& old = *entry.value;
    const SyntaxTree given("_: " + literal);
    const std::vector<const Syntax*>& items = (*given.root)["_"].items;
    if (!items.empty() && items.size() == old.items.size() && old.anchor.empty()) {
      // Item by item, which keeps a list's lines and its comments.
      for (size_t i = 0; i < items.size(); ++i)
        replace(*old.items[i], old.items[i]->start,
                literal.substr(items[i]->start - 3, items[i]->span.end - items[i]->start));
    } else if (old.kind == Syntax::Kind::Empty || (old.kind == Syntax::Kind::List && !old.has_brackets)) {
      replace(old, entry.key->span.end, ": " + literal + comments_in(entry.key->span.end, old));
    } else {
      replace(old, old.start, literal);
    }
  }

  void replace(const Syntax& old, uint32_t from, const std::string& text) {
    edits_.push_back({{from, old.span.end}, text});
    if (old.anchor.empty()) return;
    // Its aliases keep their value: the first becomes the anchor.
    const auto alias = std::ranges::find(tree_.nodes, &old, &Syntax::aliased);
    if (alias == tree_.nodes.end()) return;
    const std::string value = old.kind == Syntax::Kind::Scalar && old.quote == 0 &&
                                      text_.of(old.span).find_first_of(",[]{}\n") == std::string::npos
                                  ? old.text
                                  : one_line(old);
    edits_.push_back({alias->span, fmt::format("&{} {}", old.anchor, value)});
  }

  /// Those between the items of a list that becomes one line.
  std::string comments_in(uint32_t from, const Syntax& list) const {
    std::string comments;
    for (const Syntax* item : list.items) {
      for (std::string_view gap = text_.of({from, item->start}); gap.find('#') != std::string_view::npos;) {
        gap.remove_prefix(gap.find('#'));
        comments += fmt::format(" {}", gap.substr(0, gap.find('\n')));
        gap.remove_prefix(std::min(gap.find('\n'), gap.size()));
      }
      from = item->span.end;
    }
    return comments;
  }

  std::string one_line(const Syntax& value) const {
    const std::string indent(text_.position_of(value.span.begin).character, ' ');
    return spelled(*Meaning::parsed(indent + std::string(text_.of(value.span)), "")->root);
  }

  std::string_view written_;
  Text text_;
  SyntaxTree tree_;
  std::vector<Edit> edits_;
};

}  // namespace

std::string with_defaults(std::string_view text, const std::string& path,
                          std::span<const std::pair<std::string, std::string>> literals) {
  Meaning wanted(text, path);
  std::map<std::string, std::string> writings;
  for (const auto& [name, literal] : literals) {
    if (!wanted.defaults.contains(name)) fail("{} has no input '{}'", path, name);
    const std::unique_ptr<Document> value = Meaning::parsed(literal, name);
    if (value->root->is_null()) fail("the input '{}' was given no value", name);
    wanted.defaults[name] = spelled(*value->root);
    // What is plain text by itself may not be so between brackets, or on one line.
    const bool is_bare = value->root->is_scalar() && !value->root->quoted;
    const bool fits = literal.find_first_of(is_bare ? ",[]{}#\n\r" : "#\n\r") == std::string::npos;
    writings[name] = fits ? literal : wanted.defaults[name];
  }

  // An input that takes its default from another through an alias gets its own, in a later round.
  std::string result(text);
  for (size_t round = 0; round <= wanted.defaults.size(); ++round) {
    const Meaning now(result, path);
    if (now.rest != wanted.rest) break;
    if (now.defaults == wanted.defaults) return result;
    for (const auto& [name, value] : wanted.defaults) {
      if (now.defaults.at(name) == value || value.empty()) continue;
      result = Change(result).applied(name, writings.contains(name) ? writings[name] : value);
    }
  }
  throw Error(fmt::format("the defaults cannot be saved without changing more of {}", path),
              "an alias shares them with something else; write them into the text");
}

}  // namespace scree::lsp
