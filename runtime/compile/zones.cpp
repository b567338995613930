#include "runtime/compile/zones.hpp"

#include "runtime/compile/for_each.hpp"

namespace scree {
namespace {

Socket key(const char* name, Type type, Default fallback, const char* description) {
  return {.name = name, .type = type, .fallback = std::move(fallback), .description = description};
}

Socket mapping(const char* name, const char* description) {
  return {.name = name, .form = Socket::Form::Keys, .fallback = omissible(), .description = description};
}

ZoneKind with_state(ZoneKind kind) {
  kind.details =
      "Each state item and each of its `outputs` is an output, with its value after the last pass.";
  kind.keys.insert(
      kind.keys.end(),
      {mapping("state", "The items that are carried from pass to pass, with their initial values."),
       mapping("nodes", "The body."),
       mapping("next", "The items' new values, all assigned at once. An item left out keeps its value."),
       mapping("outputs", "Values of the last pass that are not fed back.")});
  kind.names_key = "state";
  return kind;
}

ZoneKind repeat() {
  return with_state(
      {.name = "repeat",
       .summary = "Runs its body several times, with `iteration` counting from 0.",
       .passes = ZoneKind::Passes::InTurn,
       .keys = {key("iterations", Type::Int, required(), "How many passes to make."),
                key("until", Type::Bool, "false", "Read in the body: makes this pass the last.")},
       .outputs = {key("iterations", Type::Int, required(), "The number of passes made.")},
       .passes_key = "iterations",
       .stop_key = "until",
       .stops_from_body = true});
}

ZoneKind simulation() {
  return with_state(
      {.name = "simulation",
       .summary = "Keeps its state from frame to frame, running its body on each frame after the first.",
       .passes = ZoneKind::Passes::AcrossFrames,
       .keys = {key("substeps", Type::Int, "1", "Passes per frame."),
                key("skip", Type::Bool, "false", "Holds the state for this frame.")},
       .passes_key = "substeps",
       .stop_key = "skip"});
}

ZoneKind for_each() {
  std::vector<Socket> keys = for_each_nodes().plan.inputs;
  keys.insert(keys.end(),
              {mapping("values", "Fields. The body has each as a single value, at the pass's first element."),
               mapping("nodes", "The body. `$element` holds the pass's elements."),
               mapping("outputs", "What each pass gives.")});
  return {.name = "for_each",
          .summary = "Runs its body for each element of a geometry, or each group of them, side by side.",
          .details =
              "Each of its `outputs` is an output. Geometries are joined in order. A single value becomes a "
              "field that gives each element its pass's value, and zero where it was not selected.",
          .passes = ZoneKind::Passes::Independent,
          .keys = std::move(keys),
          .outputs = {key("iterations", Type::Int, required(), "The number of passes made.")},
          .names_key = "values",
          .own_name = "element"};
}

}  // namespace

std::span<const ZoneKind> zone_kinds() {
  static const std::vector<ZoneKind> kinds{repeat(), simulation(), for_each()};
  return kinds;
}

const ZoneKind* find_zone_kind(std::string_view name) {
  for (const ZoneKind& kind : zone_kinds()) {
    if (kind.name == name) return &kind;
  }
  return nullptr;
}

}  // namespace scree
