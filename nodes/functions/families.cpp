#include "nodes/functions/overloads.hpp"
#include "nodes/nodes.hpp"

namespace scree {

void add_functions(Registry& registry) {
  functions::add_operators(registry);
  functions::add_numbers(registry);
  functions::add_vectors(registry);
  functions::add_aiming(registry);
  functions::add_randomness(registry);
  functions::add_neighbors(registry);
  functions::add_texts(registry);
}

}  // namespace scree
