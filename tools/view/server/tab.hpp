// One connection of the page. It sends requests, `{id, op, ...}`, and gets answers, `{id, ...}` or
// `{id, error}`; events, `{event, ...}`; and scenes, which are binary.
#pragma once

#include "tools/lsp/server.hpp"
#include "tools/view/scene/encoder.hpp"
#include "tools/view/server/director.hpp"
#include "tools/view/server/lane.hpp"
#include "tools/view/server/table.hpp"

namespace scree::view {

class Tab {
 public:
  Tab(const Options& options, Board& board, Director& director, Send send);
  ~Tab();

  /// It does not wait for the work.
  void receive(const std::string& message);

 private:
  struct Operation;

  // On the lane for scenes.
  Json show(const Json& request);
  Json rest(const Json& request);
  Json acknowledge(const Json& request);
  Json rows(const Json& request);
  Json attributes(const Json& request);
  Table& table();
  void present();

  // On the lane for orders.
  Json set(const Json& request);
  Json save_defaults(const Json& request);
  Json read(const Json& request);
  Json save(const Json& request);
  Json start_export(const Json& request);
  Json stop(const Json& request);
  Json reload(const Json& request);
  Json start(const Json& request);

  // On the lane for the language server.
  Json ask_language_server(const Json& request);

  const Options& options_;
  Board& board_;
  Director& director_;
  Send send_;
  Director::Deliver deliver_;

  std::optional<View> view_;
  std::string look_;
  /// The last, and the last that has a value.
  std::shared_ptr<const Sight> sight_, good_sight_;
  std::optional<Table> table_;
  SceneEncoder encoder_;
  /// A scene goes only once the page has shown the one before, so that a slow page skips some.
  bool owes_scene_ = false, awaits_page_ = false;
  std::optional<lsp::Server> language_server_;

  /// Last, since their jobs use all of the above.
  Lane scenes_, orders_, language_;
};

}  // namespace scree::view
