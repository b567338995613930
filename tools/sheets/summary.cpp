#include "tools/sheets/summary.hpp"

#include "core/base/text.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/component_type.hpp"
#include "core/geometry/neighbors.hpp"
#include "core/sdf/sdf.hpp"
#include "runtime/compile/builder.hpp"

namespace scree {
namespace {

std::string counted(size_t count, std::string_view one, std::string_view many = {}) {
  return fmt::format("{} {}", count,
                     count == 1     ? std::string(one)
                     : many.empty() ? std::string(one) + "s"
                                    : std::string(many));
}

std::string summary_of(const Component& component) {
  const ComponentType& type = type_of_component(component);
  std::vector<std::string> counts{
      counted(component.points().size(), type.point_noun.one, type.point_noun.many)};
  if (const size_t faces = component[Domain::Face].size(); faces > 0) {
    counts.push_back(counted(faces, "face"));
  } else if (component.edges().size() > 0) {
    counts.push_back(counted(component.edges().size(), type.edge_noun.one, type.edge_noun.many));
  }
  if (const size_t curves = component[Domain::Curve].size(); curves > 0)
    counts[0] = counted(curves, "curve") + " of " + counts[0];
  std::vector<std::string> names;
  for (const Attributes& attributes : component.domains) {
    for (const auto& [name, array] : attributes) {
      const Builtin* known = find_builtin(name);
      const bool goes_without_saying =
          known != nullptr &&
          (type.has_all_builtins || known == &builtin::position || known->is(Builtin::ReadOnly));
      if (!is_private(name) && !goes_without_saying) names.push_back(spelling_of(name, array.type()));
    }
  }
  return fmt::format("{}{}{}{}", type.introduction, listed(counts), names.empty() ? "" : ", with ",
                     listed(names));
}

std::string summary_of(const SdfPtr& sdf) {
  if (!sdf) return "an empty distance field";
  const auto [low, high] = sdf->voxels->bounds();
  return fmt::format(
      "a distance field with {} of size {}, from [{:.4g}, {:.4g}, {:.4g}] to [{:.4g}, {:.4g}, {:.4g}]",
      counted(sdf->voxels->block_count() * sdf::Block::size, "voxel"), sdf->voxel_size, low.x, low.y, low.z,
      high.x, high.y, high.z);
}

}  // namespace

std::string number_text(Type type, Word word) {
  if (type == Type::Bool) return word != 0 ? "true" : "false";
  return type == Type::Int ? std::to_string(static_cast<int32_t>(word))
                           : fmt::format("{}", std::bit_cast<float>(word));
}

std::string plain_text(Type type, const Words& words, NumberWriter number) {
  if (plane_count(type) == 1) return number(type, words[0]);
  std::string text;
  for (int p = 0; p < plane_count(type); ++p) text += (p == 0 ? "[" : ", ") + number(Type::Float, words[p]);
  return text + "]";
}

std::string transform_text(const Transform& transform, NumberWriter number) {
  return fmt::format(R"({{"translation": {}, "rotation": {}, "scale": {}}})",
                     plain_text(Type::Vector, to_words(transform.translation), number),
                     plain_text(Type::Rotation, to_words(transform.rotation), number),
                     plain_text(Type::Vector, to_words(transform.scale), number));
}

std::string summary_of(const Value& value) {
  const Type type = value.type();
  if (value.is_field())
    return described({type, true}) + ", which has values only where set_attributes stores them";
  if (is_plain(type)) return plain_text(type, value.words);
  if (traits_of(type).storage == TypeTraits::Storage::Text) return json_quoted(value.text());
  if (type == Type::Transform) return transform_text(value.transform());
  if (const auto lists = type == Type::Neighbors ? value.as<Shared<Neighbors>>() : nullptr;
      lists && lists->row_count() > 0) {
    return fmt::format("neighbors of {}, {} in all", counted(lists->row_count(), "point"),
                       lists->starts[lists->row_count()]);
  }
  if (type == Type::Sdf) return summary_of(value.as<SdfPtr>());
  if (type != Type::Geometry) return described({type});
  std::string text;
  for (const ComponentKind kind : all_components) {
    if (value.geometry().size(kind) > 0)
      text += (text.empty() ? "" : "; ") + summary_of(*value.geometry().find(kind));
  }
  return text.empty() ? "empty" : text;
}

}  // namespace scree
