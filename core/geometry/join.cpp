// Joining, as topology.hpp declares it. The first part is extended in place, and the others are only read.
#include <algorithm>
#include <deque>
#include <numeric>

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/geometry/component_type.hpp"
#include "core/geometry/order.hpp"
#include "core/geometry/references.hpp"
#include "core/geometry/topology.hpp"

namespace scree {
namespace {

using Parts = std::span<const Attributes* const>;

/// What is done to the added elements on their way.
struct Changes {
  enum class Ids : uint8_t {
    AsStored,
    Dropped,
    New,  ///< They count up from `first_id`.
    Own,  ///< A part that stores none has its own indices.
  };
  /// An attribute that holds indices, and by how much each part's move.
  struct Shift {
    std::string_view name;
    std::span<const int32_t> offsets;
  };

  Ids ids = Ids::AsStored;
  int32_t first_id = 0;
  std::vector<Shift> shifts;
};

Type joined_type(std::string_view name, Type a, Type b) {
  if (widens_to(a, b) || widens_to(b, a)) return wider(a, b);
  throw Error(fmt::format("attribute '{}' has type {} on one side of the join and {} on another", name,
                          name_of(a), name_of(b)),
              "rename one, or drop it with remove_attributes");
}

/// Calls `body(begin, end)`, on several threads if there is enough to do.
template <class Body>
void over_elements(size_t size, const Body& body) {
  constexpr size_t grain = 8 * light_grain;
  size <= grain ? body(size_t{0}, size) : parallel_for(size, grain, body);
}

/// Appends several parts' elements of one domain.
class Appender {
 public:
  Appender(Attributes& elements, Parts parts, const Changes& changes)
      : elements_(elements), parts_(parts), changes_(changes), old_size_(elements.size()) {
    for (const auto& [name, array] : elements) columns_.push_back({name, array.type()});
    starts_.reserve(parts.size() + 1);
    starts_.push_back(0);
    for (const Attributes* part : parts) {
      add_columns_of(*part);
      starts_.push_back(starts_.back() + part->size());
      filled_parts_ += part->size() > 0 ? 1 : 0;
    }
    check_element_count(double(old_size_ + starts_.back()));
  }

  void run() {
    std::vector<Attributes::Entry> entries = elements_.release();
    for (size_t c = 0; c < columns_.size(); ++c) {
      Column& column = columns_[c];
      if (c == entries.size())
        entries.push_back({column.name, default_array(column.name, column.type, old_size_)});
      prepare(column, entries[c].array);
    }
    const size_t mean_size = 1 + starts_.back() / std::max<size_t>(parts_.size(), 1);
    parallel_for(parts_.size(), range_count(light_grain / 4, mean_size), [&](size_t begin, size_t end) {
      for (const Column& column : columns_) {
        if (column.tail.first == nullptr || column.tail.rows != nullptr) continue;
        for (size_t part = begin; part < end; ++part) write_words(column, part);
      }
    });
    for (const Column& column : columns_) {
      if (column.tail.rows != nullptr) write_rows(column);
    }
    elements_ = Attributes(old_size_ + starts_.back(), std::move(entries));
  }

 private:
  struct Column {
    std::string name;
    Type type;
    /// How many of the parts that have elements store it, and the last one's array.
    size_t stored_in = 0;
    const Array* stored = nullptr;
    Changes::Ids ids = Changes::Ids::AsStored;
    std::span<const int32_t> offsets;
    /// For parts that lack it: one element of the default, unless the default is the index.
    Array fallback;
    /// Null where there is nothing to write.
    Array::Tail tail{};
  };

  Column& column_named(std::string_view name, Type type, size_t likely) {
    if (likely < columns_.size() && columns_[likely].name == name) return columns_[likely];
    const auto found = std::ranges::find(columns_, name, &Column::name);
    return found != columns_.end() ? *found : columns_.emplace_back(Column{std::string(name), type});
  }

  void add_columns_of(const Attributes& part) {
    size_t at = 0;
    for (const auto& [name, array] : part) {
      if (changes_.ids == Changes::Ids::Dropped && name == builtin::id.name) continue;
      Column& column = column_named(name, array.type(), at++);
      if (column.type != array.type()) column.type = joined_type(name, column.type, array.type());
      if (part.size() == 0) continue;
      ++column.stored_in;
      column.stored = &array;
    }
    if (changes_.ids == Changes::Ids::New || changes_.ids == Changes::Ids::Own)
      column_named(builtin::id.name, Type::Int, at).ids = changes_.ids;
  }

