#include "core/node/links.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/parallel.hpp"
#include "core/field/run/evaluate.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/topology.hpp"

namespace scree {
namespace {

using Ends = LinkSockets::Ends;

Attributes edges_between(Array first, Array second) {
  Attributes edges(first.size());
  edges.set(builtin::point1.name, std::move(first));
  edges.set(builtin::point2.name, std::move(second));
  return edges;
}

/// `source` and `number` say where the graph asked for this link: "pair 3".
void check_link(int32_t a, int32_t b, size_t size, Ends ends, std::string_view source, size_t number,
                std::string_view hint) {
  const bool bodies = ends == Ends::BodiesOrWorld;
  const std::string_view noun = bodies ? "body" : "point";
  for (const int32_t end : {a, b}) {
    if (end >= (bodies ? -1 : 0) && end < static_cast<int64_t>(size)) continue;
    throw Error(fmt::format("{} {} names {} {}, but {}", source, number, noun, end,
                            size == 0 ? "there is none" : fmt::format("they run from 0 to {}", size - 1)),
                std::string(hint));
  }
  if (a != b) return;
  throw Error(fmt::format("{} {} joins {} to itself", source, number,
                          a < 0 ? "the world" : fmt::format("{} {}", noun, a)),
              std::string(hint));
}

/// Without `selected`, all `size` points are.
Attributes from_pairs(std::span<const int32_t> pairs, size_t size, const Array* selected, Ends ends) {
  std::vector<int32_t> first, second;
  for (size_t i = 0; i + 1 < pairs.size(); i += 2) {
    int32_t a = pairs[i], b = pairs[i + 1];
    check_link(a, b, size, ends, "pair", i / 2, "");
    if (a < 0) std::swap(a, b);
    if (selected != nullptr && (selected->ints()[a] == 0 || (b >= 0 && selected->ints()[b] == 0))) continue;
    first.push_back(a);
    second.push_back(b);
  }
  return edges_between(Array::of(first), Array::of(second));
}

Attributes from_targets(const Array& targets, const Array& selected, Ends ends) {
  const Scratch<int32_t> sources = indices_where(selected, true);
  const std::string_view source = ends == Ends::Points ? "'to' on point" : "'to' on body";
  for (const int32_t i : sources) {
    check_link(i, targets.ints()[i], targets.size(), ends, source, i, "leave it out with 'selection'");
  }
  Array first(Type::Int, sources.size());
  std::copy(sources.begin(), sources.end(), first.edit_plane<int32_t>());
  return edges_between(std::move(first), gather(targets, sources));
}

void check_list(const Neighbors& list, const Component& component) {
  if (list.searched) {
    throw Error("neighbors found with a 'query' lie in another geometry, so edges cannot join them",
                "join the two geometries, and search without 'query'");
  }
  if (list.row_count() != component.points().size() || (list.row_count() > 0 && !list.follows(component))) {
    throw Error("the neighbor list is stale: its points were reordered, added or removed since the search",
                "use the geometry that particle_collision gave with it, or search again");
  }
}

Attributes from_neighbors(const Neighbors& list, const Array& selected) {
  const auto chosen = selected.ints();
  // A pair belongs to the row of its lower point, unless that row was full and left it out.
  const auto owns = [&](int32_t i, int32_t j) {
    if (i == j || chosen[i] == 0 || chosen[j] == 0) return false;
    if (i < j) return true;
    const auto row = list.row(j);
    return row.size() >= size_t(list.max_collisions) && std::find(row.begin(), row.end(), i) == row.end();
  };
  constexpr size_t grain = 1024;
  std::vector<size_t> starts(range_count(chosen.size(), grain) + 1);
  parallel_for(chosen.size(), grain, [&](size_t begin, size_t end) {
    size_t count = 0;
    for (size_t i = begin; i < end; ++i) {
      for (const int32_t j : list.row(i)) count += owns(static_cast<int32_t>(i), j) ? 1 : 0;
    }
    starts[begin / grain + 1] = count;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  Array first(Type::Int, starts.back()), second(Type::Int, starts.back());
  auto* lows = first.edit_plane<int32_t>();
  auto* highs = second.edit_plane<int32_t>();
  parallel_for(chosen.size(), grain, [&](size_t begin, size_t end) {
    size_t at = starts[begin / grain];
    for (auto i = static_cast<int32_t>(begin); i < static_cast<int32_t>(end); ++i) {
      const auto row = list.row(i);
      int32_t* stop = std::copy_if(row.begin(), row.end(), highs + at, [&](int32_t j) { return owns(i, j); });
      std::sort(highs + at, stop);
      for (; highs + at != stop; ++at) {
        lows[at] = std::min(i, highs[at]);
        highs[at] = std::max(i, highs[at]);
      }
    }
  });
  return edges_between(std::move(first), std::move(second));
}

}  // namespace

LinkSockets::LinkSockets(Node* node, Ends ends)
    : pairs(node, "pairs", omissible(),
            ends == Ends::Points ? "The indices to join, as in `[[0, 1], [1, 2]]`."
                                 : "The indices to join, as in `[[0, 1], [1, -1]]`; -1 is the world."),
      to(node, "to", omissible(),
         ends == Ends::Points ? "The index that each selected point joins."
                              : "The index that each selected body joins; -1 is the world."),
      neighbors(node, "neighbors", omissible(), "A list from particle_collision. Each pair is joined once."),
      selection(node, "selection", "true",
                "Those that `to` starts from. With `pairs` or `neighbors`, both ends must be selected."),
      node_(*node),
      ends_(ends) {}

void LinkSockets::check(Check& check) const { check.require_one_of(node_, {&pairs, &to, &neighbors}); }

Attributes LinkSockets::new_edges(const Call& call, const Component& component) const {
  const size_t size = component.points().size();
  // A loop that adds a pair at a time must not go over all the points each time.
  if (call.has(pairs) && call.get(selection).constant() == true)
    return from_pairs(call.get(pairs), size, nullptr, ends_);
  const Array selected = field::evaluate(component, Domain::Point, call.get(selection));
  if (call.has(to))
    return from_targets(field::evaluate(component, Domain::Point, call.get(to)), selected, ends_);
  if (const Shared<Neighbors> list = call.find(neighbors).value_or(nullptr)) {
    check_list(*list, component);
    return from_neighbors(*list, selected);
  }
  return from_pairs(call.get(pairs), size, &selected, ends_);
}

}  // namespace scree
