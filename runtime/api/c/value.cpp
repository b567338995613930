#include "runtime/api/c/value.hpp"

#include <cstring>

#include "core/base/execution.hpp"
#include "core/field/build/inputs.hpp"
#include "core/field/run/evaluate.hpp"
#include "core/geometry/neighbors.hpp"
#include "core/sdf/probe.hpp"
#include "core/spatial/soft_volume.hpp"
#include "runtime/bake/lone_value.hpp"
#include "runtime/compile/builder.hpp"

namespace scree::c {
namespace {

static_assert(sizeof(Transform) == 10 * sizeof(float));

/// One that is nearly unit keeps its bits, so that what was read can be given back.
Rotation unit(Rotation r) {
  const float square = r.x * r.x + r.y * r.y + r.z * r.z + r.w * r.w;
  return std::abs(square - 1) < 1e-4F ? r : normalize(r);
}

Words tidied(Type type, const Words& words) {
  if (type == Type::Bool) return to_words(words[0] != 0);
  return type == Type::Rotation ? to_words(unit(from_words<Rotation>(words))) : words;
}

Value value_from(Type type, const void* data) {
  if (type == Type::Graph) fail("a graph is not a value: give its path when compiling");
  if (data == nullptr) return Value::zero(type);
  if (type == Type::String) return std::string(static_cast<const char*>(data));
  if (type == Type::Path) return Path{static_cast<const char*>(data)};
  if (type == Type::Transform) {
    Transform transform;
    std::memcpy(&transform, data, sizeof transform);
    transform.rotation = unit(transform.rotation);
    return transform;
  }
  if (!is_plain(type)) fail("{} cannot be made from plain data", described({type}));
  Words words{};
  std::memcpy(words.data(), data, plane_count(type) * sizeof(Word));
  return {type, tidied(type, words)};
}

ObjectPtr prototype_of(const scree_value* mesh, size_t row) {
  if (mesh == nullptr) return nullptr;
  const Value geometry = value_as(mesh, "table", Type::Geometry);
  const Component* component = geometry.geometry().find(ComponentKind::Mesh);
  if (component == nullptr) fail("the geometry in row {} of the table has no mesh to show", row);
  return std::make_shared<Prototype>(fmt::format("mesh{}", row), *component);
}

/// Turns rows of the host's table into rows of our own.
void adopt_table(const scree_array& from, const char* what, Array& to) {
  if (from.table == nullptr && from.table_size > 0) fail("the table of '{}' is null", what);
  TableBuilder builder(to.type());
  std::vector<Word> rows;
  for (size_t row = 0; row < from.table_size; ++row) {
    const void* entry = from.table[row];
    rows.push_back(to.type() == Type::String
                       ? builder.row_of(text_or_empty(static_cast<const char*>(entry)))
                       : builder.row_of(prototype_of(static_cast<const scree_value*>(entry), row)));
  }
  Word* words = to.edit_plane();
  for (size_t i = 0; i < to.size(); ++i) {
    if (words[i] >= rows.size()) {
      fail("element {} of '{}' is row {} of a table of {}", i, what, int32_t(words[i]), rows.size());
    }
    words[i] = rows[words[i]];
  }
  to.set_table(builder.table());
}

void copy_planes(const scree_array& from, Array& to) {
  const int parts = plane_count(to.type());
  constexpr auto word = ptrdiff_t(sizeof(Word));
  const ptrdiff_t stride = from.stride != 0 ? from.stride : parts * word;
  const ptrdiff_t part_stride = from.part_stride != 0 ? from.part_stride : word;
  for (int p = 0; p < parts; ++p) {
    Word* plane = to.edit_plane(p);
    const char* first = static_cast<const char*>(from.data) + p * part_stride;
    if (stride == word) {
      std::memcpy(plane, first, from.count * word);
    } else {
      for (size_t i = 0; i < from.count; ++i) std::memcpy(plane + i, first + ptrdiff_t(i) * stride, word);
    }
  }
}

template <class T>
void tidy(Array& array) {
  const EditView<T> values = array.edit<T>();
  for (size_t i = 0; i < array.size(); ++i)
    values.set(i, from_words<T>(tidied(array.type(), array.words(i))));
}

}  // namespace

ArrayView::ArrayView(Array viewed, int threads) : array(std::move(viewed)) {
  if (is_plain(array.type())) return;
  for (const ObjectPtr& object : array.table()) {
    if (array.type() == Type::String) {
      table.push_back(object ? static_cast<const Text&>(*object).value.c_str() : "");
    } else if (object) {
      const Geometry mesh(static_cast<const Prototype&>(*object).mesh);
      table.push_back(meshes.emplace_back(std::make_unique<scree_value>(mesh, threads)).get());
    } else {
      table.push_back(nullptr);
    }
  }
}

scree_array ArrayView::get() const {
  return {.type = to_c(array.type()),
          .count = array.size(),
          .data = array.plane(),
          .stride = sizeof(Word),
          .part_stride = ptrdiff_t(array.stride() * sizeof(Word)),
          .table = table.data(),
          .table_size = table.size()};
}

Views& views_of(const scree_value& handle) {
  if (!handle.views) handle.views = std::make_unique<Views>();
  return *handle.views;
}

Array array_from(const scree_array* array, const char* what) {
  const Type type = type_from(given(array, what)->type);
  if (!can_be_field(type) && type != Type::Geometry)
    fail("'{}' is an array of type {}, which no attribute has", what, name_of(type));
  check_element_count(double(array->count));
  if (array->data == nullptr && array->count > 0 && is_plain(type)) fail("the data of '{}' is null", what);
  Array copy(type, array->count);
  if (array->data != nullptr && array->count > 0) {
    copy_planes(*array, copy);
  } else {
    for (Word i = 0, *rows = copy.edit_plane(); i < array->count; ++i) rows[i] = i;
  }
  if (type == Type::Bool) tidy<bool>(copy);
  if (type == Type::Rotation) tidy<Rotation>(copy);
  if (!is_plain(type)) adopt_table(*array, what, copy);
  return copy;
}

Array array_from(const scree_array* array, const char* what, Type type) {
  scree_array from = *given(array, what);
  if (plane_count(type_from(from.type)) == 3 && plane_count(type) == 3) from.type = to_c(type);
  const Type own = type_from(from.type);
  if (!widens_to(own, type))
    fail("'{}' takes an array of type {}, not {}", what, name_of(type), name_of(own));
  return widen(array_from(&from, what), type);
}

Value value_as(const scree_value* value, const char* argument, Type type) {
  const Value& held = given(value, argument)->value;
  if (held.is_field() || !widens_to(held.type(), type))
    fail("the value is {}, not {}", described({held.type(), held.is_field()}), described({type}));
  return widen(held, type);
}

void run_for(const scree_value& value, FunctionRef<void()> work) {
  Execution({.threads = value.threads}).run(work);
}

}  // namespace scree::c

