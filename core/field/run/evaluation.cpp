#include "core/field/run/evaluation.hpp"

#include <map>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/field/run/domains.hpp"
#include "core/field/run/executable.hpp"
#include "core/field/run/pair_pass.hpp"

namespace scree::field {
namespace {

using Kind = Expression::Kind;

class Lookup final : public Kernel {
 public:
  explicit Lookup(const Word* table) : table_(table) {}

  void run(const Chunk& chunk) const override {
    const auto* indices = chunk.in<int32_t>(0);
    for (size_t i = 0; i < chunk.size; ++i) chunk.outputs[0][i] = indices[i] >= 0 ? table_[indices[i]] : 0;
  }

 private:
  const Word* table_;
};

bool is_leaf(const Expression& e) {
  return e.kind != Kind::Operation && e.kind != Kind::Call && e.kind != Kind::Output &&
         e.kind != Kind::Checked;
}

[[noreturn]] void fail_missing(const Component& component, std::string_view name, Type type) {
  if (is_private(name)) {
    // No graph can spell such a name, so it is a selection that a node gave beside its mesh.
    throw Error(fmt::format("this selection of faces does not belong to the {} component here",
                            name_of(component.kind)),
                "use it on the mesh that its node gave, or store it there with set_attributes");
  }
  std::vector<std::string> present;
  for (const Attributes& attributes : component.domains) {
    for (const auto& entry : attributes) {
      std::string spelled = spelling_of(entry.name, entry.array.type());
      if (!is_private(entry.name) && std::ranges::count(present, spelled) == 0)
        present.push_back(std::move(spelled));
    }
  }
  const std::string wanted = spelling_of(name, type), near = suggest(wanted, present);
  throw Error(fmt::format("the {} component has no attribute {}; it has {}", name_of(component.kind), wanted,
                          present.empty() ? "none" : listed(present)),
              near.empty() ? "store it first, with set_attributes" : near);
}

void check_type(std::string_view name, Type stored, Type wanted) {
  if (stored == wanted || (stored == Type::Int && wanted == Type::Float)) return;
  throw Error(fmt::format("the attribute '{}' has type {}, but is read as {}", name, name_of(stored),
                          name_of(wanted)),
              fmt::format("write it as {}", spelling_of(name, stored)));
}

}  // namespace

Evaluation::Evaluation(const Component& component, Domain domain, Interner& strings, int depth)
    : component_(component),
      domain_(domain),
      size_(component[domain].size()),
      strings_(strings),
      depth_(depth) {
  constexpr int deepest = 32;
  if (depth > deepest) {
    throw Error(fmt::format("neighbor functions are read at the neighbor more than {} levels deep", deepest),
                "store the inner value with set_attributes first");
  }
}

std::vector<Id> Evaluation::bind(std::span<const Plane> planes) {
  prepare_indirect(planes);
  std::vector<Id> values;
  values.reserve(planes.size());
  for (const Plane& plane : planes) values.push_back(add(plane));
  return values;
}

Id Evaluation::add(const Plane& plane) {
  return tape_.add(plane, walk_, is_leaf, [&](const Expression& e) { return add_leaf(e); });
}

Id Evaluation::add_leaf(const Expression& e) {
  switch (e.kind) {
    case Kind::Text: return tape_.constant(strings_.word(e.text));
    case Kind::Row: check_rows(*e.neighbors); return tape_.index();
    case Kind::Index: return tape_.index();
    case Kind::Attribute:
      for (const Input& input : inputs_) {
        if (input.name == e.text && input.type == e.type) return input.values[e.plane];
      }
      return inputs_.emplace_back(read_attribute(e.text, e.type)).values[e.plane];
    default:
      throw Error("`other` has a value only for a pair of neighbors",
                  "use it inside neighbor_sum, neighbor_mean, neighbor_min or neighbor_max");
  }
}

const Array& Evaluation::keep(Array array) { return kept_.emplace_front(std::move(array)); }

const Array* Evaluation::find_array(std::string_view name, Type type) {
  if (const Array* own = component_[domain_].find(name)) return own;
  if (name == builtin::id.name) return nullptr;
  for (const Domain from : {Domain::Point, Domain::Corner, Domain::Face, Domain::Edge, Domain::Curve}) {
    const Array* stored = component_[from].find(name);
    if (stored == nullptr) continue;
    check_type(name, stored->type(), type);
    return &keep(interpolate(component_, widen(*stored, type), from, domain_));
  }
  if (name == builtin::normal.name && component_.kind == ComponentKind::Mesh) {
    return &keep(surface_normals(component_, domain_));
  }
  return nullptr;
}

Evaluation::Input Evaluation::read_attribute(std::string_view name, Type type) {
  Input input{name, type, find_array(name, type)};
  const Builtin* builtin = input.array == nullptr ? find_builtin(name) : nullptr;
  if (input.array == nullptr && builtin == nullptr) fail_missing(component_, name, type);
  const Type stored = input.array != nullptr ? input.array->type() : builtin->type;
  check_type(name, stored, type);

  for (int p = 0; p < plane_count(type); ++p) {
    Id& value = input.values[p];
    if (input.array != nullptr) {
      value = tape_.stream(input.array->plane(p));
      if (type == Type::String) value = look_up(keep(strings_.words_of(input.array->table())).plane(), value);
    } else if (builtin->is(Builtin::DefaultsToIndex)) {
      value = tape_.index();
    } else {
      value = tape_.constant(builtin->choices.empty() ? builtin->default_words[p]
                                                      : strings_.word(choices_of(*builtin).front()));
    }
    if (stored != type) value = tape_.operation(Op::IntToFloat, value);
  }
  if (stored != type) input.array = nullptr;
  return input;
}

Id Evaluation::look_up(const Word* table, Id index) {
  auto found = std::ranges::find_if(lookups_, [&](const auto& lookup) { return lookup.first == table; });
  if (found == lookups_.end()) found = lookups_.emplace(found, table, std::make_shared<Lookup>(table));
  return tape_.call(found->second, {&index, 1}, 1);
}

const Array* Evaluation::array_of(std::span<const Id> values, Type type) const {
  for (const Input& input : inputs_) {
    if (input.array != nullptr && input.type == type &&
        std::equal(values.begin(), values.end(), input.values.begin())) {
      return input.array;
    }
  }
  return nullptr;
}

void Evaluation::run(std::vector<Id> values, std::span<Word* const> results) {
  if (values.empty()) return;
  tape_.finish(std::move(values));
  const Executable executable(tape_, size_);
  parallel_for(size_, executable.grain(), [&](size_t begin, size_t end) {
    executable.run(tape_.streams.data(), results.data(), begin, end, strings_);
  });
  for (Word* result : results) std::fill(result + size_, result + Array::padded(size_), 0);
}

std::vector<const Word*> Evaluation::on_points(const Component& component, std::span<const Plane> planes) {
  const size_t size = component.points().size();
  std::vector<const Word*> result(planes.size());
  if (planes.empty()) return result;
  if (size == 0) return std::vector(planes.size(), keep(Array(Type::Int, 1)).plane());

  Evaluation inner(component, Domain::Point, strings_, depth_ + 1);
  const std::vector<Id> values = inner.bind(planes);
  std::vector<Id> wanted;
  std::vector<Word*> places;
  for (size_t i = 0; i < values.size(); ++i) {
    result[i] = inner.plane_of(values[i]);
    if (result[i] != nullptr) continue;
    const size_t at = std::ranges::find(wanted, values[i]) - wanted.begin();
    if (at == wanted.size()) {
      wanted.push_back(values[i]);
      places.push_back(kept_.emplace_front(Type::Int, size).edit_plane());
    }
    result[i] = places[at];
  }
  inner.run(std::move(wanted), places);
  kept_.splice_after(kept_.before_begin(), inner.kept_);
  return result;
}

void Evaluation::prepare_indirect(std::span<const Plane> planes) {
  std::vector<const Expression*> point_reads;
  // Reductions of equal depth cannot depend on each other, so those over one list can share a pass.
  std::map<uint32_t, std::vector<const Expression*>> by_depth;
  Walk search;
  for (const Plane& plane : planes) {
    if (!plane.expression || !plane.expression->indirect) continue;
    search.from(
        plane,
        [](const Expression& e) { return e.indirect && e.kind != Kind::AtPoint && e.kind != Kind::Other; },
        [&](const Expression& e) {
          if (e.kind == Kind::AtPoint) point_reads.push_back(&e);
          if (e.kind == Kind::Reduction) by_depth[e.reductions].push_back(&e);
          return 0;
        });
  }
  if (!point_reads.empty()) add_point_reads(point_reads);
  for (auto& [depth, reductions] : by_depth) {
    for (auto first = reductions.begin(); first != reductions.end();) {
      check_canceled();
      const Neighbors* list = (*first)->neighbors.get();
      const auto last = std::stable_partition(
          first, reductions.end(), [&](const Expression* e) { return e->neighbors.get() == list; });
      add_reductions({first, last});
      first = last;
    }
  }
}

void Evaluation::add_point_reads(std::span<const Expression* const> reads) {
  if (domain_ != Domain::Edge) {
    throw Error(fmt::format("at_point1 and at_point2 read the ends of an edge, but this runs on {}s",
                            name_of(domain_)),
                "give the node `domain: edge`");
  }
  std::vector<Plane> planes;
  for (const Expression* read : reads) planes.push_back(read->few[0]);
  const std::vector<const Word*> tables = on_points(component_, planes);
  for (size_t i = 0; i < reads.size(); ++i) walk_.set(reads[i], look_up(tables[i], add(reads[i]->few[1])));
}

void Evaluation::check_rows(const Neighbors& list) const {
  if (domain_ != Domain::Point) {
    throw Error(fmt::format("neighbor functions work on points, but this runs on {}s", name_of(domain_)),
                "store the value on the points first, or read it with at_point1 or at_point2");
  }
  if (!list.follows(component_) || list.row_count() != size_) {
    throw Error(
        "the neighbor list is stale: it was made for other points, or they have since been reordered, added "
        "or removed",
        "use the geometry that particle_collision gave, or its query; after a change, search again");
  }
}

void Evaluation::add_reductions(std::span<const Expression* const> reductions) {
  const NeighborList& list = reductions[0]->neighbors;
  check_rows(*list);
  const Component& searched = list->searched ? *list->searched : component_;
  const auto ends_pair_work = [](const Expression& e) { return !e.per_pair || e.kind == Kind::Other; };

  std::vector<Plane> at_neighbor;
  Walk search;
  for (const Expression* reduction : reductions) {
    search.from(
        reduction->few[0], [&](const Expression& e) { return !ends_pair_work(e); },
        [&](const Expression& e) {
          if (e.kind == Kind::Other) at_neighbor.push_back(e.few[0]);
          return at_neighbor.size() - (e.kind == Kind::Other ? 1 : 0);
        });
  }
  const std::vector<const Word*> others = on_points(searched, at_neighbor);

  Tape pairs;
  std::vector<PairSource> sources;
  std::vector<Id> inputs{tape_.index()};
  IdMap streams;
  const auto add_source = [&](const Expression& e) {
    const Word* other = e.kind == Kind::Other ? others[search[&e]] : nullptr;
    // What does not depend on the neighbor is computed once for the row, by this evaluation's tape.
    const Id own =
        other == nullptr ? add({std::shared_ptr<const Expression>(std::shared_ptr<void>(), &e)}) : 0;
    if (const Word* constant = other == nullptr ? tape_.constant_of(own) : nullptr)
      return pairs.constant(*constant);
    const IdMap::Key key(other, own);
    if (streams.find(key) == no_id) {
      streams.set(key, pairs.stream(nullptr));
      sources.push_back({other, inputs.size()});
      if (other == nullptr) inputs.push_back(own);
    }
    return streams.find(key);
  };

  Walk walk;
  IdMap known;
  std::vector<Op> ops;
  std::vector<Id> results, outputs;
  for (const Expression* reduction : reductions) {
    const Id value = pairs.add(reduction->few[0], walk, ends_pair_work, add_source);
    const IdMap::Key key(uint64_t{value}, static_cast<uint64_t>(reduction->op));
    if (known.find(key) == no_id) {
      known.set(key, ops.size());
      ops.push_back(reduction->op);
      results.push_back(value);
    }
    outputs.push_back(known.find(key));
  }
  pairs.finish(std::move(results));
  const auto pass =
      std::make_shared<PairPass>(list, searched.points().size(), std::move(pairs), sources, ops);
  const Id first = tape_.call(pass, inputs, ops.size());
  for (size_t i = 0; i < reductions.size(); ++i) walk_.set(reductions[i], first + outputs[i]);
}

}  // namespace scree::field