  static bool defaults_to_index(const Column& column) {
    const Builtin* known = find_builtin(column.name);
    return known != nullptr && known->is(Builtin::DefaultsToIndex) && known->type == column.type;
  }

  /// Gives the array its new type and size.
  void prepare(Column& column, Array& array) const {
    if (old_size_ == 0) array = Array(column.type, 0);
    if (array.type() != column.type) array = widen(array, column.type);
    if (filled_parts_ == 0) return;
    for (const Changes::Shift& shift : changes_.shifts) {
      if (shift.name == column.name && column.type == Type::Int) column.offsets = shift.offsets;
    }
    const bool as_it_is =
        column.ids != Changes::Ids::New && (column.offsets.empty() || column.offsets.back() == 0);
    if (old_size_ == 0 && filled_parts_ == 1 && column.stored != nullptr && as_it_is) {
      array = widen(*column.stored, column.type);
      return;
    }
    if (column.stored_in < filled_parts_ && !defaults_to_index(column))
      column.fallback = default_array(column.name, column.type, 1);
    column.tail = array.extend(starts_.back());
  }

  void write_words(const Column& column, size_t part) const {
    const size_t size = parts_[part]->size();
    if (size == 0) return;
    Word* out = column.tail.first + starts_[part];
    const Array* source = column.ids == Changes::Ids::New ? nullptr : parts_[part]->find(column.name);
    if (source == nullptr) return write_default(column, part, out);
    Array widened;
    if (source->type() != column.type) source = &(widened = widen(*source, column.type));
    const int32_t offset = column.offsets.empty() ? 0 : column.offsets[part];
    over_elements(size, [&](size_t begin, size_t end) {
      if (offset != 0) {
        const auto* indices = source->plane<int32_t>();
        for (size_t i = begin; i < end; ++i) out[i] = indices[i] + (indices[i] < 0 ? 0 : offset);
        return;
      }
      for (int p = 0; p < plane_count(column.type); ++p)
        std::copy_n(source->plane(p) + begin, end - begin, out + p * column.tail.stride + begin);
    });
  }

  void write_default(const Column& column, size_t part, Word* out) const {
    const size_t first = column.ids == Changes::Ids::New   ? changes_.first_id + starts_[part]
                         : column.ids == Changes::Ids::Own ? 0
                                                           : old_size_ + starts_[part];
    over_elements(parts_[part]->size(), [&](size_t begin, size_t end) {
      if (column.fallback.size() == 0) return std::iota(out + begin, out + end, Word(first + begin));
      for (int p = 0; p < plane_count(column.type); ++p)
        std::fill_n(out + p * column.tail.stride + begin, end - begin, column.fallback.plane(p)[0]);
    });
  }

  /// On one thread, since rows are numbered as they come.
  void write_rows(const Column& column) const {
    for (size_t part = 0; part < parts_.size(); ++part) {
      if (parts_[part]->size() == 0) continue;
      Word* out = column.tail.first + starts_[part];
      if (const Array* source = parts_[part]->find(column.name)) {
        column.tail.rows->rows_of(*source, out);
      } else {
        column.tail.rows->rows_of(column.fallback, out);
        std::fill_n(out + 1, parts_[part]->size() - 1, out[0]);
      }
    }
  }

