// Definition, references and rename.
#include <algorithm>

#include "runtime/document/expression.hpp"
#include "tools/lsp/features.hpp"

namespace scree::lsp {
namespace {

using Role = Mark::Role;
using Kind = Symbol::Kind;

struct Use {
  auto operator<=>(const Use&) const = default;

  const File* file;
  Span span;
};

std::vector<FileRange> ranges_of(const std::vector<Use>& uses) {
  std::vector<FileRange> ranges;
  for (const Use& use : uses) ranges.push_back({use.file->path, use.file->text.range_of(use.span)});
  std::ranges::sort(ranges);
  return ranges;
}

/// The file that defines the name and, if other graphs can see it, those that mention that file.
std::vector<const File*> files_that_see(const Target& target, Files& files) {
  std::vector<const File*> found{target.file};
  const Index home(*target.file, files);
  const Symbol* symbol = home.defined_at(target.span);
  if (symbol == nullptr || symbol->parent != nullptr ||
      (symbol->kind != Kind::Input && symbol->kind != Kind::Output))
    return found;
  std::vector<std::string> paths = files.workspace.graphs_that_name(target.file->path);
  for (const auto& [identity, document] : files.workspace.documents) paths.push_back(document.path);
  for (const std::string& path : paths) {
    const File* file = files.find(path);
    if (file != nullptr && std::ranges::count(found, file) == 0) found.push_back(file);
  }
  return found;
}

template <class Test>
std::vector<Use> uses_in(const std::vector<const File*>& all, Files& files, Test test) {
  std::set<Use> uses;
  for (const File* file : all) {
    const Index index(*file, files);
    for (const Mark& mark : index.marks) {
      if (test(mark)) uses.insert({file, mark.span});
    }
  }
  return {uses.begin(), uses.end()};
}

std::vector<Use> uses_of_word(const Mark& word, const File& file, Files& files, bool keys, bool others) {
  const auto is_attribute = [&](const Mark& mark) {
    return mark.role == Role::Attribute || mark.role == Role::Word || mark.role == Role::OfOther ||
           mark.callee.type == &files.workspace.vocabulary().attributes;
  };
  return uses_in({&file}, files, [&](const Mark& mark) {
    const bool is_alike = is_attribute(word) ? is_attribute(mark)
                                             : mark.role == word.role && mark.callee.type == word.callee.type;
    return is_alike && (mark.is_key ? keys : others) && file.text.of(mark.span) == file.text.of(word.span);
  });
}

/// For each word, the first word that names the same thing. A rename must leave this as it is.
std::vector<size_t> bindings_of(const File& file, Files& files) {
  const Index index(file, files);
  std::map<Use, size_t> first;
  std::vector<size_t> bindings;
  for (const Mark& mark : index.marks)
    bindings.push_back(
        first.try_emplace({mark.target.file, mark.target.span}, bindings.size()).first->second);
  return bindings;
}

bool compute_alike(const ir::Graph& a, const ir::Graph& b) {
  const auto same_op = [](const ir::Op& x, const ir::Op& y) {
    return x.kind == y.kind && x.function == y.function &&
           std::ranges::equal(x.operands, y.operands, {}, &ir::Operand::value, &ir::Operand::value);
  };
  const auto same_text = [](const Value& x, const Value& y) {
    const bool is_text = !x.is_field() && (x.type() == Type::String || x.type() == Type::Path);
    return x.type() == y.type() && x.is_field() == y.is_field() && (!is_text || x.text() == y.text());
  };
  return std::ranges::equal(a.ops, b.ops, same_op) &&
         std::ranges::equal(a.constants, b.constants, same_text) &&
         std::ranges::equal(a.outputs, b.outputs, {}, &ir::Operand::value, &ir::Operand::value);
}

/// The compiler has the last word: it also knows of main outputs, and of graphs that are passed to groups.
void check_compiles_alike(const std::string& path, const std::map<std::string, std::string>& texts,
                          const std::string& name, bool names_a_node, Workspace& workspace) {
  const Analysis after = workspace.analyze_with(path, texts);
  // A node's name means nothing but through links, and those lead where they did.
  if (names_a_node && after.diagnostics.empty()) return;
  const Analysis before = workspace.analyze_with(path, {});
  const std::string file = path.substr(path.rfind('/') + 1);
  const auto line = [](const Diagnostic& fault) {
    return std::pair(fault.location.file, fault.location.line);
  };
  for (const Diagnostic& fault : after.diagnostics) {
    if (std::ranges::count(after.diagnostics, line(fault), line) >
        std::ranges::count(before.diagnostics, line(fault), line))
      fail("the name '{}' would break {}: {}", name, file, fault.message);
  }
  if (before.diagnostics.empty() && !compute_alike(before.program->graph, after.program->graph))
    fail("the name '{}' would change what {} computes", name, file);
}

void check_is_free(const Target& target, const std::string& name, Files& files) {
  const Index index(*target.file, files);
  for (const Mark& mark : index.marks) {
    if (mark.role != Role::Definition || mark.target != target) continue;
    const Symbol& symbol = *mark.symbol;
    if (symbol.kind == Kind::Input &&
        find_socket(files.workspace.vocabulary().any_node.inputs, name) != nullptr)
      fail("an input named '{}' could not be set where the graph is used as a group", name);
    for (const Mark& other : index.marks) {
      if (other.role != Role::Definition || other.scope != mark.scope || other.symbol->name != name) continue;
      const bool one_is_output = (symbol.kind == Kind::Output) != (other.symbol->kind == Kind::Output);
      const bool are_parameters = symbol.kind == Kind::Parameter;
      if (!one_is_output && (!are_parameters || symbol.parent == other.symbol->parent))
        fail("the name '{}' is already taken, on line {}", name,
             index.file.text.position_of(other.span.begin).line + 1);
    }
  }
}

}  // namespace

std::vector<FileRange> definitions_of(const Mark& mark, const Index& index, Files& files) {
  if (mark.target.file != nullptr) return ranges_of({{mark.target.file, mark.target.span}});
  if (mark.role == Role::Type && mark.callee.group != nullptr) return ranges_of({{mark.callee.group, {}}});
  if (mark.role == Role::Attribute) return ranges_of(uses_of_word(mark, index.file, files, true, false));
  // A built-in node's output has no text, so the node stands for it.
  if (mark.role == Role::Member && mark.symbol != nullptr)
    return ranges_of({{&index.file, mark.symbol->span}});
  return {};
}

std::vector<FileRange> references_to(const Mark& mark, const Index& index, Files& files,
                                     bool with_definition) {
  if (mark.target.file != nullptr) {
    return ranges_of(uses_in(files_that_see(mark.target, files), files, [&](const Mark& other) {
      return other.target == mark.target && (with_definition || other.role != Role::Definition);
    }));
  }
  if (mark.role == Role::Text || mark.role == Role::Member) return {};
  return ranges_of(uses_of_word(mark, index.file, files, true, true));
}

void check_renamable(const Mark* mark) {
  if (mark != nullptr && mark->role == Role::Attribute)
    fail("an attribute cannot be renamed here, since files and other graphs may hold it");
  if (mark == nullptr || mark->target.file == nullptr ||
      (mark->symbol != nullptr && mark->symbol->kind == Kind::Element))
    fail("only a name that a graph defines can be renamed");
  if (is_in_library(mark->target.file->path)) fail("this name is the library's, and cannot be renamed");
}

std::vector<FileRange> rename(const Mark& mark, const std::string& name, Files& files) {
  check_renamable(&mark);
  if (!is_name(name)) fail("'{}' is not a name: names are letters, digits and underscores", name);
  if (name == mark.target.file->text.of(mark.target.span)) return {};
  check_is_free(mark.target, name, files);

  const std::vector<const File*> affected = files_that_see(mark.target, files);
  const std::vector<Use> uses =
      uses_in(affected, files, [&](const Mark& other) { return other.target == mark.target; });
  const bool names_a_node = mark.symbol != nullptr && mark.symbol->kind == Kind::Node &&
                            mark.symbol->span == mark.target.span && affected.size() == 1;
  Files renamed(files.workspace);
  std::map<std::string, std::string> texts;
  for (const File* file : affected) {
    std::vector<Edit> edits;
    for (const Use& use : uses) {
      if (use.file == file) edits.push_back({use.span, name});
    }
    texts[identity_of(file->path)] = renamed.put(file->path, file->text.with(std::move(edits))).text.str();
  }
  for (const File* file : affected) {
    if (bindings_of(*file, files) != bindings_of(*renamed.find(file->path), renamed))
      fail("with the name '{}', a link in {} would lead to something else", name, file->as_group.name);
    check_compiles_alike(file->path, texts, name, names_a_node, files.workspace);
  }
  return ranges_of(uses);
}

}  // namespace scree::lsp
