#include "runtime/bake/recipe.hpp"

#include <algorithm>
#include <filesystem>
#include <set>
#include <unordered_set>

#include "core/base/execution.hpp"
#include "core/base/files.hpp"
#include "runtime/document/expression.hpp"

namespace scree::bake {
namespace {

using namespace ir;

bool is_from_library(const Entry& entry) {
  return entry.place.source != nullptr && is_in_library(entry.place.source->path);
}

/// With a space only where two words would run together.
std::string without_spaces(std::string_view expression) {
  const auto is_word = [](char c) { return name_length({&c, 1}) > 0 || (c & 0x80) != 0; };
  std::string text;
  bool spaced = false;
  for (size_t i = 0; i < expression.size(); ++i) {
    const char c = expression[i];
    // Spaces count inside text, so the rest stays as it is.
    if (c == '\'' || c == '"') return text.append(expression.substr(i));
    if (c == ' ' || c == '\n' || c == '\t') {
      spaced = true;
      continue;
    }
    if (std::exchange(spaced, false) && !text.empty() && is_word(text.back()) && is_word(c)) text += ' ';
    text += c;
  }
  return text;
}

class Collector {
 public:
  explicit Collector(const Program& program)
      : program_(program),
        graph_(program.graph),
        texts_(graph_.texts.begin(), graph_.texts.end()),
        mentions_(graph_.entries.size()),
        outputs_(graph_.entries.size()),
        seen_(graph_.entries.size()) {
    for (const Mention& mention : graph_.mentions) {
      if (mention.reader != none) mentions_[mention.reader].push_back(&mention);
    }
    for (EntryId id = 0; id < graph_.entries.size(); ++id) {
      const Entry& entry = graph_.entries[id];
      if (entry.kind == Entry::Kind::Output && entry.parent != none) outputs_[entry.parent].push_back(id);
    }
  }

  Recipe run(std::span<const EntryId> roots) {
    for (const EntryId root : roots) {
      pending_.push_back(root);
      if (graph_.entries[root].is_in_place) add_sockets(root);
    }
    while (!pending_.empty()) {
      const EntryId id = pending_.back();
      pending_.pop_back();
      if (seen_[id]) continue;
      seen_[id] = true;
      check_canceled();
      visit(id);
    }
    for (const auto& [key, spellings] : facts_) {
      std::string text;
      for (const std::string& spelling : spellings) text += (text.empty() ? "" : " | ") + spelling;
      constexpr size_t longest = 60;
      const Digest digest = digest_of(text);
      recipe_.facts[key] =
          text.size() <= longest ? text : fmt::format("#{:016x}{:016x}", digest.high, digest.low);
    }
    recipe_.facts["fps"] = fmt::format("{}", program_.frames.fps);
    recipe_.facts["start"] = std::to_string(program_.frames.start);
    std::sort(recipe_.inputs.begin(), recipe_.inputs.end());
    return std::move(recipe_);
  }

 private:
  void follow(EntryId reader, const Yaml* argument) {
    for (const Mention* mention : mentions_[reader]) {
      if (mention->argument != argument) continue;
      pending_.push_back(mention->entry);
      if (graph_.entries[mention->entry].is_group)
        pending_.push_back(outputs_[mention->entry].at(mention->output));
    }
  }

  void visit(EntryId id) {
    const Entry& entry = graph_.entries[id];
    if (entry.kind == Entry::Kind::Input) return visit_input(id);
    follow(id, nullptr);
    if (entry.written == nullptr) return;
    if (const Value* type = graph_.constant(entry.resolved_type)) {
      // A node that is written in place is spelled with its reader, unless an input says what it is.
      const std::string& name = type->text();
      if (is_from_library(entry) ? !is_name(name)
                                 : !entry.is_in_place || entry.type.find('$') != std::string::npos)
        add(id, "type", spelled_type(name));
    }
    // A group's arguments count one by one, as its inputs are reached.
    if (is_from_library(entry) || entry.is_in_place || entry.is_group) return;
    if (parse_signature(entry.type)) add(id, "parameters", without_spaces(entry.type));
    entry.resolved_type != none ? add_sockets(id) : add(id, "", spelled(*entry.written));
  }

