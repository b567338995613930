#include "tools/view/server/outline.hpp"

#include "core/base/text.hpp"
#include "runtime/analyze/sketch.hpp"
#include "tools/sheets/summary.hpp"
#include "tools/view/server/files.hpp"

namespace scree::view {
namespace {

/// Lines and columns, without counting from the top for each.
class Places {
 public:
  /// Adds `file`, `from` and `to`.
  void add(Json& node, const ir::Entry& entry) {
    const Source* source = entry.place.source;
    if (source == nullptr) return;
    const Yaml* last = entry.written;
    while (last != nullptr && (!last->entries.empty() || !last->items.empty()))
      last = last->is_map() ? last->entries.back().value : last->items.back();
    // An alias points back, and --set to another source.
    const bool goes_on =
        last != nullptr && last->place.source == source && last->place.offset > entry.place.offset;
    const Place end = goes_on ? last->place : entry.place;
    node["file"] = lines_of(*source).file;
    node["from"] = position(*source, entry.place.offset);
    node["to"] = position(*source, end.offset + end.length);
  }

  Json files = Json::array();

 private:
  struct Lines {
    size_t file;
    std::vector<size_t> starts{0};
  };

  const Lines& lines_of(const Source& source) {
    const auto [known, is_new] = lines_.try_emplace(&source, Lines{files.size()});
    if (!is_new) return known->second;
    files.push_back(Files::full_name(source.path));
    for (size_t at = 0; (at = source.text.find('\n', at) + 1) > 0;) known->second.starts.push_back(at);
    return known->second;
  }

  Json position(const Source& source, size_t offset) {
    const std::vector<size_t>& starts = lines_of(source).starts;
    const auto next = std::ranges::upper_bound(starts, offset);
    return {next - starts.begin(),
            1 + character_count(std::string_view(source.text).substr(next[-1], offset - next[-1]))};
  }

  std::map<const Source*, Lines> lines_;
};

std::string type_text(const ir::Graph& graph, ir::ValueId value) {
  if (value == ir::none) return "";
  return fmt::format("{}{}", name_of(graph.type(value).type), graph.type(value).field ? " field" : "");
}

/// As it would be typed after --set.
std::string default_of(const InputInfo& input) {
  // A rotation is mostly written as angles, which its value no longer has.
  if (!input.default_value || input.type == Type::Rotation) return input.default_text;
  const Value& value = *input.default_value;
  if (value.type() == Type::String || value.type() == Type::Path) return value.text();
  return is_plain(value.type()) ? plain_text(value.type(), value.words) : input.default_text;
}

Json json_of(const InputInfo& input) {
  Json json{{"name", input.name},         {"type", name_of(input.type)},  {"description", input.description},
            {"required", input.required}, {"default", default_of(input)}, {"choices", input.choices}};
  if (input.min) json["min"] = *input.min;
  if (input.max) json["max"] = *input.max;
  return json;
}

}  // namespace

std::vector<std::string> keys_of(const Program& program) {
  const ir::Graph& graph = program.graph;
  std::vector<std::string> keys;
  std::map<std::string, int> uses;
  for (const ir::Entry& entry : graph.entries) {
    std::string key;
    if (!entry.is_discarded && !entry.name.empty()) {
      // An output may bear a node's name.
      key = (entry.parent != ir::none ? keys[entry.parent] + "." : "") +
            (entry.kind == ir::Entry::Kind::Output ? "outputs." : "") + entry.name;
      if (const int count = ++uses[key]; count > 1) key += fmt::format("#{}", count);
    }
    keys.push_back(std::move(key));
  }
  return keys;
}

Json outline_of(const Program& program, const std::vector<std::string>& keys) {
  constexpr const char* kinds[] = {"node", "zone", "input", "output", "state", "next"};
  const ir::Graph& graph = program.graph;
  const Sketch sketch(program, true);
  Places places;
  Json nodes = Json::array(), wires = Json::array(), inputs = Json::array();
  std::vector<int> indices(graph.entries.size(), -1);
  for (const auto& [id, frame] : sketch.boxes) {
    const ir::Entry& entry = graph.entries[id];
    indices[id] = static_cast<int>(nodes.size());
    Json& node = nodes.emplace_back();
    node["key"] = keys[id];
    node["name"] = entry.name;
    node["type"] = entry.type;
    node["kind"] = entry.is_group ? "group" : kinds[static_cast<size_t>(entry.kind)];
    node["frame"] = frame != ir::none ? indices[frame] : -1;
    node["outputs"] = Json::array();
    if (entry.is_in_place) node["in_place"] = true;
    if (entry.kind == ir::Entry::Kind::Node && entry.written != nullptr && entry.written->is_scalar())
      node["text"] = entry.written->text;
    places.add(node, entry);
  }
  for (const ir::Given& given : graph.given) {
    if (indices[given.entry] >= 0)
      nodes[indices[given.entry]]["outputs"].push_back(
          Json::array({given.name, type_text(graph, given.value)}));
  }
  for (const Sketch::Wire& wire : sketch.wires) {
    wires.push_back({indices[wire.from], indices[wire.to], wire.output, wire.socket,
                     wire.carries_world ? "world" : type_text(graph, wire.value)});
  }
  for (const InputInfo& input : program.inputs) inputs.push_back(json_of(input));
  Json outline{{"description", program.description},
               {"start", program.frames.start},
               {"end", program.frames.end},
               {"fps", program.frames.fps}};
  outline["inputs"] = std::move(inputs);
  outline["nodes"] = std::move(nodes);
  outline["wires"] = std::move(wires);
  outline["files"] = std::move(places.files);
  return outline;
}

}  // namespace scree::view