  Attributes& elements_;
  Parts parts_;
  const Changes& changes_;
  size_t old_size_;
  std::vector<Column> columns_;
  /// Where each part's elements go, counted from the first that is added; and last, their number.
  std::vector<size_t> starts_;
  size_t filled_parts_ = 0;
};

/// Settles which ids the joined points have, and moves the counter on. Ids that all equal the index stay
/// unstored.
Changes plan_ids(Component& first, std::span<const Component* const> rest, size_t added, JoinIds ids,
                 bool first_keeps_ids) {
  if (ids == JoinIds::Keep) {
    first.next_id = next_free_id(first);
    for (const Component* part : rest) first.next_id = std::max(first.next_id, next_free_id(*part));
    materialize(first.points(), builtin::id);
    return {Changes::Ids::Own};
  }
  if (!first_keeps_ids) {
    first.points().remove(builtin::id.name);
    first.next_id = 0;
  }
  const bool implicit =
      first.points().find(builtin::id.name) == nullptr && size_t(first.next_id) <= first.points().size();
  const int32_t next = next_free_id(first);
  check_ids_left(next, added);
  first.next_id = next + static_cast<int32_t>(added);
  return {implicit ? Changes::Ids::Dropped : Changes::Ids::New, next};
}

void append_components(Component& first, std::vector<const Component*> rest, JoinIds ids,
                       bool first_keeps_ids) {
  const ComponentType& type = type_of_component(first.kind);
  std::deque<Component> unified;
  rest.push_back(&first);
  const bool unifies = type.needs_unifying != nullptr && type.needs_unifying(rest);
  rest.pop_back();
  if (unifies) {
    type.unify(first);
    for (const Component*& part : rest) {
      type.unify(unified.emplace_back(*part));
      part = &unified.back();
    }
  }

  const size_t old_size = first.points().size();
  std::vector<int32_t> offsets;
  offsets.reserve(rest.size());
  size_t size = old_size;
  for (const Component* part : rest) {
    offsets.push_back(static_cast<int32_t>(size));
    if (part->points().size() == 0) continue;
    first.order = size == 0 ? part->order : order_of_joined(first.order, part->order);
    size += part->points().size();
    check_element_count(double(size));
  }

  const Array* old_ids = first.points().find(builtin::id.name);
  const size_t known_ids = old_ids != nullptr ? old_size : 0;
  int32_t highest = highest_stored_id(first);
  if (old_ids != nullptr) first.highest_id = {old_ids->version(), highest};
  const Changes on_points = plan_ids(first, rest, size - old_size, ids, first_keeps_ids);
  std::vector<const Attributes*> parts(rest.size());
  for (const Domain domain : type.domains) {
    Changes changes = domain == Domain::Point ? on_points : Changes();
    for (const Reference& reference : type.references) {
      if (reference.attribute->domain == domain && !reference.into)
        changes.shifts.push_back({reference.attribute->name, offsets});
    }
    std::ranges::transform(rest, parts.begin(), [&](const Component* part) { return &(*part)[domain]; });
    Appender(first[domain], parts, changes).run();
  }
  if (const Array* stored = first.points().find(builtin::id.name)) {
    for (const int32_t id : stored->ints().subspan(known_ids)) highest = std::max(highest, id);
    first.highest_id = {stored->version(), highest};
  }
}

/// `take` gives the component that the others are appended to.
Geometry join_onto(std::span<const Geometry> parts, JoinIds ids,
                   FunctionRef<Component(size_t part, ComponentKind kind)> take) {
  const ReferenceShifts shifts(parts);
  Geometry result;
  for (const ComponentKind kind : all_components) {
    const auto holder = std::ranges::find_if(parts, [&](const Geometry& part) { return part.find(kind); });
    if (holder == parts.end()) continue;
    std::vector<const Component*> rest;
    for (const Geometry& part : std::span(holder + 1, parts.end())) {
      if (const Component* component = part.find(kind)) rest.push_back(component);
    }
    Component joined = take(holder - parts.begin(), kind);
    const bool first_keeps_ids = holder == parts.begin();
    if (!rest.empty() || (!first_keeps_ids && ids == JoinIds::Unique))
      append_components(joined, std::move(rest), ids, first_keeps_ids);
    result.set(std::move(joined));
  }
  shifts.apply(result);
  return result;
}

}  // namespace

void append(Attributes& elements, const Attributes& added) {
  Appender(elements, std::array{&added}, {}).run();
}

Attributes concatenate(std::span<const Attributes> parts) {
  std::vector<const Attributes*> added;
  for (const Attributes& part : parts) added.push_back(&part);
  Attributes result;
  Appender(result, added, {}).run();
  return result;
}

Geometry join(std::span<const Geometry> parts, JoinIds ids) {
  return join_onto(parts, ids, [&](size_t part, ComponentKind kind) { return *parts[part].find(kind); });
}

Geometry join(std::vector<Geometry>&& parts, JoinIds ids) {
  Geometry result = join_onto(
      parts, ids, [&](size_t part, ComponentKind kind) { return std::move(parts[part].edit(kind)); });
  parts.clear();
  return result;
}

}  // namespace scree