using namespace scree;
using namespace scree::c;

scree_status scree_value_new(scree_type type, const void* data, scree_value** value) {
  return guarded([&] {
    scree_value*& made = result(value, "value");
    made = new scree_value(value_from(type_from(type), data));
  });
}

scree_status scree_value_copy(const scree_value* value, scree_value** copy) {
  return guarded([&] {
    scree_value*& made = result(copy, "copy");
    given(value, "value");
    made = new scree_value(value->value, value->threads);
  });
}

void scree_value_free(scree_value* value) { delete value; }

scree_status scree_value_type(const scree_value* value, scree_type* type, int32_t* field) {
  return guarded([&] {
    *given(type, "type") = to_c(given(value, "value")->value.type());
    if (field != nullptr) *field = value->value.is_field() ? 1 : 0;
  });
}

scree_status scree_value_get(const scree_value* value, scree_type type, void* data) {
  return guarded([&] {
    given(data, "data");
    const Value held = value_as(value, "value", type_from(type));
    if (type == SCREE_STRING || type == SCREE_PATH) {
      *static_cast<const char**>(data) = value->value.text().c_str();
    } else if (type == SCREE_TRANSFORM) {
      std::memcpy(data, &held.transform(), sizeof(Transform));
    } else if (is_plain(held.type())) {
      std::memcpy(data, held.words.data(), plane_count(held.type()) * sizeof(Word));
    } else {
      fail("{} cannot be read as plain data", described({held.type()}));
    }
  });
}

scree_status scree_value_save(const scree_value* value, scree_sink sink, void* context) {
  return guarded([&] {
    std::string bytes;
    run_for(*given(value, "value"), [&] { bytes = bake::save_value(value->value); });
    pour_into(sink, context, bytes);
  });
}

scree_status scree_value_restore(const void* bytes, size_t count, scree_value** value) {
  return guarded([&] {
    scree_value*& made = result(value, "value");
    Execution().run([&] {
      made = new scree_value(bake::restore_value({static_cast<const char*>(given(bytes, "bytes")), count}));
    });
  });
}

scree_status scree_neighbors_get(const scree_value* neighbors, scree_neighbors* view) {
  return guarded([&] {
    static constexpr int64_t no_rows[] = {0};
    result(view, "view").starts = no_rows;
    const auto list = value_as(neighbors, "neighbors", Type::Neighbors).as<Shared<Neighbors>>();
    if (!list) return;
    view->max_collisions = list->max_collisions;
    if (list->row_count() > 0)
      *view = {list->row_count(), list->starts.data(), list->indices.data(), view->max_collisions};
  });
}

scree_status scree_soft_volume_sample(const scree_value* volume, const scree_array* positions,
                                      float* strengths) {
  return guarded([&] {
    const auto sampled = value_as(volume, "volume", Type::SoftVolume).as<Shared<SoftVolume>>();
    if (given(positions, "positions")->count == 0) return;
    given(strengths, "strengths");
    run_for(*volume, [&] {
      const Array values = sample(sampled, array_from(positions, "positions", Type::Vector));
      std::memcpy(strengths, values.plane(), values.size() * sizeof(float));
    });
  });
}

scree_status scree_sdf_sample(const scree_value* sdf, const scree_array* positions, float* distances,
                              float* normals) {
  return guarded([&] {
    const auto sampled = value_as(sdf, "sdf", Type::Sdf).as<SdfPtr>();
    if (given(positions, "positions")->count == 0) return;
    run_for(*sdf, [&] {
      Component places(ComponentKind::Points, positions->count);
      places.points().set(builtin::position.name, array_from(positions, "positions", Type::Vector));
      const std::vector<Array> found = field::evaluate(
          places, Domain::Point,
          sample(std::make_shared<const SdfProbe>(sampled), field::attribute<Vector>(builtin::position)));
      if (distances != nullptr) std::copy_n(found[0].plane<float>(), found[0].size(), distances);
      for (size_t i = 0; normals != nullptr && i < 3 * found[1].size(); ++i)
        normals[i] = found[1].plane<float>(int(i % 3))[i / 3];
    });
  });
}
