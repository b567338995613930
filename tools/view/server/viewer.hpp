// All of `scree view` behind its socket.
#pragma once

#include "tools/view/server/http.hpp"
#include "tools/view/server/options.hpp"

namespace scree::view {

class Viewer {
 public:
  explicit Viewer(Options options);
  ~Viewer();

  /// A new tab, which must go before the viewer does.
  Receive connect(Send send);

 private:
  struct Private;
  std::unique_ptr<Private> private_;
};

}  // namespace scree::view
