// What can be written at the cursor. A letter is put there first, so that even an empty place holds a word,
// and the index says what kind of word belongs there.
#include <algorithm>
#include <filesystem>

#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "tools/lsp/features.hpp"

namespace scree::lsp {
namespace {

using Role = Mark::Role;

/// Best first.
enum Rank : uint8_t { needed, fitting, possible, unlikely };

std::optional<Type> main_output(const NodeType& type) {
  return type.outputs.empty() ? std::nullopt : type.outputs[0].type;
}

Rank rank_of(std::optional<Type> type, const Socket* socket) {
  if (!type || socket == nullptr || !socket->type) return possible;
  return widens_to(*type, *socket->type) ? fitting : unlikely;
}

class Completer {
 public:
  Completer(const Index& index, const Mark& mark, uint32_t cursor, const Analysis& analysis,
            Workspace& workspace)
      : index_(index),
        mark_(mark),
        typed_(index.file.text.of({std::min(mark.span.begin, cursor), cursor})),
        types_(analysis),
        workspace_(workspace),
        vocabulary_(workspace.vocabulary()) {}

  std::vector<Completion> all() {
    switch (mark_.role) {
      case Role::Definition: break;
      case Role::Key: keys(); break;
      case Role::Item: state_items(); break;
      case Role::Type: graphs(); break;
      case Role::Text: text(); break;
      case Role::Link: links(false); break;
      case Role::Member: members(); break;
      case Role::OfOther:
        sockets(vocabulary_.of_other, Completion::Kind::Field);
        attributes();
        break;
      case Role::Attribute: custom_attributes(); break;
      case Role::Call: functions(); break;
      case Role::Word: words(); break;
    }
    return std::move(items_);
  }

 private:
  Completion& add(std::string label, Completion::Kind kind, Rank rank, std::string detail = {},
                  std::string documentation = {}) {
    return items_.emplace_back(
        Completion{std::move(label), kind, std::move(detail), std::move(documentation), rank});
  }

  void add_key(const std::string& name, Rank rank, std::string detail, std::string documentation = {}) {
    const bool is_taken =
        std::ranges::any_of(mark_.syntax->resolved().entries,
                            [&](const Syntax::Entry& entry) { return entry.key->text == name; });
    if (is_taken) return;
    add(name, Completion::Kind::Property, rank, std::move(detail), std::move(documentation)).text =
        mark_.has_colon ? name : name + ": ";
  }

  void add_keys(const NodeType& type) {
    for (const Socket& socket : type.inputs) {
      const Builtin* attribute = &type == &vocabulary_.attributes ? find_builtin(socket.name) : nullptr;
      if (attribute != nullptr && attribute->is(Builtin::ReadOnly)) continue;
      const bool is_needed = socket.fallback.kind == Default::Kind::Required;
      const bool has_default = socket.fallback.kind == Default::Kind::Written;
      add_key(socket.name, is_needed ? needed : fitting,
              type_text(socket) + (is_needed     ? ", required"
                                   : has_default ? " = " + socket.fallback.text
                                                 : ""),
              socket.description);
    }
  }

  void keys() {
    if (mark_.callee.type != nullptr) add_keys(*mark_.callee.type);
    if (mark_.is_in_node) add_keys(vocabulary_.any_node);
    if (mark_.callee.type == &vocabulary_.attributes) custom_attributes();
  }

  void state_items() {
    for (const auto& [name, symbol] : mark_.scope->names) {
      if (symbol->kind == Symbol::Kind::State) add_key(symbol->name, fitting, kind_text(*symbol));
    }
  }

  void graphs() {
    if (typed_.find_first_of("./") == std::string::npos) {
      for (const auto& [name, type] : vocabulary_.types)
        add(name, Completion::Kind::Class, rank_of(main_output(type), mark_.outer_socket), type.category,
            type.summary);
      if (mark_.socket != vocabulary_.any_node.inputs.data())
        add("none", Completion::Kind::Constant, possible, "", "Gives its `geometry` back unchanged.");
      links(true);
    }
    paths(true);
  }

