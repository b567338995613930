#include "core/io/recording.hpp"

#include <algorithm>

#include "core/base/execution.hpp"
#include "core/geometry/order.hpp"
#include "core/io/appearance.hpp"
#include "core/shape/shape.hpp"

namespace scree::io {

void Recording::add(const Geometry& geometry, int frame,
                    FunctionRef<bool(ComponentKind, Domain, const std::string&)> wanted) {
  Geometry kept;
  for (const ComponentKind kind : all_components) {
    if (geometry.size(kind) == 0) continue;
    Component component = *geometry.find(kind);
    for (const Domain domain : all_domains) {
      for (const auto& entry : (*geometry.find(kind))[domain]) {
        if (!wanted(kind, domain, entry.name)) component[domain].remove(entry.name);
      }
    }
    kept.set(std::move(component));
  }
  if (size() == 1) store(last_);
  if (size() >= 1) store(kept);
  last_ = std::move(kept);
  numbers_.push_back(frame);
}

void Recording::store(const Geometry& geometry) {
  StoredFrame frame;
  for (const ComponentKind kind : all_components) {
    if (geometry.find(kind) == nullptr) continue;
    const Component* before = frames_.empty() ? nullptr : last_.find(kind);
    for (const Domain domain : all_domains) {
      const Attributes& attributes = (*geometry.find(kind))[domain];
      StoredDomain& stored = frame[size_t(kind)][size_t(domain)];
      stored.size = attributes.size();
      if (stored.size == 0) continue;
      for (const auto& [name, array] : attributes) {
        const Array* earlier = before != nullptr ? (*before)[domain].find(name) : nullptr;
        if (earlier != nullptr && (earlier->version() == array.version() || same_values(*earlier, array))) {
          stored.arrays.push_back(*std::ranges::find(frames_.back()[size_t(kind)][size_t(domain)].arrays,
                                                     name, &StoredArray::name));
        } else {
          stored.arrays.push_back({name, array.type(), store(array)});
        }
      }
    }
  }
  frames_.push_back(std::move(frame));
}

Word Recording::row_of(Type type, const ObjectPtr& object) {
  TableBuilder& table = tables_.try_emplace(type, type).first->second;
  if (!object || (type != Type::Geometry && type != Type::Shape)) return table.row_of(object);
  Word& row = rows_by_content_[type == Type::Shape ? static_cast<const Shape&>(*object).digest
                                                   : identity_of(static_cast<const Prototype&>(*object))];
  if (row == 0) row = table.row_of(object);
  return row;
}

size_t Recording::store(const Array& array) {
  const size_t offset = spool_.size(), bytes = array.size() * sizeof(Word);
  if (is_plain(array.type())) {
    for (int p = 0; p < plane_count(array.type()); ++p) spool_.append(array.plane(p), bytes);
    return offset;
  }
  std::vector<Word> new_rows;
  for (const ObjectPtr& object : array.table()) new_rows.push_back(row_of(array.type(), object));
  const Scratch<Word> rows(array.size());
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = new_rows[array.plane()[i]];
  spool_.append(rows.data(), bytes);
  return offset;
}

Array Recording::load(const StoredArray& stored, size_t size) {
  if (const auto found = loaded_.find(stored.offset); found != loaded_.end()) return found->second;
  Array array(stored.type, size);
  const size_t bytes = size * sizeof(Word);
  for (int p = 0; p < plane_count(stored.type); ++p)
    spool_.read({stored.offset + p * bytes, bytes}, array.edit_plane(p));
  if (!is_plain(stored.type)) {
    const auto [holder, is_new] = finished_tables_.try_emplace(stored.type, stored.type, 0);
    if (is_new) holder->second.set_table(tables_.at(stored.type).table());
    array.share_table(holder->second);
  }
  return array;
}

Geometry Recording::load(size_t index) {
  check_canceled();
  if (frames_.empty()) return last_;
  Geometry geometry;
  std::map<size_t, Array> loaded;
  for (const ComponentKind kind : all_components) {
    Component component(kind);
    // The same on every frame, so that versions differ only where arrays do.
    component.order = restored_order;
    for (const Domain domain : all_domains) {
      const StoredDomain& stored = frames_[index][size_t(kind)][size_t(domain)];
      component[domain] = Attributes(stored.size);
      for (const StoredArray& array : stored.arrays) {
        component[domain].set(array.name, loaded[array.offset] = load(array, stored.size));
      }
    }
    if (component.points().size() > 0) geometry.set(std::move(component));
  }
  loaded_ = std::move(loaded);
  return geometry;
}

}  // namespace scree::io