  void visit_input(EntryId id) {
    const Entry& entry = graph_.entries[id];
    const Yaml& declaration = *entry.written;
    if (!is_from_library(entry)) add(id, "type", declaration.find("type")->text);
    if (entry.parent != none) {
      const Entry& group = graph_.entries[entry.parent];
      if (const Yaml* argument = group.written->find(entry.name)) {
        if (!is_from_library(group)) add(entry.parent, entry.name, spelled(*argument));
        return follow(entry.parent, argument);
      }
    }
    follow(id, nullptr);
    if (is_from_library(entry)) return;
    bool default_counts = true;
    if (entry.parent == none) {
      const size_t input = program_.input_index(entry.name);
      if (program_.inputs[input].type == Type::Graph) {
        if (const Value* type = graph_.constant(entry.resolved_type)) add(id, "", spelled_type(type->text()));
        return;
      }
      // A constant default is a value like any that is set.
      recipe_.inputs.push_back(input);
      default_counts = !program_.inputs[input].default_value;
    }
    const Yaml* fallback = declaration.find("default");
    if (fallback != nullptr && default_counts) add(id, "default", spelled(*fallback));
    for (const char* key : reading_keys) {
      if (const Yaml* value = declaration.find(key)) add(id, key, spelled(*value));
    }
  }

  std::string spelled_type(const std::string& name) const {
    return is_name(name) ? name : path_from_graph(program_, name);
  }

  void add_sockets(EntryId id) {
    const Entry& entry = graph_.entries[id];
    if (is_from_library(entry)) return;
    for (const Yaml::Entry& socket : entry.written->entries) {
      const std::string& name = socket.name();
      // The nodes of a zone's body count as they are reached.
      if (name == "type" || name == "description" || (name == "nodes" && entry.is_zone())) continue;
      add(id, name, spelled(*socket.value, name));
    }
  }

  void add(EntryId id, const std::string& socket, std::string spelling) {
    facts_[lasting_label(graph_, id) + ' ' + socket].insert(std::move(spelling));
  }

  std::string spelled(const Yaml& yaml, std::string_view key = {}) {
    if (yaml.is_scalar()) return spelled_scalar(yaml, key);
    check_canceled();
    std::vector<std::string> parts;
    for (const Yaml* item : yaml.items) parts.push_back(spelled(*item));
    const bool is_node =
        yaml.find("type") != nullptr && key != "state" && key != "next" && key != "nodes" && key != "outputs";
    for (const Yaml::Entry& entry : yaml.entries) {
      if (is_node && entry.name() == "description") continue;
      parts.push_back(entry.name() + ": " + spelled(*entry.value, entry.name()));
    }
    if (yaml.is_map()) std::sort(parts.begin(), parts.end());
    std::string text;
    for (const std::string& part : parts) text += (text.empty() ? "" : ", ") + part;
    return yaml.is_list() ? '[' + text + ']' : '{' + text + '}';
  }

  std::string spelled_scalar(const Yaml& yaml, std::string_view key) {
    if (texts_.contains(&yaml) || key == "type") {
      if (yaml.text.starts_with('/')) recipe_.absolute_paths.push_back(yaml.text);
      std::string text = "\"";
      for (const char c : yaml.text) text.append(c == '"' ? 2 : 1, c);
      return text + '"';
    }
    const std::optional<Term> literal = parse_literal(yaml.text);
    if (!literal || literal->type != Type::Float) return without_spaces(yaml.text);
    const std::string number = fmt::format("{}", from_words<float>(literal->words));
    return number.find_first_of(".en") == std::string::npos ? number + ".0" : number;
  }