  void paths(bool graphs_only) {
    namespace fs = std::filesystem;
    constexpr size_t most_entries = 2000;
    const size_t slash = typed_.rfind('/');
    const std::string folder = slash != std::string::npos ? typed_.substr(0, slash + 1)
                               : graphs_only              ? "./"
                                                          : "";
    std::error_code problem, ignored;
    size_t entries = 0;
    for (fs::directory_iterator each(fs::path(index_.file.path).parent_path() / folder, problem), end;
         !problem && each != end && ++entries < most_entries; each.increment(problem)) {
      const std::string name = each->path().filename(), path = each->path().lexically_normal(),
                        extension = extension_of(name);
      const bool is_folder = each->is_directory(ignored),
                 is_graph = extension == "yaml" || extension == "yml";
      if (name.starts_with('.') || path == index_.file.path || (graphs_only && !is_graph && !is_folder) ||
          !workspace_.may_open(path))
        continue;
      add_text(folder + name + (is_folder ? "/" : ""), Completion::Kind::File, possible);
    }
  }

  /// Leaves out what its place cannot hold without escapes.
  void add_text(const std::string& text, Completion::Kind kind, Rank rank) {
    if (text.find_first_of("\"'\\\n$") != std::string::npos) return;
    const bool is_bare =
        mark_.syntax == nullptr || (mark_.syntax->quote == 0 && mark_.span == mark_.syntax->content);
    const bool is_plain = text.find_first_of(",[]{}#:&*!|>%@`") == std::string::npos;
    add(text, kind, rank).text = is_bare && !is_plain ? json_quoted(text) : text;
  }

  void text() {
    if (mark_.socket == nullptr) return;
    for (const std::string& choice : mark_.socket->choices)
      add_text(choice, Completion::Kind::Choice, needed);
    if (mark_.socket->type == Type::Path) paths(false);
  }

  std::optional<Type> wanted() const { return mark_.socket != nullptr ? mark_.socket->type : std::nullopt; }
  bool wants_object() const { return wanted() && !can_be_field(*wanted()); }

  void nodes_in_place() {
    for (const auto& [name, type] : vocabulary_.types) {
      if (rank_of(main_output(type), mark_.socket) == fitting)
        add(fmt::format("{{type: {}}}", name), Completion::Kind::Class, fitting, type.category, type.summary)
            .filter = name;
    }
  }

  void links(bool is_bare) {
    for (const Scope* scope = mark_.scope; scope != nullptr; scope = scope->outer) {
      std::vector<const Symbol*> symbols;
      for (const auto& [name, symbol] : scope->names) {
        if (mark_.scope->find(name) == symbol && !would_cycle(*symbol)) symbols.push_back(symbol);
      }
      // A node most often reads the one written just before it.
      std::ranges::sort(
          symbols, {}, [&](const Symbol* symbol) { return uint32_t(mark_.span.begin - symbol->span.begin); });
      for (const Symbol* symbol : symbols) {
        const std::optional<StaticType> type = types_.main(*symbol);
        if (wanted() == Type::Graph && type != StaticType{Type::Graph}) continue;
        const bool is_function = symbol->kind == Symbol::Kind::Function;
        const std::string kind = is_function ? symbol->written.key->text : kind_text(*symbol);
        Completion& item =
            add("$" + symbol->name, is_function ? Completion::Kind::Function : Completion::Kind::Variable,
                rank_of(type ? std::optional(type->type) : std::nullopt, mark_.socket),
                type ? fmt::format("{} ({})", type_text(*type), kind) : kind,
                (*symbol->written.value)["description"].text);
        if (is_bare) item.filter = symbol->name;
      }
    }
  }

  bool would_cycle(const Symbol& symbol) const {
    const Symbol* owner = mark_.owner;
    while (owner != nullptr && owner != &symbol) owner = owner->parent;
    return owner != nullptr;
  }

