// JSON-RPC and the protocol's shapes. What the answers say is in features.hpp.
#include "tools/lsp/server.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tools/lsp/features.hpp"

namespace scree::lsp {
namespace {

using Json = nlohmann::json;

enum Code : int16_t {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  not_initialized = -32002,
};
constexpr int request_failed = -32803;

struct Refusal {
  int code;
  std::string message;
};

std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string error_for(const Json& id, int code, const std::string& message) {
  return text_of({{"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", code}, {"message", message}}}});
}

std::string notification(const char* method, Json params) {
  return text_of({{"jsonrpc", "2.0"}, {"method", method}, {"params", std::move(params)}});
}

Json parsed(std::string_view message) {
  // A tree takes many times the memory of its text.
  constexpr int deepest = 100, most_parts = 1'000'000;
  if (message.size() > largest_message)
    throw Refusal{invalid_request,
                  fmt::format("the message is larger than the limit of {} MiB", largest_message >> 20U)};
  try {
    return Json::parse(message, [parts = 0](int depth, Json::parse_event_t, Json&) mutable {
      if (depth > deepest || ++parts > most_parts)
        throw Refusal{invalid_request, "the message has too many parts or levels"};
      return true;
    });
  } catch (const Json::exception&) {
    throw Refusal{parse_error, "the message is not JSON in UTF-8"};
  }
}

/// Null where the path leads nowhere.
const Json& within(const Json& json, std::initializer_list<const char*> path) {
  static const Json null;
  const Json* at = &json;
  for (const char* key : path) at = at->contains(key) ? &at->at(key) : &null;
  return *at;
}

Position position_from(const Json& json) {
  const auto count = [&](const char* key) {
    return uint32_t(std::clamp<double>(json.at(key), 0, UINT32_MAX));
  };
  return {count("line"), count("character")};
}

Range range_from(const Json& json) {
  return {position_from(json.at("start")), position_from(json.at("end"))};
}

Json json_of(Range range) {
  const auto position = [](Position at) { return Json{{"line", at.line}, {"character", at.character}}; };
  return {{"start", position(range.start)}, {"end", position(range.end)}};
}

/// The protocol's SymbolKind.
int number_of(const Symbol& symbol) {
  constexpr int of_namespace = 3, of_property = 7, of_field = 8, of_function = 12, of_variable = 13,
                of_object = 19;
  switch (symbol.kind) {
    case Symbol::Kind::Input: return of_property;
    case Symbol::Kind::Function: return of_function;
    case Symbol::Kind::Output: return of_field;
    default:
      return !symbol.items.empty()                             ? of_namespace
             : symbol.written.value->kind == Syntax::Kind::Map ? of_object
                                                               : of_variable;
  }
}

}  // namespace

class Server::Session {
 public:
  explicit Session(Options options) : workspace_(std::move(options)) {}

  std::vector<std::string> handle(std::string_view text) {
    Json id;
    bool is_notification = false;
    const auto refuse = [&](int code, const std::string& reason) {
      out_.push_back(is_notification ? notification("window/showMessage", {{"type", 1}, {"message", reason}})
                                     : error_for(id, code, reason));
    };
    try {
      const Json message = parsed(text);
      const Json &given_id = within(message, {"id"}), &method = within(message, {"method"});
      if (given_id.is_string() || given_id.is_number()) id = given_id;
      if (method.is_null() && (message.contains("result") || message.contains("error"))) return {};
      if (!method.is_string() || (message.contains("id") && id.is_null()))
        throw Refusal{invalid_request,
                      "a request is an object with a method, and an id that is a number or a string"};
      is_notification = id.is_null();
      workspace_.run([&] {
        if (is_notification) return notified(method, within(message, {"params"}));
        const std::string result = asked(method, within(message, {"params"}));
        out_.push_back(fmt::format(R"({{"jsonrpc":"2.0","id":{},"result":{}}})", text_of(id), result));
      });
    } catch (const Refusal& refusal) {
      refuse(refusal.code, refusal.message);
    } catch (const Json::exception& problem) {
      refuse(invalid_params, fmt::format("the parameters are wrong: {}", problem.what()));
    } catch (const Error& problem) {
      refuse(request_failed, problem.what());
    } catch (const std::exception& problem) {
      refuse(internal_error, problem.what());
    }
    return std::exchange(out_, {});
  }

  std::optional<int> exit_status;

 private:
  enum class Stage : uint8_t { New, Running, ShutDown };