  const Program& program_;
  const Graph& graph_;
  const std::unordered_set<const Yaml*> texts_;
  /// By entry.
  std::vector<std::vector<const Mention*>> mentions_;
  std::vector<std::vector<EntryId>> outputs_;
  std::vector<bool> seen_;
  std::vector<EntryId> pending_;
  /// Groups that are written in place in one list share their labels.
  std::map<std::string, std::set<std::string>> facts_;
  Recipe recipe_;
};

}  // namespace

std::string Recipe::encode() const {
  ByteWriter out;
  out.count(facts.size());
  for (const auto& [key, value] : facts) {
    out.text(key);
    out.text(value);
  }
  return out.bytes;
}

Recipe Recipe::decode(std::string_view bytes) {
  ByteReader in(bytes);
  Recipe recipe;
  for (size_t left = in.count(1); left > 0; --left) {
    const std::string key = in.text();
    recipe.facts[key] = in.text();
  }
  return recipe;
}

Recipe recipe_of(const Program& program, std::span<const EntryId> roots) {
  return Collector(program).run(roots);
}

Recipe recipe_of(const Program& program) {
  std::vector<EntryId> roots;
  for (EntryId id = 0; id < program.graph.entries.size(); ++id) {
    const Entry& entry = program.graph.entries[id];
    if (entry.parent == none && (entry.kind == Entry::Kind::Input || entry.kind == Entry::Kind::Output))
      roots.push_back(id);
  }
  return recipe_of(program, roots);
}

std::string change_between(const std::string& then, const std::string& now) {
  const auto is_said = [](const std::string& value) { return !value.empty() && value[0] != '#'; };
  return is_said(then) && is_said(now) && then != now ? fmt::format("changed from {} to {}", then, now)
                                                      : "changed";
}

std::vector<std::string> differences(const Recipe& then, const Recipe& now) {
  const auto has_node = [](const Recipe& recipe, const std::string& label) {
    const auto found = recipe.facts.lower_bound(label + ' ');
    return found != recipe.facts.end() && found->first.starts_with(label + ' ');
  };
  std::map<std::string, std::string> keys = now.facts;
  keys.insert(then.facts.begin(), then.facts.end());
  // A node that comes or goes follows from some other edit, which is the one to name first.
  std::vector<std::string> edits, consequences;
  for (const auto& [key, value] : keys) {
    const auto before = then.facts.find(key);
    const bool was = before != then.facts.end(), is = now.facts.contains(key);
    if (was && is && before->second == value) continue;
    const std::string change = !was  ? "was added"
                               : !is ? "was removed"
                                     : change_between(before->second, value);
    const size_t space = key.find(' ');
    const std::string label = key.substr(0, space);
    if (space == std::string::npos) {
      edits.push_back(fmt::format("'{}' under 'frames' {}", key, change));
    } else if (!has_node(then, label) || !has_node(now, label)) {
      const std::string clause = fmt::format("'{}' is {} used", label, is ? "now" : "no longer");
      if (consequences.empty() || consequences.back() != clause) consequences.push_back(clause);
    } else if (space + 1 == key.size()) {
      edits.push_back(fmt::format("'{}' {}", label, change));
    } else {
      edits.push_back(fmt::format("'{}' of '{}' {}", key.substr(space + 1), label, change));
    }
  }
  edits.insert(edits.end(), consequences.begin(), consequences.end());
  return edits;
}

std::string lasting_label(const Graph& graph, EntryId entry) {
  std::string label;
  for (; entry != none; entry = graph.entries[entry].parent) {
    if (!is_from_library(graph.entries[entry]))
      label.insert(0, graph.entries[entry].name + (label.empty() ? "" : "."));
  }
  return label;
}

std::string path_from_graph(const Program& program, const std::string& path) {
  namespace fs = std::filesystem;
  const fs::path relative =
      fs::path(whole_path(path)).lexically_relative(fs::path(whole_path(program.path)).parent_path());
  return relative.empty() || path.empty() ? path : relative.generic_string();
}

}  // namespace scree::bake