  /// Of an attribute or an output that stands right before the dot.
  std::optional<Type> type_before_dot() const {
    const Mark* before = index_.at(mark_.span.begin - 1);
    if (before == nullptr) return std::nullopt;
    const std::string_view word = index_.file.text.of(before->span);
    if (before->role == Role::Attribute) return split_spelling(word).second;
    const std::vector<Socket> known = before->role != Role::Member ? vocabulary_.attributes.inputs
                                      : before->symbol != nullptr  ? types_.outputs(*before->symbol)
                                                                   : std::vector<Socket>();
    const Socket* socket = find_socket(known, word);
    return socket != nullptr ? socket->type : std::nullopt;
  }

  void members() {
    std::optional<Type> type;
    if (mark_.symbol == nullptr) {
      type = type_before_dot();
    } else {
      if (const std::optional<StaticType> main = types_.main(*mark_.symbol)) type = main->type;
      for (const Socket& output : types_.outputs(*mark_.symbol)) {
        if (!output.name.empty())
          add(output.name, Completion::Kind::Field, rank_of(output.type, mark_.socket), type_text(output),
              output.description);
      }
    }
    if (!type && !items_.empty()) return;
    for (const std::string part : {"x", "y", "z", "w", "r", "g", "b"}) {
      const auto takes = [&](const Function& function) {
        return !type || function.parameters[0].type == *type;
      };
      if (std::ranges::any_of(vocabulary_.registry.overloads("." + part), takes) &&
          std::ranges::count(items_, part, &Completion::label) == 0)
        add(part, Completion::Kind::Field, possible, "float");
    }
  }

  void sockets(const NodeType& type, Completion::Kind kind) {
    for (const Socket& socket : type.inputs) {
      if (wants_object() && socket.type != wanted()) continue;
      const bool is_flag = wanted() == Type::Bool && socket.type == Type::Bool && !socket.field;
      add(socket.name, kind, is_flag ? needed : possible, type_text(socket), socket.description);
    }
  }

  void attributes() {
    sockets(vocabulary_.attributes, Completion::Kind::Field);
    custom_attributes();
  }

  void custom_attributes() {
    std::set<std::string> spellings;
    for (const Mark& other : index_.marks) {
      if (other.role == Role::Attribute && other.span != mark_.span)
        spellings.emplace(index_.file.text.of(other.span));
    }
    for (const std::string& spelling : spellings) {
      const std::optional<Type> type = split_spelling(spelling).second;
      if (!type) continue;
      if (mark_.is_key) {
        add_key(spelling, fitting, type_text({*type, true}));
      } else {
        add(spelling, Completion::Kind::Field, possible, type_text({*type, true}));
      }
    }
  }

  void functions() {
    for (const auto& [name, function] : vocabulary_.functions)
      add(name, Completion::Kind::Function, wants_object() ? unlikely : possible, function.signatures.back(),
          function.description);
  }

  void words() {
    const bool is_alone = mark_.span == mark_.syntax->content && mark_.syntax->quote == 0;
    // A word alone on its line may as well start a node.
    if (is_alone && mark_.syntax->starts_line) add_keys(vocabulary_.any_node);
    links(true);
    if (is_alone && wants_object()) nodes_in_place();
    sockets(vocabulary_.words, Completion::Kind::Constant);
    if (!wants_object()) attributes();
    if (!wants_object() || !typed_.empty()) functions();
  }

  const Index& index_;
  const Mark& mark_;
  std::string typed_;
  Types types_;
  Workspace& workspace_;
  const Vocabulary& vocabulary_;
  std::vector<Completion> items_;
};

}  // namespace

Completions complete(const OpenDocument& document, Position position, Files& files) {
  if (document.is_foreign) return {};
  const uint32_t cursor = document.text.offset_of(position);
  const Index index(files.put(document.path, document.text.with({{{cursor, cursor}, "_"}})), files);
  const auto mark = std::ranges::find_if(
      index.marks, [&](const Mark& each) { return each.span.begin <= cursor && cursor < each.span.end; });
  if (mark == index.marks.end()) return {};
  const Range range = document.text.range_of({mark->span.begin - (mark->role == Role::Link ? 1 : 0), cursor});
  if (range.start.line != range.end.line) return {};
  return {range, Completer(index, *mark, cursor, document.analysis, files.workspace).all()};
}

}  // namespace scree::lsp
