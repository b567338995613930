#include "tools/view/server/tab.hpp"

#include "tools/sheets/summary.hpp"
#include "tools/view/server/defaults.hpp"
#include "tools/view/server/gallery.hpp"

namespace scree::view {
namespace {

std::string sentence_of(const Faults& faults) {
  const Diagnostic& first = faults[0];
  return first.hint.empty() ? first.message : first.message + "; " + first.hint;
}

}  // namespace

struct Tab::Operation {
  std::string_view name;
  Json (Tab::*run)(const Json&);
  Lane Tab::* lane;
};

Tab::Tab(const Options& options, Board& board, Director& director, Send send)
    : options_(options),
      board_(board),
      director_(director),
      send_(std::move(send)),
      scenes_({.threads = options.run.threads}) {
  deliver_ = [this](const std::shared_ptr<const Sight>& sight) {
    scenes_.post([this, sight] {
      sight_ = sight;
      owes_scene_ = true;
      present();
    });
  };
  board_.join(send_);
}

Tab::~Tab() {
  board_.leave(send_);
  // What the user did last, such as a save, still counts.
  orders_.finish();
  scenes_.abandon();
  director_.forget(deliver_);
}

void Tab::receive(const std::string& message) {
  static constexpr Operation operations[] = {{"show", &Tab::show, &Tab::scenes_},
                                             {"rest", &Tab::rest, &Tab::scenes_},
                                             {"ack", &Tab::acknowledge, &Tab::scenes_},
                                             {"rows", &Tab::rows, &Tab::scenes_},
                                             {"attributes", &Tab::attributes, &Tab::scenes_},
                                             {"set", &Tab::set, &Tab::orders_},
                                             {"save_defaults", &Tab::save_defaults, &Tab::orders_},
                                             {"read", &Tab::read, &Tab::orders_},
                                             {"save", &Tab::save, &Tab::orders_},
                                             {"export", &Tab::start_export, &Tab::orders_},
                                             {"stop", &Tab::stop, &Tab::orders_},
                                             {"reload", &Tab::reload, &Tab::orders_},
                                             {"start", &Tab::start, &Tab::orders_},
                                             {"lsp", &Tab::ask_language_server, &Tab::language_}};
  // Copying JSON recurses, so what is deeper than any request is dropped.
  const auto is_shallow = [](int depth, Json::parse_event_t /*event*/, Json& /*value*/) { return depth < 4; };
  const auto request = std::make_shared<const Json>(Json::parse(message, is_shallow, false));
  const Json id = request->is_object() ? request->value("id", Json()) : Json();
  const Json name = request->is_object() ? request->value("op", Json()) : Json();
  const Operation* operation =
      std::ranges::find(operations, name.is_string() ? name.get<std::string>() : "", &Operation::name);
  if (operation == std::end(operations))
    return send_(text_of({{"id", id}, {"error", "this is no request that the viewer knows"}}), false);
  (this->*operation->lane).post([this, request, id, operation] {
    Json answer;
    const Faults faults = faults_of([&] { answer = (this->*operation->run)(*request); });
    if (!faults.empty()) answer = {{"error", sentence_of(faults)}};
    answer["id"] = id;
    send_(text_of(answer), false);
  });
}

Json Tab::show(const Json& request) {
  const View view{request.at("frame"), request.value("node", ""), request.value("output", ""),
                  request.value("contacts", false)};
  look_ = request.value("look", "{}");
  if (std::exchange(view_, view) != view) {
    director_.follow(deliver_, view);
  } else {
    owes_scene_ = sight_ != nullptr;
    present();
  }
  return {};
}

Json Tab::rest(const Json& /*request*/) {
  view_.reset();
  director_.forget(deliver_);
  return {};
}

Json Tab::acknowledge(const Json& /*request*/) {
  awaits_page_ = false;
  present();
  return {};
}

void Tab::present() {
  if (!owes_scene_ || awaits_page_) return;
  owes_scene_ = false;
  Json shown{{"frame", sight_->frame}, {"has_value", sight_->value.has_value()}};
  Faults faults = sight_->faults;
  if (sight_->value && sight_ != good_sight_) table_.emplace(good_sight_ = sight_);
  if (good_sight_) {
    const Sight& sight = *good_sight_;
    Shown parts{&sight.geometry, sight.contacts ? &*sight.contacts : nullptr,
                sight.is_field ? &*sight.value : nullptr};
    const auto send_scene = [&] {
      shown["summary"] = summary_of(*sight.value);
      send_(encoder_.encode(parts, look_), true);
    };
    for (Diagnostic& fault : faults_of(send_scene)) {
      fault.severity = Diagnostic::Severity::Warning;
      faults.push_back(std::move(fault));
      parts.field = nullptr;
      faults_of([&] { send_(encoder_.encode(parts, "{}"), true); });
    }
    shown["node"] = sight.node;
    shown["output"] = sight.output;
    shown["is_geometry"] = sight.value->type() == Type::Geometry;
    shown["is_field"] = sight.is_field;
  }
  shown["problems"] = json_of(faults);
  send_(event_text("shown", std::move(shown)), false);
  awaits_page_ = true;
}

Table& Tab::table() {
  if (!table_) fail("nothing has been computed yet");
  return *table_;
}

Json Tab::rows(const Json& request) { return table().rows(request); }

Json Tab::attributes(const Json& request) { return table().attributes(request); }

Json Tab::set(const Json& request) {
  const Json& text = request.at("text");
  director_.set(request.at("name"), text.is_null() ? std::nullopt : std::optional(text.get<std::string>()));
  return {};
}

Json Tab::save_defaults(const Json& /*request*/) {
  const auto [program, settings] = director_.state();
  for (const std::string& name : view::save_defaults(*program, settings, director_.files()))
    director_.set(name, std::nullopt);
  return {};
}

Json Tab::read(const Json& request) { return director_.files().read(request.at("path")).json(); }

Json Tab::save(const Json& request) {
  Files::Text now;
  const bool is_saved =
      director_.files().save(request.at("path"), request.at("text"), request.at("base"), now);
  Json answer = is_saved ? Json{{"version", now.version}} : now.json();
  answer["saved"] = is_saved;
  return answer;
}

Json Tab::start_export(const Json& request) {
  Export job = export_from(request, options_, director_.files());
  if (const std::string replaced = first_replaced(job); !replaced.empty() && !request.value("replace", false))
    return {{"exists", replaced}};
  director_.start_export(std::move(job));
  return {};
}

Json Tab::stop(const Json& /*request*/) {
  director_.stop();
  return {};
}

Json Tab::reload(const Json& /*request*/) {
  director_.reload();
  return {};
}

Json Tab::start(const Json& request) {
  director_.open([&] { return copy_from_gallery(request.at("name"), options_.registry); });
  return {};
}

Json Tab::ask_language_server(const Json& request) {
  if (!language_server_) {
    // What --set puts in a socket's place is not in the text, and so not the editor's business.
    CompileOptions compile = with_settings(options_.settings);
    compile.overrides.clear();
    language_server_.emplace(lsp::Server::Options{
        options_.registry, std::move(compile),
        [this](const std::string& path) { return director_.files().may_be_group(path); }});
  }
  for (std::string& message : language_server_->handle(request.at("message").get_ref<const std::string&>()))
    send_(event_text("lsp", {{"message", std::move(message)}}), false);
  return {};
}

}  // namespace scree::view
