// Types and documentation, for hover and completion.
#include <algorithm>

#include "tools/lsp/features.hpp"

namespace scree::lsp {
namespace {

using Kind = Symbol::Kind;
using Role = Mark::Role;

/// Only `code` keeps its meaning: a description must not become a link, a picture or HTML.
std::string markdown_text(std::string_view text) {
  const bool has_code = std::ranges::count(text, '`') % 2 == 0 && text.find("``") == std::string_view::npos;
  std::string result;
  bool in_code = false;
  for (const char c : text) {
    if (c == '`' && has_code) {
      in_code = !in_code;
    } else if (!in_code && std::string_view("\\`*[<&#~").find(c) != std::string_view::npos) {
      result += '\\';
    }
    result += c == '\n' ? ' ' : c;
  }
  return result;
}

std::string markdown_code(std::string text) {
  std::ranges::replace(text, '`', '\'');
  return text;
}

std::string heading(const Socket& socket) {
  const bool has_default = socket.fallback.kind == Default::Kind::Written;
  std::string text = fmt::format("{}: {}{}{}", socket.name, type_text(socket), has_default ? " = " : "",
                                 socket.fallback.text);
  std::ranges::replace(text, '\n', ' ');
  return text;
}

Card::Table table_of(const char* title, const std::vector<Socket>& sockets) {
  Card::Table table{title};
  for (const Socket& socket : sockets) table.rows.emplace_back(heading(socket), socket.description);
  return table;
}

std::string label_of(const Symbol& symbol) {
  const bool is_output = symbol.kind == Kind::Output;
  return (symbol.parent != nullptr ? label_of(*symbol.parent) : "") + (is_output ? ">" : ".") + symbol.name;
}

void set_type(Socket& socket, std::optional<StaticType> type) {
  if (!type) return;
  socket.type = type->type;
  socket.field = type->field;
}

Card card_of_member(const Mark& mark, const std::string& name, const Types& types,
                    const Vocabulary& vocabulary) {
  const std::vector<Socket> outputs =
      mark.symbol != nullptr ? types.outputs(*mark.symbol) : std::vector<Socket>();
  if (const Socket* output = find_socket(outputs, name)) {
    return {fmt::format("${}.{}", mark.symbol->name, heading(*output)), {output->description}};
  }
  if (vocabulary.registry.overloads("." + name).empty()) return {};
  return {fmt::format(".{}: float", name), {"One part of a vector, a rotation or a color."}};
}

}  // namespace

std::string Card::written(bool as_markdown) const {
  std::string text = as_markdown ? fmt::format("```\n{}\n```", markdown_code(code)) : code;
  for (const std::string& paragraph : paragraphs) {
    if (!paragraph.empty()) text += "\n\n" + (as_markdown ? markdown_text(paragraph) : paragraph);
  }
  for (const Table& table : tables) {
    if (!table.rows.empty())
      text += as_markdown ? "\n\n**" + table.title + "**\n" : "\n\n" + table.title + ":";
    for (const auto& [row, meaning] : table.rows) {
      text += as_markdown ? fmt::format("\n- `{}` {}", markdown_code(row), markdown_text(meaning))
                          : fmt::format("\n  {}  {}", row, meaning);
    }
  }
  return text;
}

Types::Types(const Analysis& analysis) {
  if (analysis.program == nullptr) return;
  const std::vector<ir::Entry>& entries = analysis.program->graph.entries;
  for (const Analysis::Definition& definition : analysis.definitions) {
    if (definition.place.source != &analysis.program->documents[0]->source) continue;
    std::string label;
    for (ir::EntryId id = definition.entry; id != ir::none; id = entries[id].parent) {
      const ir::Entry& entry = entries[id];
      if (!entry.is_in_place && entry.kind != ir::Entry::Kind::Next)
        label.insert(0, (entry.kind == ir::Entry::Kind::Output ? ">" : ".") + entry.name);
    }
    definitions_.emplace(std::move(label), &definition);
  }
}

const Analysis::Definition* Types::find(const Symbol& symbol) const {
  const auto [first, last] = definitions_.equal_range(label_of(symbol));
  // Two zones that are written in place in one node can give the same label.
  const auto nearest = std::ranges::min_element(first, last, {}, [&](const auto& known) {
    return std::abs(int64_t(known.second->place.offset) - int64_t(symbol.span.begin));
  });
  return nearest != last ? nearest->second : nullptr;
}

std::vector<Socket> Types::outputs(const Symbol& symbol) const {
  std::vector<Socket> outputs;
  for (const Symbol* item : symbol.items) outputs.push_back({.name = item->name});
  const Analysis::Definition* definition = find(symbol);
  if (const NodeType* type = symbol.callee.type; type != nullptr && type->name != "switch") {
    outputs.insert(outputs.end(), type->outputs.begin(), type->outputs.end());
  } else if (definition != nullptr) {
    for (const Analysis::Definition::Result& result : definition->results)
      outputs.push_back({.name = result.name});
  }
  for (size_t i = 0; definition != nullptr && i < definition->results.size(); ++i) {
    const auto output = std::ranges::find(outputs, definition->results[i].name, &Socket::name);
    if (output != outputs.end()) set_type(*output, definition->results[i].type);
  }
  return outputs;
}

std::optional<StaticType> Types::main(const Symbol& symbol) const {
  if (symbol.kind == Kind::Input) {
    const std::optional<Type> type = type_named((*symbol.written.value)["type"].text);
    return type ? std::optional(StaticType{*type, (*symbol.written.value)["field"].text == "true"})
                : std::nullopt;
  }
  // Completion asks this of every name, and most are nodes whose main output has one type.
  const NodeType* type =
      symbol.items.empty() && symbol.callee.group == nullptr ? symbol.callee.type : nullptr;
  if (type != nullptr && !type->outputs.empty() && type->outputs[0].type == Type::Geometry)
    return StaticType{Type::Geometry};
  const std::vector<Socket> all = outputs(symbol);
  const size_t own = !symbol.items.empty()            ? symbol.items.size()
                     : symbol.callee.group != nullptr ? all.size()
                                                      : 1;
  const Socket* output = own == 1 && !all.empty() ? all.data() : find_socket(all, "geometry");
  return output != nullptr && output->type ? std::optional(StaticType{*output->type, output->field})
                                           : std::nullopt;
}

std::string type_text(StaticType type) {
  return fmt::format("{}{}", name_of(type.type), type.field ? " field" : "");
}

std::string kind_text(const Symbol& symbol) {
  const std::string& type = (*symbol.written.value)["type"].text;
  if (!type.empty() && (symbol.kind == Kind::Node || symbol.kind == Kind::Output)) return type;
  constexpr const char* words[] = {"input",
                                   "expression",
                                   "function",
                                   "parameter",
                                   "state item",
                                   "value of the pass",
                                   "elements of the pass",
                                   "output"};
  return words[size_t(symbol.kind)];
}

Card card_of(const NodeType& type) {
  return {type.name,
          {type.summary, type.details},
          {table_of("Sockets", type.inputs), table_of("Outputs", type.outputs)}};
}

Card card_of(const Socket& socket) {
  return {
      heading(socket),
      {socket.description, socket.choices.size() > 1 ? "One of " + listed(socket.choices, "or") + "." : ""}};
}

Card card_of(const Vocabulary::Callable& function) {
  Card card{.paragraphs = {function.description}};
  for (const std::string& signature : function.signatures)
    card.code += (card.code.empty() ? "" : "\n") + signature;
  return card;
}

Card card_of(const Symbol& symbol, const Types& types) {
  const Syntax& value = symbol.written.value->resolved();
  const std::optional<StaticType> type = types.main(symbol);
  const std::string name = symbol.kind == Kind::Function ? symbol.written.key->text : symbol.name;
  Card card{
      fmt::format("{}{}{}  ({})", name, type ? ": " : "", type ? type_text(*type) : "", kind_text(symbol)),
      {value["description"].text}};
  if (symbol.callee.type != nullptr) card.paragraphs.push_back(symbol.callee.type->summary);
  if (symbol.kind == Kind::Function || (symbol.kind == Kind::Node && !value.text.empty()))
    card.code += "\n= " + value.text;
  if (symbol.kind == Kind::Input) {
    std::string facts;
    for (const char* key : {"default", "min", "max", "choices"}) {
      std::string items;
      for (const Syntax* item : value[key].items)
        items += (items.empty() ? "" : ", ") + item->resolved().text;
      const std::string text = items.empty() ? value[key].text : "[" + items + "]";
      if (!text.empty()) facts += fmt::format("{}{}: {}", facts.empty() ? "\n" : ", ", key, text);
    }
    card.code += facts;
  }
  if (const std::vector<Socket> outputs = types.outputs(symbol); !outputs.empty() && !outputs[0].name.empty())
    card.tables.push_back(table_of("Outputs", outputs));
  return card;
}

Card card_of(const Mark& mark, const File& file, const Types& types, const Vocabulary& vocabulary) {
  const std::string word(file.text.of(mark.span));
  switch (mark.role) {
    case Role::Definition:
    case Role::Item:
    case Role::Link: return mark.symbol != nullptr ? card_of(*mark.symbol, types) : Card();
    case Role::Key: return mark.socket != nullptr ? card_of(*mark.socket) : Card();
    case Role::Text:
      return mark.socket != nullptr && !mark.socket->choices.empty() ? card_of(*mark.socket) : Card();
    case Role::Type: return mark.callee.type != nullptr ? card_of(*mark.callee.type) : Card();
    case Role::Member: return card_of_member(mark, word, types, vocabulary);
    case Role::Call: {
      const auto found = vocabulary.functions.find(word);
      return found != vocabulary.functions.end() ? card_of(found->second) : Card();
    }
    case Role::Attribute: {
      const std::optional<Type> type = split_spelling(word).second;
      return type ? Card{fmt::format("{}: {} field", word, name_of(*type)), {"A custom attribute."}} : Card();
    }
    case Role::Word:
    case Role::OfOther: break;
  }
  for (const NodeType* known :
       {mark.role == Role::Word ? &vocabulary.words : &vocabulary.of_other, &vocabulary.attributes}) {
    if (const Socket* socket = find_socket(known->inputs, word)) return card_of(*socket);
  }
  return {};
}

}  // namespace scree::lsp
