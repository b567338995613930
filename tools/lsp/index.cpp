#include "tools/lsp/index.hpp"

#include <algorithm>
#include <unordered_set>

#include "core/base/files.hpp"
#include "runtime/document/expression.hpp"
#include "tools/lsp/words.hpp"

namespace scree::lsp {

using Role = Mark::Role;
using Kind = Symbol::Kind;

namespace {

Target key_in(const File* group, std::string_view section, std::string_view name) {
  if (group == nullptr) return {};
  for (const Syntax::Entry& entry : (*group->tree.root)[section].mapping()) {
    if (entry.key->text == name) return {group, entry.key->content};
  }
  return {};
}

}  // namespace

class Index::Builder {
 public:
  Builder(Index& index, Files& files)
      : index_(index), file_(index.file), files_(files), vocabulary_(files.workspace.vocabulary()) {}

  void graph() {
    const Syntax& root = *file_.tree.root;
    Scope& scope = index_.scopes_.emplace_back();
    const Context top{&scope};
    const std::vector<Symbol*> inputs = declare(root["inputs"], Kind::Input, &scope, top),
                               nodes = declare(root["nodes"], Kind::Node, &scope, top);
    for (const Syntax::Entry& entry : root.mapping()) {
      const Socket* socket = key(root, entry, {&vocabulary_.graph}, top).socket;
      if (entry.key->text == "scree") literal(entry.value->resolved(), socket, top);
    }
    for (const Syntax::Entry& entry : root["frames"].mapping())
      key(root["frames"], entry, {&vocabulary_.frames}, top);
    for (Symbol* symbol : inputs) input(*symbol, {&scope, symbol});
    define(nodes, top);
    define(declare(root["outputs"], Kind::Output, nullptr, top), top);
    for (Mark& mark : index_.marks) {
      if (mark.role == Role::Member && mark.symbol != nullptr)
        mark.target = output_of(*mark.symbol, file_.text.of(mark.span));
    }
  }

 private:
  struct Context {
    const Scope* scope;
    Symbol* owner = nullptr;
    size_t depth = 0;
  };

  Mark& mark(Role role, Span span, const Context& context) {
    return index_.marks.emplace_back(Mark{role, span, context.scope, context.owner});
  }

  Mark& key_mark(Role role, const Syntax& map, const Syntax::Entry& entry, const Context& context) {
    Mark& added = mark(role, entry.key->content, context);
    added.syntax = &map;
    added.is_key = true;
    added.has_colon = entry.has_colon;
    return added;
  }

  void point_at(Mark& mark, const Symbol* symbol) {
    mark.symbol = symbol;
    if (symbol != nullptr) mark.target = {&file_, symbol->span};
  }

  Mark& key(const Syntax& map, const Syntax::Entry& entry, Callee callee, const Context& context) {
    Mark& added = key_mark(Role::Key, map, entry, context);
    added.callee = callee;
    if (callee.type != nullptr) added.socket = find_socket(callee.type->inputs, entry.key->text);
    added.target = key_in(callee.group, "inputs", entry.key->text);
    return added;
  }

  Symbol& add_symbol(Kind kind, std::string_view name, Span span, const Syntax::Entry& written, Scope* scope,
                     const Context& context) {
    Symbol& symbol =
        index_.symbols.emplace_back(Symbol{kind, std::string(name), span, written, context.owner});
    if (scope != nullptr) scope->names.emplace(symbol.name, &symbol);
    if (kind != Kind::Element) point_at(mark(Role::Definition, span, context), &symbol);
    return symbol;
  }

  /// A part of a key, which has no escapes where it is a function's.
  static Span span_in(const Syntax& key, std::string_view part) {
    const uint32_t begin = key.content.begin + uint32_t(part.data() - key.text.data());
    return {begin, begin + uint32_t(part.size())};
  }

  std::vector<Symbol*> declare(const Syntax& section, Kind kind, Scope* scope, const Context& context) {
    std::vector<Symbol*> symbols;
    for (const Syntax::Entry& entry : section.mapping()) {
      const Syntax& name = *entry.key;
      if (name.text.empty() || !has_room(name, context)) continue;
      const std::optional<Signature> function =
          kind == Kind::Node ? parse_signature(name.text) : std::nullopt;
      symbols.push_back(function ? &add_symbol(Kind::Function, function->name, span_in(name, function->name),
                                               entry, scope, context)
                                 : &add_symbol(kind, name.text, name.content, entry, scope, context));
    }
    return symbols;
  }

