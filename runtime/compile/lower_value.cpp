// What a socket takes: literals, links, expressions, lists and nodes written in place.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/files.hpp"
#include "core/field/build/inputs.hpp"
#include "runtime/compile/lowering.hpp"

namespace scree {

using namespace ir;

ValueId Lowering::lower_value(const Yaml& yaml, std::optional<Type> expected, const std::string& socket) {
  switch (yaml.kind) {
    case Yaml::Kind::Null: {
      const Place owner = graph_.entries[build_.entry].place;
      const std::string& name = socket.empty() ? graph_.entries[build_.entry].name : socket;
      // An empty value is placed at whatever follows it, perhaps on the next line.
      const size_t key = yaml.place.source->text.rfind(name, yaml.place.offset);
      return build_.error(
          key != std::string::npos ? Place{yaml.place.source, uint32_t(key), uint32_t(name.size())} : owner,
          fmt::format("'{}' has no value", name), "give it one, or remove it");
    }
    case Yaml::Kind::List: return lower_list(yaml, expected, socket);
    case Yaml::Kind::Scalar: {
      const bool is_text = expected == Type::String || expected == Type::Path || expected == Type::Graph;
      if (is_text && yaml.place.source != nullptr) graph_.texts.push_back(&yaml);
      if (expected == Type::Graph) return lower_graph_name(yaml, socket);
      return lower_terms(
          is_text ? parse_template(yaml, build_.report) : parse_expression(yaml, build_.report), socket);
    }
    case Yaml::Kind::Map: break;
  }
  const EntryId reader = build_.entry;
  const Setting entry(build_.entry,
                      add_entry(socket.empty() ? "node" : socket, Entry::Kind::Node, yaml.place));
  graph_.entries[build_.entry].is_in_place = true;
  graph_.entries[build_.entry].written = &yaml;
  const Outputs outputs = lower_node(yaml);
  graph_.mentions.push_back({reader, build_.entry, outputs.main});
  note_results(outputs);
  if (!probed_[0]) offer_to_probe(outputs);
  const ValueId value = main_output(outputs, "", yaml.place);
  if (options_.keep_links) graph_.links.push_back({build_.entry, reader, "", socket, value});
  return value;
}

ValueId Lowering::lower_as(const Yaml& yaml, StaticType type, const std::string& socket) {
  if (const std::optional<Term> literal = type.type == Type::Int ? parse_literal(yaml.text) : std::nullopt) {
    // So that a count may be written 1e6. Above 2^24 a float need not be the number that was written.
    const float number = from_words<float>(literal->words);
    const bool exact = std::abs(number) <= 0x1p24F || (std::abs(number) < 0x1p31F && yaml.text.size() <= 5);
    if (literal->type == Type::Float && number == std::floor(number)) {
      if (exact) return build_.constant(static_cast<int32_t>(number), yaml.place);
      if (std::abs(number) >= 0x1p31F) {
        return build_.error(yaml.place, fmt::format("'{}' takes an int, and {} is past the limit of {}",
                                                    socket, yaml.text, INT32_MAX));
      }
    }
  }
  if (type.type == Type::Geometry && yaml.is_scalar() &&
      yaml.text.find_first_of("$( ") == std::string::npos && extension_of(yaml.text).size() >= 3) {
    return build_.error(yaml.place, fmt::format("'{}' takes a geometry, not a file's path", socket),
                        fmt::format("write {{type: read_geometry, path: {}}}", yaml.text));
  }
  if (type.type == Type::Color && yaml.is_scalar() && yaml.text.starts_with('#')) {
    return build_.error(yaml.place, fmt::format("'{}' takes a color, not a hex code", socket),
                        "write linear [r, g, b], each from 0 to 1, as in [1, 0.25, 0] for orange");
  }
  const ValueId value = lower_value(yaml, type.type, socket);
  if (value == none || graph_.type(value) == type || graph_.type(value) == StaticType{type.type})
    return value;
  const std::string subject = "'" + socket + "'";
  const ValueId converted = build_.convert(value, type.type, yaml.place, subject);
  return type.field ? converted : build_.require_single(converted, yaml.place, subject);
}

ValueId Lowering::lower_list(const Yaml& list, std::optional<Type> expected, const std::string& socket) {
  const Setting recursion(recursion_, recursion_ + 1);
  check_nesting(list.place);
  const std::string name = socket.empty() ? graph_.entries[build_.entry].name : socket;
  if (expected && plane_count(*expected) == 1) {
    return build_.error(list.place,
                        fmt::format("'{}' takes one value, {}, not a list", name, described({*expected})),
                        expected == Type::Geometry ? "combine them with join_geometry" : "");
  }
  const size_t size = list.items.size();
  const bool quaternion = size == 4 && expected.value_or(Type::Rotation) == Type::Rotation;
  if (size != 3 && !quaternion) {
    return build_.error(
        list.place,
        fmt::format("{} has three numbers, not {}", described({expected.value_or(Type::Vector)}), size),
        expected == Type::Rotation ? "write three angles in degrees, or a quaternion [x, y, z, w]" : "");
  }
  if (!quaternion && expected.value_or(Type::Vector) == Type::Vector) {
    // Long lists of plain vectors are common, and should cost one operation each.
    Words words{};
    size_t known = 0;
    while (known < 3) {
      const std::optional<Term> literal = parse_literal(list.items[known]->text);
      if (!literal) break;
      words[known++] = widen(literal->words, literal->type, Type::Float)[0];
    }
    if (known == 3) return build_.constant(Value(Type::Vector, words), list.place);
  }
  std::vector<ValueId> parts;
  for (const Yaml* item : list.items) parts.push_back(lower_as(*item, {Type::Float, true}, name));
  const char* maker = quaternion                   ? "quaternion"
                      : expected == Type::Rotation ? "euler"
                      : expected == Type::Color    ? "rgb"
                                                   : "vec";
  return build_.call(maker, std::move(parts), list.place);
}

/// A constant whose text is a node type, a library group, a file's path or "none".
ValueId Lowering::lower_graph_name(const Yaml& yaml, const std::string& socket) {
  std::string name = yaml.text;
  if (name.find('$') != std::string::npos) {
    const Expression terms = parse_template(yaml, build_.report);
    if (terms.empty()) return none;
    if (terms[0].kind == Term::Kind::Link && terms.back().kind != Term::Kind::Call) {
      return build_.convert(lower_terms(terms, socket), Type::Graph, yaml.place, "'" + socket + "'");
    }
    const Value* text = graph_.constant(lower_terms(terms, socket));
    if (text == nullptr) {
      return build_.error(yaml.place, "a graph's path must be known before anything runs",
                          "take it from an input of type graph");
    }
    name = text->text();
  }
  if (!is_name(name)) name = path_beside(yaml.place.source != nullptr ? yaml.place.source->path : "", name);
  const ValueId value = build_.constant(Path{name}, yaml.place);
  graph_.values[value].type.type = Type::Graph;
  return value;
}

ValueId Lowering::lower_terms(const Expression& terms, const std::string& socket) {
  if (terms.empty()) return none;
  build_.count_operations(terms.size() / 2, terms[0].place);
  std::vector<ValueId> stack;
  for (size_t at = 0; at < terms.size(); ++at) {
    const Term& term = terms[at];
    switch (term.kind) {
      case Term::Kind::Literal:
        stack.push_back(build_.constant(Value(term.type, term.words), term.place));
        break;
      case Term::Kind::Text: stack.push_back(build_.constant(term.name, term.place)); break;
      case Term::Kind::Name: stack.push_back(lower_word(term)); break;
      case Term::Kind::Attribute: stack.push_back(read_attribute(term.name, term.type, term.place)); break;
      case Term::Kind::Link: stack.push_back(lower_link(terms, at, socket)); break;
      case Term::Kind::Member:
        if (stack.back() == none) break;
        stack.back() =
            !build_.registry.overloads("." + term.name).empty()
                ? build_.call("." + term.name, {stack.back()}, term.place)
                : build_.error(
                      term.place,
                      fmt::format("{} has no '.{}'", described(graph_.type(stack.back())), term.name),
                      graph_.type(stack.back()).type == Type::Geometry
                          ? "read its attributes with statistic, sample_index or set_attributes"
                          : "a vector has .x, .y and .z");
        break;
      case Term::Kind::Apply:
      case Term::Kind::Call: {
        std::vector<ValueId> in(stack.end() - term.count, stack.end());
        stack.resize(stack.size() - term.count);
        if (term.kind == Term::Kind::Apply) {
          stack.push_back(lower_application(term, in, socket));
        } else if (term.name == "sample") {
          stack.push_back(lower_sample(in, term.place));
        } else if (term.name != "if") {
          stack.push_back(build_.call(term.name, std::move(in), term.place));
        } else if (in.size() != 3) {
          stack.push_back(
              build_.error(term.place, "'if' takes three arguments", "write if(condition, a, b)"));
        } else {
          const ValueId condition = build_.convert(in[0], Type::Bool, term.place, "the condition of 'if'");
          stack.push_back(
              build_.choose({condition, term.place}, {in[1], term.place}, {in[2], term.place}, term.place));
        }
        break;
      }
    }
  }
  return stack.back();
}

ValueId Lowering::lower_word(const Term& word) {
  const std::string& name = word.name;
  if (name == "time") return build_.clock(Op::Kind::Time);
  if (name == "frame") return build_.clock(Op::Kind::Frame);
  if (name == "delta_time") return build_.clock(Op::Kind::DeltaTime);
  if (name == "pi") return build_.constant(std::numbers::pi_v<float>, word.place);
  if (name == "empty") return build_.constant(Geometry(), word.place);
  if (name == "index") return build_.constant(field::index(), word.place);
  if (name == "iteration") {
    const ZoneId zone = scope_ != nullptr ? scope_->zone : build_.zone;
    if (zone != none && !graph_.zones[zone].kind->spans_frames()) return graph_.zones[zone].clock;
    return build_.error(word.place, "'iteration' has a value only in the body of a repeat zone or a for_each",
                        zone != none ? "in a simulation, use frame or time, or count in a state item" : "");
  }
  if (const Builtin* builtin = find_builtin(name)) return read_attribute(name, builtin->type, word.place);

  std::vector<std::string> names{"time",  "frame",     "delta_time", "pi",   "empty",
                                 "index", "iteration", "true",       "false"};
  for (const Builtin* builtin : all_builtins()) names.emplace_back(builtin->name);
  std::string hint = suggest(name, names);
  const std::vector<std::string> links =
      scope_ != nullptr ? scope_->visible_names() : std::vector<std::string>();
  if (std::find(links.begin(), links.end(), name) != links.end()) {
    hint = fmt::format("a link starts with a dollar: ${}", name);
  } else if (name == "yes" || name == "no" || name == "on" || name == "off") {
    hint = "write true or false";
  } else if (name == "inf" || name == "infinity") {
    hint = "write .inf";
  } else if (name == "count") {
    hint = "statistic counts elements: add `all: {type: statistic, geometry: ...}`, and write $all.count";
  } else if (build_.registry.find_node(name) != nullptr) {
    hint = fmt::format("a node is written {{type: {}}}", name);
  } else if (!build_.registry.overloads(name).empty()) {
    hint = name == "other" ? "write other.position, other.offset or the like"
                           : fmt::format("it is a function: write {}(...)", name);
  } else if (hint.empty()) {
    hint = fmt::format(
        "a custom attribute carries its type, as in f@{0}; text has single quotes inside YAML's own: "
        "\"'{0}'\"",
        name);
  }
  return build_.error(word.place, fmt::format("unknown name '{}'", name), hint);
}

/// Also takes the term after the link, if that names an output.
ValueId Lowering::lower_link(const Expression& terms, size_t& at, const std::string& socket) {
  const Term& link = terms[at];
  const Scope::Name* name = resolve(link);
  if (name == nullptr || name->outputs.named.empty()) return none;
  if (name->kind == Scope::Name::Kind::Parameter) return name->outputs.named[0].second;
  if (name->kind == Scope::Name::Kind::Function) {
    return build_.error(link.place, fmt::format("'{}' is a function", link.name),
                        fmt::format("call it, as in ${}", name->written.name()));
  }
  const Term* member =
      at + 1 < terms.size() && terms[at + 1].kind == Term::Kind::Member ? &terms[at + 1] : nullptr;
  const ValueId* output = member != nullptr ? name->outputs.find(member->name) : nullptr;
  const std::vector<std::string> names =
      member != nullptr && output == nullptr ? name->outputs.names() : std::vector<std::string>();
  if (!names.empty() && build_.registry.overloads("." + member->name).empty()) {
    const std::string near = suggest(member->name, names);
    return build_.error(member->place, fmt::format("'{}' has no output '{}'", link.name, member->name),
                        !near.empty() ? near
                        : names == std::vector<std::string>{"geometry"}
                            ? "it gives only a geometry; statistic counts and measures one"
                            : "its outputs are " + listed(names));
  }
  if (output != nullptr) ++at;
  int port = output != nullptr ? 0 : name->outputs.main;
  while (output != nullptr && &name->outputs.named[port].second != output) ++port;
  graph_.mentions.push_back({build_.entry, name->entry, port});
  const ValueId value = output != nullptr ? *output : main_output(name->outputs, link.name, link.place);
  if (options_.keep_links) {
    graph_.links.push_back({name->entry, build_.entry, output != nullptr ? member->name : "", socket, value});
  }
  return value;
}

ValueId Lowering::main_output(const Outputs& outputs, const std::string& name, Place place) {
  if (outputs.named.empty()) return none;
  if (outputs.main >= 0) return outputs.named[outputs.main].second;
  const std::string& first = outputs.named[0].first;
  return build_.error(place,
                      fmt::format("{} has no main output: it gives {}",
                                  name.empty() ? "this node" : "'" + name + "'", listed(outputs.names())),
                      name.empty() ? "give it a name under `nodes`, and link to one output"
                                   : fmt::format("name one, as in ${}.{}", name, first));
}

ValueId Lowering::read_attribute(const std::string& name, Type type, Place place) {
  const Builtin* builtin = find_builtin(name);
  if (builtin == nullptr || builtin->type == type)
    return build_.constant(field::attribute(name, type), place);
  if (widens_to(builtin->type, type))
    return build_.convert(read_attribute(name, builtin->type, place), type, place, name);
  return build_.error(place,
                      fmt::format("'{}' is a built-in attribute, and {}", name, described({builtin->type})),
                      fmt::format("write it as {}", name));
}

void Lowering::check_choice(ValueId value, const std::vector<std::string>& choices, Place place,
                            std::string_view subject, const std::string& description) {
  const Value* known = choices.empty() ? nullptr : graph_.constant(value);
  if (known == nullptr || known->is_field() || std::count(choices.begin(), choices.end(), known->text()) > 0)
    return;
  const bool looks_computed = known->text().find_first_of("(@") != std::string::npos;
  const std::string near = suggest(known->text(), choices);
  const std::string& hint = near.empty() ? description : near;
  build_.error(place, fmt::format("'{}' must be {}, not '{}'", subject, listed(choices, "or"), known->text()),
               looks_computed ? "text is literal here; an expression goes inside ${...}" : hint);
}

}  // namespace scree