  void notified(const std::string& method, const Json& params) {
    if (method == "exit") exit_status = stage_ == Stage::ShutDown ? 0 : 1;
    if (stage_ != Stage::Running) return;
    if (method == "textDocument/didOpen") {
      const Json& item = params.at("textDocument");
      Text text(item.at("text").get_ref<const std::string&>());
      changed(workspace_.open(item.at("uri")), std::move(text), params);
    } else if (method == "textDocument/didChange") {
      OpenDocument& document = document_of(params);
      Text text = document.text;
      for (const Json& change : params.at("contentChanges")) {
        const auto& written = change.at("text").get_ref<const std::string&>();
        if (within(change, {"range"}).is_null()) {
          text = Text(written);
        } else {
          const Range range = range_from(change.at("range"));
          text = text.with(
              {{{text.offset_of(range.start), text.offset_of(std::max(range.start, range.end))}, written}});
        }
      }
      changed(document, std::move(text), params);
    } else if (method == "textDocument/didClose") {
      const OpenDocument closed = std::move(document_of(params));
      workspace_.documents.erase(identity_of(closed.path));
      published_.erase(closed.uri);
      out_.push_back(notification("textDocument/publishDiagnostics",
                                  {{"uri", closed.uri}, {"diagnostics", Json::array()}}));
      check(closed.path);
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      check(std::nullopt);
    }
  }

  /// The result, as JSON.
  std::string asked(const std::string& method, const Json& params) {
    if (stage_ == Stage::ShutDown) throw Refusal{invalid_request, "the server was shut down"};
    if (method == "initialize") return text_of(initialize(params));
    if (stage_ == Stage::New) throw Refusal{not_initialized, "the first request must be `initialize`"};
    if (method == "shutdown") {
      stage_ = Stage::ShutDown;
      return "null";
    }
    if (method == "workspace/textDocumentContent") return text_of(library_text(params.at("uri")));
    Files files(workspace_);
    if (method == "textDocument/completion") return completion(params, files);
    if (method == "textDocument/codeAction") return text_of(code_actions(params, files));

    using Answer = Json (Session::*)(const Json&, const Index&, Files&);
    static const std::map<std::string, Answer> answers{
        {"textDocument/hover", &Session::hover},
        {"textDocument/definition", &Session::definition},
        {"textDocument/references", &Session::references},
        {"textDocument/prepareRename", &Session::prepare_rename},
        {"textDocument/rename", &Session::rename},
        {"textDocument/documentSymbol", &Session::outline}};
    const auto answer = answers.find(method);
    if (answer == answers.end())
      throw Refusal{method_not_found, fmt::format("there is no method '{}'", method.substr(0, 100))};
    const Index index(*files.find(document_of(params).path), files);
    return text_of((this->*answer->second)(params, index, files));
  }

