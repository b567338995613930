#include "runtime/document/yaml.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <sstream>
#include <unordered_map>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/base/text.hpp"
#include "runtime/document/limits.hpp"

namespace scree {
namespace {

int open_parentheses(std::string_view text) {
  int open = 0;
  bool in_text = false;
  for (const char c : text) {
    if (c == '\'') in_text = !in_text;
    if (!in_text) open += c == '(' ? 1 : c == ')' ? -1 : 0;
  }
  return open;
}

[[noreturn]] void refuse_nesting(Report& report, Place place) {
  report.stop(place, fmt::format("the YAML is nested deeper than the limit of {} levels", limits::nesting),
              "give the inner nodes names under `nodes`, and link to them");
}

/// Builds the tree from yaml-cpp's events. Its own tree would hide duplicate keys and cost twice the time.
class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(Document& document, Report& report) : document_(document), report_(report) {}

  void OnDocumentStart(const YAML::Mark& /*mark*/) override { anchors_.clear(); }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Yaml& node = make(Yaml::Kind::Null, mark);
    // A key may be spelled `null`.
    const bool is_key =
        !open_.empty() && open_.back().node->is_map() && open_.back().children.size() % 2 == 0;
    const std::string_view word = text().substr(node.place.offset, 4);
    if (is_key && (word == "null" || word == "Null" || word == "NULL")) {
      node.kind = Yaml::Kind::Scalar;
      node.text = word;
    }
    finish({&node}, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Yaml& node = make(Yaml::Kind::Scalar, mark);
    node.text = value;
    node.quoted = tag != "?";
    const char first = text()[node.place.offset];
    node.place.length = static_cast<uint32_t>(value.size()) + (first == '"' || first == '\'' ? 2 : 0);
    check_tag(tag, node.place);
    finish({&node, 1 + value.size() / 8}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end())
      report_.stop(place_of(mark), "this alias stands for a value that contains it");
    aliased_ += found->second.weight;
    if (aliased_ > limits::aliased_values) {
      report_.stop(place_of(mark),
                   fmt::format("the aliases expand past the limit of {} values", limits::aliased_values),
                   "name a node once and link to it with $name");
    }
    if (open_.size() + found->second.height > limits::nesting) refuse_nesting(report_, place_of(mark));
    finish(found->second, 0);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(Yaml::Kind::List, mark, tag, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(Yaml::Kind::Map, mark, tag, anchor, style);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  /// A node with the size and depth that it has once its aliases are expanded.
  struct Measured {
    const Yaml* node;
    size_t weight = 1;
    size_t height = 0;
  };
  struct Open {
    Yaml* node;
    YAML::anchor_t anchor;
    bool in_brackets;
    size_t weight = 1;
    size_t height = 1;
    std::vector<const Yaml*> children;
  };

  std::string_view text() const { return document_.source.text; }
  Place place_of(const YAML::Mark& mark) const {
    return {&document_.source, static_cast<uint32_t>(std::clamp<int>(mark.pos, 0, int(text().size()) - 1)),
            1};
  }

  Yaml& make(Yaml::Kind kind, const YAML::Mark& mark) {
    if (document_.nodes.size() % 4096 == 0) {
      check_canceled();
      require_memory(document_.nodes.size() * sizeof(Yaml) * 2);
    }
    return document_.nodes.emplace_back(Yaml{.kind = kind, .place = place_of(mark)});
  }

  void check_tag(const std::string& tag, Place place) {
    if (tag.size() <= 1 || tag.starts_with("tag:yaml.org,2002:")) return;
    report_.error(place, fmt::format("YAML reads '{}' as a tag, and graphs have none", tag),
                  "in an expression, write `not` for `!`");
  }

  void open(Yaml::Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
            YAML::EmitterStyle::value style) {
    if (open_.size() >= limits::nesting) refuse_nesting(report_, place_of(mark));
    check_tag(tag, place_of(mark));
    open_.push_back({&make(kind, mark), anchor, style == YAML::EmitterStyle::Flow});
  }

  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    if (done.in_brackets) rejoin_calls(done.children, done.node->is_map());
    if (done.node->is_map()) {
      fill_map(*done.node, done.children);
    } else {
      done.node->items = std::move(done.children);
    }
    finish({done.node, done.weight, done.height}, done.anchor);
  }

  void finish(Measured measured, YAML::anchor_t anchor) {
    if (anchor != 0) anchors_.insert_or_assign(anchor, measured);
    if (!open_.empty()) {
      Open& parent = open_.back();
      parent.children.push_back(measured.node);
      parent.weight += measured.weight;
      parent.height = std::max(parent.height, measured.height + 1);
    } else if (document_.root == nullptr || document_.root->is_null()) {
      document_.root = measured.node;
    } else if (!measured.node->is_null()) {
      report_.stop(measured.node->place, "a second YAML document starts here", "a file holds one graph");
    }
  }

  /// Between brackets YAML splits `vec(1, 2, 3)` at the commas. That is reported once and then put
  /// right, so that no other error follows from it.
  void rejoin_calls(std::vector<const Yaml*>& children, bool is_map) {
    const auto opens = [](const Yaml* part) { return part->quoted ? 0 : open_parentheses(part->text); };
    for (size_t first = is_map ? 1 : 0; first < children.size(); first += is_map ? 2 : 1) {
      int open = opens(children[first]);
      size_t last = first;
      while (open > 0 && last + 1 < children.size() && children[last + 1]->kind <= Yaml::Kind::Scalar) {
        open += opens(children[++last]);
      }
      if (open > 0) return;
      const Place from = children[first]->place, to = children[last]->place;
      if (last == first || to.offset < from.offset) continue;
      Yaml& whole = document_.nodes.emplace_back(*children[first]);
      whole.place.length = to.offset + to.length - from.offset;
      whole.text = text().substr(from.offset, whole.place.length);
      report_.error(whole.place,
                    "YAML splits this expression at its commas, because it stands between brackets",
                    fmt::format("put it in quotes: {}", json_quoted(whole.text)));
      if (is_map && last % 2 == 0) ++last;
      children.erase(children.begin() + long(first) + 1, children.begin() + long(last) + 1);
      children[first] = &whole;
    }
  }

  void fill_map(Yaml& map, const std::vector<const Yaml*>& children) {
    std::unordered_map<std::string_view, const Yaml*> keys;
    // Hashing costs more than it saves for the few keys of a node.
    const auto earlier = [&](const Yaml* key) -> const Yaml* {
      if (map.entries.size() < 16) {
        const auto found = std::find_if(map.entries.begin(), map.entries.end(),
                                        [&](const Yaml::Entry& entry) { return entry.name() == key->text; });
        return found != map.entries.end() ? found->key : nullptr;
      }
      for (size_t i = keys.size(); i < map.entries.size(); ++i)
        keys[map.entries[i].name()] = map.entries[i].key;
      const auto found = keys.find(key->text);
      return found != keys.end() ? found->second : nullptr;
    };

    std::vector<const Yaml*> merged;
    for (size_t i = 0; i + 1 < children.size(); i += 2) {
      const Yaml *key = children[i], *value = children[i + 1];
      if (!key->is_scalar()) {
        report_.error(key->place, "a key must be a name");
      } else if (key->text == "<<" && !key->quoted) {
        merged.insert(merged.end(), value->items.begin(), value->items.end());
        if (!value->is_list()) merged.push_back(value);
      } else if (const Yaml* first = earlier(key)) {
        report_.add({key->place,
                     fmt::format("duplicate key '{}'", key->text),
                     "remove or rename one",
                     {{first->place, "it is first set here"}}});
      } else {
        map.entries.push_back({key, value});
      }
    }
    for (const Yaml* other : merged) {
      if (!other->is_map()) report_.error(other->place, "`<<` merges mappings only");
      for (const Yaml::Entry& entry : other->entries) {
        if (earlier(entry.key) == nullptr) map.entries.push_back(entry);
      }
    }
  }

  Document& document_;
  Report& report_;
  std::vector<Open> open_;
  std::unordered_map<YAML::anchor_t, Measured> anchors_;
  size_t aliased_ = 0;
};

/// What yaml-cpp would take silently, or only after reading far ahead into all the memory there is.
void check_characters(const Source& source, Report& report) {
  size_t depth = 0;
  for (size_t i = 0; i < source.text.size(); ++i) {
    const char c = source.text[i];
    const Place place{&source, static_cast<uint32_t>(i), 1};
    if (static_cast<uint8_t>(c) < 0x20 && c != '\n' && c != '\t') {
      report.stop(place, fmt::format("this is no YAML text: it holds the control character {:#04x}", int(c)));
    }
    if ((c == ']' || c == '}') && depth > 0) --depth;
    // Brackets in comments and quotes count too, hence the margin.
    if ((c == '[' || c == '{') && ++depth > 16 * limits::nesting) refuse_nesting(report, place);
  }
}

std::string syntax_hint(const Location& at, std::string_view text) {
  if (text.find("\n\t") != std::string_view::npos) return "indent with spaces: YAML does not allow tabs";
  if (at.excerpt.find("${") != std::string::npos) return "between brackets, put text with ${...} in quotes";
  return "check the indentation, brackets and quotes on this line and the one before; an expression that "
         "starts with a bracket or a quote, or holds `: `, needs double quotes around it";
}

}  // namespace

const Yaml* Yaml::find(std::string_view key) const {
  for (const Entry& entry : entries) {
    if (entry.name() == key) return entry.value;
  }
  return nullptr;
}

std::unique_ptr<Document> parse_yaml(std::string path, std::string_view bytes, Report& report) {
  auto document = std::make_unique<Document>();
  std::string converted;
  document->source = {std::move(path), with_line_feeds(decode_text(bytes, converted))};
  if (!document->source.text.ends_with('\n')) document->source.text += '\n';
  check_characters(document->source, report);

  std::istringstream stream(document->source.text);
  TreeBuilder builder(*document, report);
  try {
    YAML::Parser parser(stream);
    // A stray comma makes yaml-cpp give empty documents for ever.
    for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
      if (documents == 8) throw YAML::ParserException(YAML::Mark(), "a comma or bracket is out of place");
    }
    if (document->root == nullptr)
      document->root = &document->nodes.emplace_back(Yaml{.place = {&document->source}});
  } catch (const YAML::Exception& problem) {
    const Location at(Place{&document->source, static_cast<uint32_t>(std::max(problem.mark.pos, 0)), 1});
    report.add({at, "this is not valid YAML: " + problem.msg, syntax_hint(at, document->source.text)});
    document->root = nullptr;
  }
  return document;
}

}  // namespace scree