  void define(const std::vector<Symbol*>& symbols, const Context& around) {
    for (Symbol* symbol : symbols) {
      Context context{around.scope, symbol, around.depth};
      if (symbol->kind == Kind::Function) {
        Scope& scope = index_.scopes_.emplace_back(Scope{around.scope});
        context.scope = &scope;
        const Syntax& written = *symbol->written.key;
        const Signature signature = *parse_signature(written.text);
        for (const std::string_view name : signature.parameters)
          add_symbol(Kind::Parameter, name, span_in(written, name), symbol->written, &scope, context);
      }
      value(*symbol->written.value, nullptr, context, symbol->kind == Kind::Node ? symbol : nullptr);
    }
  }

  void input(const Symbol& symbol, const Context& context) {
    const Syntax& declaration = symbol.written.value->resolved();
    const std::optional<Type> type = type_named(declaration["type"].text);
    for (const Syntax::Entry& entry : declaration.mapping()) {
      const Socket* socket = key(declaration, entry, {&vocabulary_.input(type)}, context).socket;
      const std::string& name = entry.key->text;
      if (name == "type") {
        literal(entry.value->resolved(), socket, context);
      } else if (name == "default") {
        Socket& own = index_.sockets_.emplace_back(*find_socket(file_.as_group.inputs, symbol.name));
        if (type == Type::Geometry && !entry.value->resolved().text.starts_with('$')) own.type = Type::Path;
        value(*entry.value, &own, context);
      } else if (name != "description" && name != "choices") {
        value(*entry.value, socket, context);
      }
    }
  }

  void literal(const Syntax& scalar, const Socket* socket, const Context& context) {
    if (scalar.kind == Syntax::Kind::Scalar) mark(Role::Text, scalar.content, context).socket = socket;
  }

  /// Aliases can stand for more than would fit into memory.
  bool has_room(const Syntax& syntax, const Context& context) {
    constexpr size_t most_repeats = 200'000;
    if (context.depth > limits::nesting) return false;
    if (seen_.insert(&syntax).second) return true;
    repeats_ += 1 + syntax.entries.size() + syntax.items.size() + syntax.text.size() / 8;
    return repeats_ <= most_repeats;
  }

  /// `named` is the symbol that the value is the whole of, if links can name its outputs.
  void value(const Syntax& written, const Socket* socket, Context context, Symbol* named = nullptr) {
    ++context.depth;
    const Syntax& syntax = written.resolved();
    if (!has_room(syntax, context)) return;
    const Socket::Form form = socket != nullptr ? socket->form : Socket::Form::One;
    if (form == Socket::Form::Attributes && !syntax.mapping().empty()) {
      attributes(syntax, context);
    } else if (form == Socket::Form::Keys) {
      for (const Syntax::Entry& entry : syntax.mapping()) value(*entry.value, nullptr, context);
    } else if (syntax.kind == Syntax::Kind::Map) {
      node(syntax, socket, context, named);
    } else if (syntax.kind == Syntax::Kind::Scalar) {
      scalar(syntax, socket, context);
    }
    for (const Syntax* item : syntax.items) value(*item, socket, context);
  }

  void attributes(const Syntax& map, const Context& context) {
    for (const Syntax::Entry& entry : map.mapping()) {
      Mark& added = key(map, entry, {&vocabulary_.attributes}, context);
      if (const auto [name, type] = split_spelling(entry.key->text); type) {
        added.role = Role::Attribute;
        added.socket =
            &index_.sockets_.emplace_back(Socket{.name = entry.key->text, .type = type, .field = true});
      }
      value(*entry.value, added.socket, context);
    }
  }

  void scalar(const Syntax& syntax, const Socket* socket, const Context& context) {
    const Type type = socket != nullptr ? socket->type.value_or(Type::Float) : Type::Float;
    const bool is_text = type == Type::String || type == Type::Path || type == Type::Graph;
    const std::vector<Word> words = words_in(syntax, file_.text, is_text);
    for (const Word& word : words) {
      const Mark before = word.is_attached ? index_.marks.back() : Mark{};
      Mark& added = mark(word.role, word.span, context);
      added.syntax = &syntax;
      added.socket = socket;
      if (word.role == Role::Link) point_at(added, context.scope->find(file_.text.of(word.span)));
      if (word.role == Role::Member && before.role == Role::Link) added.symbol = before.symbol;
      if (word.role != Role::Text) continue;
      if (word.span != syntax.content) {
        added.socket = find_socket(vocabulary_.attributes.inputs, file_.text.of(before.span));
      } else if (type == Type::Graph) {
        added.role = Role::Type;
        added.callee = callee_of(syntax, *context.scope);
      }
    }
  }