  Json initialize(const Json& params) {
    const Json& client = within(params, {"capabilities", "textDocument"});
    const Json& formats = within(client, {"hover", "contentFormat"});
    takes_markdown_ = std::ranges::count(formats, Json("markdown")) > 0;
    takes_tree_ = within(client, {"documentSymbol", "hierarchicalDocumentSymbolSupport"}) == true;
    shows_library_ = within(params, {"initializationOptions", "showsLibrary"}) == true;
    workspace_.folders.clear();
    if (const Json& root = within(params, {"rootUri"}); root.is_string())
      workspace_.folders.push_back(path_of(root.get<std::string>()));
    for (const Json& folder : within(params, {"workspaceFolders"}))
      workspace_.folders.push_back(path_of(folder.at("uri").get<std::string>()));
    workspace_.vocabulary();
    stage_ = Stage::Running;
    static const Json result = Json::parse(R"({"serverInfo": {"name": "scree"}, "capabilities": {
      "textDocumentSync": {"openClose": true, "change": 1, "save": true},
      "completionProvider": {"triggerCharacters": ["$", ".", "@", "/"]},
      "codeActionProvider": {"codeActionKinds": ["quickfix"]},
      "renameProvider": {"prepareProvider": true},
      "hoverProvider": true, "definitionProvider": true, "referencesProvider": true, "documentSymbolProvider": true}})");
    return result;
  }

  Json library_text(const std::string& uri) {
    const std::string path = path_of(uri);
    const std::optional<Text> text = is_in_library(path) ? workspace_.read(path) : std::nullopt;
    if (!text) throw Refusal{invalid_params, fmt::format("'{}' is not a group of the library", uri)};
    return {{"text", text->str()}};
  }

  OpenDocument& document_of(const Json& params) {
    const std::string uri = params.at("textDocument").at("uri");
    OpenDocument* document = workspace_.find(path_of(uri));
    if (document == nullptr) throw Refusal{invalid_params, fmt::format("'{}' is not open", uri)};
    return *document;
  }

  std::string uri_for(const std::string& path) {
    const OpenDocument* document = workspace_.find(path);
    return document != nullptr ? document->uri : uri_of(path);
  }

  bool can_show(const FileRange& place) const { return shows_library_ || !is_in_library(place.path); }
  Json location(const FileRange& place) {
    return {{"uri", uri_for(place.path)}, {"range", json_of(place.range)}};
  }

  Json locations(const std::vector<FileRange>& places) {
    Json all = Json::array();
    for (const FileRange& place : places) {
      if (can_show(place)) all.push_back(location(place));
    }
    return all;
  }

  void changed(OpenDocument& document, Text text, const Json& params) {
    const Json& version = within(params, {"textDocument", "version"});
    document.version = version.is_number_integer() ? version.get<int64_t>() : 0;
    document.text = std::move(text);
    published_.erase(document.uri);
    check(document.path);
  }

  void check(const std::optional<std::string>& changed) {
    workspace_.check(changed);
    Files files(workspace_);
    for (const auto& [identity, document] : workspace_.documents) {
      Json all = Json::array();
      for (const Problem& problem : problems_of(document, files)) all.push_back(diagnostic(problem));
      const auto [known, is_new] = published_.try_emplace(document.uri);
      if (!is_new && known->second == all) continue;
      known->second = all;
      out_.push_back(notification(
          "textDocument/publishDiagnostics",
          {{"uri", document.uri}, {"version", document.version}, {"diagnostics", std::move(all)}}));
    }
  }

  Json diagnostic(const Problem& problem) {
    Json json{{"range", json_of(problem.range)},
              {"severity", problem.is_warning ? 2 : 1},
              {"source", "scree"},
              {"message", problem.message}};
    for (const auto& [place, message] : problem.related) {
      if (can_show(place))
        json["relatedInformation"].push_back({{"location", location(place)}, {"message", message}});
    }
    return json;
  }

  Json code_actions(const Json& params, Files& files) {
    const OpenDocument& document = document_of(params);
    const Range range = range_from(params.at("range"));
    Json actions = Json::array();
    for (const Problem& problem : problems_of(document, files)) {
      // Whole lines, since the cursor is seldom on the very word.
      if (!problem.fix || problem.range.end.line < range.start.line ||
          problem.range.start.line > range.end.line)
        continue;
      Json action{{"title", problem.fix->title}, {"kind", "quickfix"}, {"isPreferred", true}};
      action["diagnostics"].push_back(diagnostic(problem));
      action["edit"]["changes"][document.uri].push_back(
          {{"range", json_of(problem.fix->range)}, {"newText", problem.fix->text}});
      const bool is_under_cursor = problem.range.start <= range.end && range.start <= problem.range.end;
      actions.insert(is_under_cursor && range.start.line == range.end.line ? actions.begin() : actions.end(),
                     std::move(action));
    }
    return actions;
  }

  /// Written directly: a tree of a thousand links takes longer to build than their graph to compile.
  std::string completion(const Json& params, Files& files) {
    const auto [range, items] = complete(document_of(params), position_from(params.at("position")), files);
    const std::string replaced = text_of(json_of(range));
    std::string text = R"({"isIncomplete":false,"items":[)";
    for (size_t i = 0; i < items.size(); ++i) {
      const Completion& item = items[i];
      text += fmt::format(
          R"({}{{"label":{},"kind":{},"sortText":"{}{:06}","textEdit":{{"range":{},"newText":{}}})",
          i > 0 ? "," : "", text_of(item.label), int(item.kind), item.rank, i, replaced,
          text_of(item.text.empty() ? item.label : item.text));
      for (const auto& [key, value] : {std::pair{"detail", &item.detail},
                                       {"documentation", &item.documentation},
                                       {"filterText", &item.filter}}) {
        if (!value->empty()) text += fmt::format(R"(,"{}":{})", key, text_of(*value));
      }
      text += '}';
    }
    return text + "]}";
  }

  static const Mark* mark_at(const Json& params, const Index& index) {
    return index.at(index.file.text.offset_of(position_from(params.at("position"))));
  }

  Json hover(const Json& params, const Index& index, Files& /*files*/) {
    const Mark* mark = mark_at(params, index);
    const Card card = mark != nullptr ? card_of(*mark, index.file, Types(document_of(params).analysis),
                                                workspace_.vocabulary())
                                      : Card();
    if (card.empty()) return nullptr;
    return {
        {"contents",
         {{"kind", takes_markdown_ ? "markdown" : "plaintext"}, {"value", card.written(takes_markdown_)}}},
        {"range", json_of(index.file.text.range_of(mark->span))}};
  }

  Json definition(const Json& params, const Index& index, Files& files) {
    const Mark* mark = mark_at(params, index);
    return mark != nullptr ? locations(definitions_of(*mark, index, files)) : Json::array();
  }

  Json references(const Json& params, const Index& index, Files& files) {
    const Mark* mark = mark_at(params, index);
    const bool with_definition = within(params, {"context", "includeDeclaration"}) == true;
    return mark != nullptr ? locations(references_to(*mark, index, files, with_definition)) : Json::array();
  }

  Json prepare_rename(const Json& params, const Index& index, Files& /*files*/) {
    const Mark* mark = mark_at(params, index);
    check_renamable(mark);
    return {{"range", json_of(index.file.text.range_of(mark->span))},
            {"placeholder", index.file.text.of(mark->span)}};
  }

  Json rename(const Json& params, const Index& index, Files& files) {
    const Mark* mark = mark_at(params, index);
    check_renamable(mark);
    std::string name = params.at("newName");
    if (name.starts_with('$')) name.erase(0, 1);
    Json changes = Json::object();
    for (const FileRange& place : lsp::rename(*mark, name, files))
      changes[uri_for(place.path)].push_back({{"range", json_of(place.range)}, {"newText", name}});
    return {{"changes", std::move(changes)}};
  }

  Json outline(const Json& params, const Index& index, Files& /*files*/) {
    std::map<const Symbol*, std::vector<const Symbol*>> children;
    for (const Symbol& symbol : index.symbols) {
      // What an alias brings in is written elsewhere.
      const bool is_written_here =
          symbol.parent == nullptr || (symbol.parent->span.begin < symbol.span.begin &&
                                       symbol.span.end <= symbol.parent->written.value->span.end);
      if (is_written_here && symbol.kind != Symbol::Kind::Parameter && symbol.kind != Symbol::Kind::Element)
        children[symbol.parent].push_back(&symbol);
    }
    const Text& text = index.file.text;
    Json top = Json::array();
    const std::function<void(const Symbol*, Json&)> list = [&](const Symbol* parent, Json& into) {
      std::ranges::sort(children[parent], {}, &Symbol::span);
      for (const Symbol* symbol : children[parent]) {
        const auto& [key, value, has_colon] = symbol->written;
        Json range = json_of(text.range_of({key->start, std::max(key->span.end, value->span.end)}));
        Json entry{{"name", symbol->name}, {"kind", number_of(*symbol)}};
        if (takes_tree_) {
          entry.update({{"detail", kind_text(*symbol)},
                        {"range", std::move(range)},
                        {"selectionRange", json_of(text.range_of(symbol->span))}});
          list(symbol, entry["children"] = Json::array());
        } else {
          entry["location"] = {{"uri", params.at("textDocument").at("uri")}, {"range", std::move(range)}};
          if (parent != nullptr) entry["containerName"] = parent->name;
        }
        into.push_back(std::move(entry));
        if (!takes_tree_) list(symbol, into);
      }
    };
    list(nullptr, top);
    return top;
  }

  Workspace workspace_;
  Stage stage_ = Stage::New;
  bool takes_markdown_ = false, takes_tree_ = false;
  /// Whether the client can show the library's groups, which are no files.
  bool shows_library_ = false;
  /// By URI: the diagnostics that the client has.
  std::map<std::string, Json> published_;
  std::vector<std::string> out_;
};

Server::Server(Options options) : session_(std::make_unique<Session>(std::move(options))) {}
Server::Server(Server&&) noexcept = default;
Server& Server::operator=(Server&&) noexcept = default;
Server::~Server() = default;

std::vector<std::string> Server::handle(std::string_view message) { return session_->handle(message); }

std::optional<int> Server::exit_status() const { return session_->exit_status; }

std::string Server::refusal(const std::string& reason) { return error_for(nullptr, invalid_request, reason); }

}  // namespace scree::lsp
