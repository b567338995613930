// What all tabs are told.
#pragma once

#include <map>
#include <mutex>
#include <nlohmann/json.hpp>

#include "core/base/function_ref.hpp"
#include "runtime/document/diagnostic.hpp"
#include "tools/view/scene/blocks.hpp"
#include "tools/view/server/http.hpp"

namespace scree::view {

using Json = nlohmann::json;
using Faults = std::vector<Diagnostic>;

/// Bytes that are not UTF-8 become U+FFFD.
std::string event_text(const std::string& event, Json data);
Json json_of(const Faults& faults);
/// Runs the work, and returns what it throws as diagnostics. Canceled is rethrown.
Faults faults_of(FunctionRef<void()> work);

/// For any thread.
class Board {
 public:
  /// A state: it holds until the next of its name, and a tab that comes later gets it too.
  void post(const std::string& event, Json data);
  /// For the tabs that are there.
  void announce(const std::string& event, Json data);

  /// `send` must stay until it has left.
  void join(const Send& send);
  void leave(const Send& send);

 private:
  std::mutex mutex_;
  std::vector<const Send*> tabs_;
  /// In the order in which their names first came.
  std::vector<std::pair<std::string, std::string>> states_;
};

}  // namespace scree::view
