#include <map>

#include "core/field/build/kernel.hpp"
#include "nodes/forces/force_field.hpp"

namespace scree::forces {
namespace {

std::string_view without_end_slashes(std::string_view path) {
  return path.substr(0, path.find_last_not_of('/') + 1);
}

struct Membership final : field::Kernel {
  bool holds(std::string_view name) const {
    if (name.empty()) return by_default;
    std::string_view path = without_end_slashes(name);
    if (const auto rule = rules.find(path); include_root && rule != rules.end()) return rule->second;
    while (expand && !path.empty()) {
      const size_t slash = path.rfind('/');
      path = path.substr(0, slash == std::string_view::npos ? 0 : slash);
      if (const auto rule = rules.find(path); rule != rules.end()) return rule->second;
    }
    return by_default;
  }

  void run(const field::Chunk& chunk) const override {
    const Word* names = chunk.in<Word>(0);
    Word* held = chunk.out<Word>(0);
    for (size_t i = 0; i < chunk.size; ++i) {
      held[i] = i > 0 && names[i] == names[i - 1] ? held[i - 1] : Word{holds(chunk.strings.text(names[i]))};
    }
  }

  /// Whether each path includes. The root, `/`, is the empty one.
  std::map<std::string, bool, std::less<>> rules;
  bool expand = true, include_root = true, by_default = true;
};

struct Collection final : Node {
  Collection()
      : Node("collection", "Selects elements by their `name`, read as a path such as /World/crates/a.") {
    details = "The longest path that covers an element decides, and an exclude wins a tie.";
  }
  Input<std::vector<std::string>> includes{this, "includes", omissible(),
                                           "The paths to select. Without any, everything is included."};
  Input<std::vector<std::string>> excludes{this, "excludes", omissible(), "The paths to leave out."};
  Input<bool> expand{this, "expand", "true", "Whether a path covers its descendants."};
  Input<bool> include_root{this, "include_root", "true", "Whether a path covers itself."};
  Output<BoolField> selection{this, "selection", "Whether the element is in the collection."};

  void run(Call& call) const override {
    const auto membership = std::make_shared<Membership>();
    for (const auto* paths : {&includes, &excludes}) {
      for (const std::string& path : call.get(*paths)) {
        if (!path.empty()) membership->rules[std::string(without_end_slashes(path))] = paths == &includes;
      }
    }
    membership->expand = call.get(expand);
    membership->include_root = call.get(include_root);
    membership->by_default = !call.has(includes);
    const AnyField names = field::attribute(builtin::name.name, Type::String);
    call.set(selection, BoolField(field::call(membership, {names}, {Type::Bool})[0]));
  }
};

}  // namespace

void add_collection(Registry& registry) { registry.add<Collection>(); }

}  // namespace scree::forces