  /// A link to a graph input stands for that input's default.
  Callee callee_of(const Syntax& type, const Scope& scope) {
    std::string name = type.text;
    if (name.starts_with('$')) {
      const Symbol* source = scope.find(std::string_view(name).substr(1));
      name = source != nullptr && source->kind == Kind::Input ? (*source->written.value)["default"].text : "";
    }
    if (const auto known = vocabulary_.types.find(name); known != vocabulary_.types.end()) {
      const bool is_group =
          vocabulary_.registry.find_node(name) == nullptr && vocabulary_.registry.groups().contains(name);
      return {&known->second, is_group ? files_.find(library_path(name)) : nullptr};
    }
    if (name.empty() || is_name(name)) return {};
    const auto [known, is_new] = groups_.try_emplace(name);
    if (is_new) known->second = files_.find(path_beside(file_.path, name));
    return {known->second != nullptr ? &known->second->as_group : nullptr, known->second};
  }

  void node(const Syntax& map, const Socket* outer_socket, const Context& context, Symbol* named) {
    const Syntax& type = map["type"];
    const Callee callee = callee_of(type, *context.scope);
    if (named != nullptr) named->callee = callee;
    const ZoneKind* zone =
        vocabulary_.registry.find_node(type.text) == nullptr ? find_zone_kind(type.text) : nullptr;
    const Context body = zone != nullptr ? zone_body(*zone, map, context, named) : context;
    for (const Syntax::Entry& entry : map.mapping()) {
      const std::string& name = entry.key->text;
      Mark& added = key(map, entry, callee, context);
      added.is_in_node = true;
      if (const Socket* common = find_socket(vocabulary_.any_node.inputs, name)) {
        added.socket = common;
        added.target = {};
      }
      const Socket* socket = added.socket;
      const bool is_section = zone != nullptr && socket != nullptr && socket->form == Socket::Form::Keys;
      if (name != "description" && !is_section)
        value(*entry.value, socket, zone != nullptr && zone->is_in_body(name) ? body : context);
      if (name == "type") index_.marks.back().outer_socket = outer_socket;
    }
  }

  Context zone_body(const ZoneKind& zone, const Syntax& map, const Context& around, Symbol* named) {
    Scope& scope = index_.scopes_.emplace_back(Scope{around.scope});
    const Context body{&scope, around.owner, around.depth};
    const Syntax& type = map["type"];
    if (!zone.own_name.empty())
      add_symbol(Kind::Element, zone.own_name, type.content, {&type, &type}, &scope, body);
    const std::vector<Symbol*> given =
                                   declare(map[zone.names_key],
                                           zone.is_independent() ? Kind::Value : Kind::State, &scope, body),
                               nodes = declare(map["nodes"], Kind::Node, &scope, body),
                               outputs = declare(map["outputs"], Kind::Output, nullptr, body);
    define(given, around);
    define(nodes, body);
    define(outputs, body);
    for (const Syntax::Entry& entry : map["next"].mapping()) {
      const auto item = scope.names.find(entry.key->text);
      const bool is_state = item != scope.names.end() && item->second->kind == Kind::State;
      point_at(key_mark(Role::Item, map["next"], entry, body), is_state ? item->second : nullptr);
      value(*entry.value, nullptr, body);
    }
    if (named != nullptr) {
      if (!zone.is_independent()) named->items.assign(given.begin(), given.end());
      named->items.insert(named->items.end(), outputs.begin(), outputs.end());
    }
    return body;
  }

  Target output_of(const Symbol& symbol, std::string_view name) const {
    const auto item = std::ranges::find(symbol.items, name, &Symbol::name);
    return item != symbol.items.end() ? Target{&file_, (*item)->span}
                                      : key_in(symbol.callee.group, "outputs", name);
  }

  Index& index_;
  const File& file_;
  Files& files_;
  const Vocabulary& vocabulary_;
  std::unordered_map<std::string, const File*> groups_;
  std::unordered_set<const Syntax*> seen_;
  size_t repeats_ = 0;
};

const Symbol* Scope::find(std::string_view name) const {
  for (const Scope* scope = this; scope != nullptr; scope = scope->outer) {
    if (const auto found = scope->names.find(name); found != scope->names.end()) return found->second;
  }
  return nullptr;
}

Index::Index(const File& own, Files& files) : file(own) {
  marks.reserve(file.tree.nodes.size() * 3 / 2);
  Builder(*this, files).graph();
}

const Mark* Index::at(uint32_t offset) const {
  const Mark* best = nullptr;
  for (const Mark& mark : marks) {
    // The `$` belongs to its link, and a cursor between two words to the second.
    const Span span{mark.span.begin - (mark.role == Role::Link ? 1 : 0), mark.span.end};
    if (span.touches(offset) && (best == nullptr || mark.span.begin > best->span.begin)) best = &mark;
  }
  return best;
}

const Symbol* Index::defined_at(Span span) const {
  const auto found = std::ranges::find(symbols, span, &Symbol::span);
  return found != symbols.end() ? &*found : nullptr;
}

}  // namespace scree::lsp
