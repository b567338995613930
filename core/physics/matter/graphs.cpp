#include "core/physics/matter/graphs.hpp"

namespace scree::matter {

Adjacency neighbors_of(size_t count, std::span<const IndexPair> links) {
  return Adjacency::collect(count, 2 * links.size(), [&](const auto& visit) {
    for (const auto [a, b] : links) {
      visit(a, b);
      visit(b, a);
    }
  });
}

Adjacency members_of(std::span<const int32_t> groups, size_t count) {
  return Adjacency::collect(count, groups.size(), [&](const auto& visit) {
    for (int32_t member = 0; member < int32_t(groups.size()); ++member) {
      if (groups[member] >= 0) visit(groups[member], member);
    }
  });
}

Sweep sweep_of(const Adjacency& neighbors, size_t count) {
  Sweep sweep{.parts = {std::vector<int32_t>(count, -1)}};
  std::vector<int32_t>&order = sweep.order, &parts = sweep.parts.numbers;
  for_each_index(count, [&](int32_t seed) {
    if (parts[seed] >= 0) return;
    parts[seed] = sweep.parts.count++;
    order.push_back(seed);
    for (size_t at = order.size() - 1; at < order.size(); ++at) {
      sweep.widest_wave = std::max(sweep.widest_wave, order.size() - at);
      for (const int32_t other : neighbors.of(order[at])) {
        if (parts[other] >= 0) continue;
        parts[other] = parts[seed];
        order.push_back(other);
      }
    }
  });
  return sweep;
}

Grouping round_groups(const Adjacency& neighbors, std::span<const Vector> places, size_t size) {
  Grouping groups{std::vector<int32_t>(places.size(), -1)};
  std::vector<Vector> centers;
  std::vector<int32_t> members, rim, seen_by(places.size(), -1);
  const auto distance = [&](int32_t point, Vector center) {
    return dot(places[point] - center, places[point] - center);
  };
  const std::vector<int32_t> order = sweep_of(neighbors, places.size()).order;
  for_each_index(order.size(), [&](int32_t turn) {
    if (groups.numbers[order[turn]] >= 0) return;
    members.clear();
    rim.assign(1, order[turn]);
    Vector center = places[rim[0]];
    while (members.size() < size && !rim.empty()) {
      std::swap(*std::ranges::min_element(rim, {}, [&](int32_t point) { return distance(point, center); }),
                rim.back());
      const int32_t point = members.emplace_back(rim.back());
      rim.pop_back();
      groups.numbers[point] = groups.count;
      center = center + (places[point] - center) / float(members.size());
      for (const int32_t other : neighbors.of(point)) {
        if (groups.numbers[other] < 0 && std::exchange(seen_by[other], turn) != turn) rim.push_back(other);
      }
    }
    // A scrap goes to the nearest group beside it.
    std::pair<float, int32_t> host{INFINITY, -1};
    for (const int32_t point : 2 * members.size() < size ? members : std::span<int32_t>()) {
      for (const int32_t other : neighbors.of(point)) {
        const int32_t group = groups.numbers[other];
        if (group != groups.count) host = std::min(host, {distance(point, centers[group]), group});
      }
    }
    if (host.second >= 0) {
      for (const int32_t point : members) groups.numbers[point] = host.second;
    } else {
      centers.push_back(center);
      ++groups.count;
    }
  });
  return groups;
}

std::vector<GroupLink> links_between(const Grouping& groups, std::span<const GroupLink> links) {
  List<IndexPair> pairs;
  std::vector<GroupLink> all;
  for (const auto [ends, weight] : links) {
    const IndexPair pair = IndexPair::unordered(groups.numbers[ends.first], groups.numbers[ends.second]);
    if (pair.first == pair.second || pair.first < 0) continue;
    pairs.push_back(pair);
    all.push_back({pair, weight});
  }
  const List<int32_t> firsts = first_equal(pairs, groups.count);
  for (size_t i = 0; i < all.size(); ++i) {
    if (size_t(firsts[i]) != i) all[firsts[i]].weight += std::exchange(all[i].weight, 0);
  }
  std::erase_if(all, [](const GroupLink& link) { return link.weight == 0; });
  return all;
}

std::vector<IndexPair> ends_of(std::span<const GroupLink> links) {
  std::vector<IndexPair> ends;
  for (const GroupLink& link : links) ends.push_back(link.ends);
  return ends;
}

}  // namespace scree::matter
