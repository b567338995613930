#include "tools/cli/values.hpp"

#include "core/base/text.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/neighbors.hpp"
#include "core/mesh/topology.hpp"
#include "core/sdf/sdf.hpp"
#include "runtime/api/listing.hpp"
#include "tools/cli/session.hpp"
#include "tools/sheets/summary.hpp"

namespace scree::cli {
namespace {

/// JSON has no infinity, but every reader takes 1e999 for it. It has no way at all to say NaN.
std::string json_number(Type type, Word word) {
  std::string text = number_text(type, word);
  if (type != Type::Float) return text;
  if (text.ends_with("nan")) return "null";
  if (text.ends_with("inf")) return text[0] == '-' ? "-1e999" : "1e999";
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

void print_list(size_t size, FunctionRef<void(size_t)> print_item) {
  print("[");
  for (size_t i = 0; i < size; ++i) {
    if (i > 0) print(", ");
    print_item(i);
  }
  print("]");
}

/// Prints a JSON object key by key.
class ObjectPrinter {
 public:
  ObjectPrinter() { print("{"); }
  void key(std::string_view name) {
    print((std::exchange(first_, false) ? "" : ", ") + json_quoted(name) + ": ");
  }

 private:
  bool first_ = true;
};

void print_domain(const Component& component, Domain domain,
                  const std::vector<Attributes::Entry>& attributes) {
  ObjectPrinter object;
  if (domain == Domain::Face) {
    const Indices starts = Topology(component).face_starts();
    const Array points = read(component[Domain::Corner], builtin::corner_point);
    object.key("points");
    print_list(starts.size() - 1, [&](size_t face) {
      print_list(starts[face + 1] - starts[face],
                 [&](size_t i) { print(std::to_string(points.ints()[starts[face] + i])); });
    });
  }
  for (const Attributes::Entry& entry : attributes) {
    const Array& array = entry.array;
    object.key(domain == Domain::Face && entry.name == "points" ? spelling_of(entry.name, array.type())
                                                                : entry.name);
    print_list(array.size(), [&](size_t i) {
      print(is_plain(array.type()) ? plain_text(array.type(), array.words(i), json_number)
                                   : json_quoted(array.text(i)));
    });
  }
  print("}");
}

void print_geometry(const Geometry& geometry) {
  ObjectPrinter components;
  for (const ComponentKind kind : all_components) {
    if (geometry.size(kind) == 0) continue;
    components.key(name_of(kind));
    ObjectPrinter domains;
    for (const Domain domain : all_domains) {
      if (geometry.size(kind, domain) == 0) continue;
      const std::vector<Attributes::Entry> attributes = listed_attributes(*geometry.find(kind), domain);
      if (attributes.empty() && domain != Domain::Face) continue;
      domains.key(name_of(domain));
      print_domain(*geometry.find(kind), domain, attributes);
    }
    print("}");
  }
  print("}");
}

}  // namespace

void print_json(const Value& value) {
  const Type type = value.type();
  if (is_plain(type)) return print(plain_text(type, value.words, json_number));
  if (traits_of(type).storage == TypeTraits::Storage::Text) return print(json_quoted(value.text()));
  if (type == Type::Transform) return print(transform_text(value.transform(), json_number));
  if (type == Type::Geometry) return print_geometry(value.geometry());
  if (const SdfPtr sdf = type == Type::Sdf ? value.as<SdfPtr>() : nullptr) {
    const auto [low, high] = sdf->voxels->bounds();
    return print(fmt::format(R"({{"type": "sdf", "voxel_size": {}, "voxels": {}, "min": {}, "max": {}}})",
                             plain_text(Type::Float, to_words(sdf->voxel_size), json_number),
                             sdf->voxels->block_count() * sdf::Block::size,
                             plain_text(Type::Vector, to_words(low), json_number),
                             plain_text(Type::Vector, to_words(high), json_number)));
  }
  if (type != Type::Neighbors) return print(fmt::format(R"({{"type": "{}"}})", name_of(type)));
  const auto neighbors = value.as<Shared<Neighbors>>();
  print_list(neighbors ? neighbors->row_count() : 0, [&](size_t point) {
    const auto row = neighbors->row(point);
    print_list(neighbors->max_collisions,
               [&](size_t i) { print(i < row.size() ? std::to_string(row[i]) : "-1"); });
  });
}

}  // namespace scree::cli
