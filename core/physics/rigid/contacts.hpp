// Turns an engine's touches into one contact for each pair of bodies, with its phase. It does no work in
// steps whose contacts nobody reads, and catches up when somebody does.
#pragma once

#include "core/physics/rigid/bodies.hpp"

namespace scree::physics {

class Contacts {
 public:
  /// Before the bodies follow their attributes.
  void begin_step(bool wanted, const Bodies& bodies, Engine& engine);
  /// After they have.
  void follow(const Changes& changes, bool timed, const Bodies& bodies, Engine& engine);
  /// After a substep, while the bodies are still as they were before it. `states` are as they are now.
  void note(std::vector<Touch> touches, std::span<const BodyState> states, float duration,
            const Bodies& bodies, Engine& engine);
  /// Ends the step.
  Component report(const Bodies& bodies);

  void transfer(Archive& archive, size_t slot_count);

 private:
  struct Contact {
    /// The first is the lower slot.
    Touch touch;
    float speed, impulse;
    Word trigger;

    std::pair<BodySlot, BodySlot> pair() const { return {touch.first, touch.second}; }
  };
  /// Sorted by pair, with each pair once.
  using List = std::vector<Contact>;

  /// Those of the touches that close their gaps within the duration.
  List contacts_of(std::span<const Touch> touches, float duration, const Bodies& bodies) const;
  List find(std::span<const BodySlot> slots, bool all, const Bodies& bodies, Engine& engine) const;
  static List merged(const List& older, const List& newer);

  bool tracking_ = false;
  /// Touching now; at any time in this step; and begun but not yet ended before it.
  List current_, seen_, open_;
};

}  // namespace scree::physics
