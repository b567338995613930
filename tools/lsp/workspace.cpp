#include "tools/lsp/workspace.hpp"

#include <algorithm>
#include <filesystem>

#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "runtime/compile/ownership.hpp"
#include "runtime/document/expression.hpp"

namespace scree::lsp {

namespace fs = std::filesystem;

namespace {

bool looks_like_graph(const Text& text, const Vocabulary& vocabulary) {
  const SyntaxTree tree(text.str());
  const std::vector<Syntax::Entry> entries = tree.root->mapping();
  const auto has = [&](std::string_view key) {
    return std::ranges::any_of(entries, [&](const Syntax::Entry& entry) { return entry.key->text == key; });
  };
  return has("scree") || (has("nodes") && has("outputs")) ||
         std::ranges::all_of(entries, [&](const Syntax::Entry& entry) {
           return !entry.has_colon || find_socket(vocabulary.graph.inputs, entry.key->text) != nullptr;
         });
}

/// Not as the end of a longer name.
bool holds_name(std::string_view text, std::string_view name) {
  for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    if (at == 0 || !is_name(text.substr(at - 1, 1))) return true;
  }
  return false;
}

}  // namespace

std::string identity_of(const std::string& path) {
  if (is_in_library(path)) return path;
  std::error_code problem;
  const fs::path real = fs::weakly_canonical(path, problem);
  return problem ? path : real.string();
}

Workspace::Workspace(Server::Options options)
    : options_(std::move(options)),
      execution_({.threads = 1, .resolver = [this](const std::string& path) { return resolve(path); }}) {}

const Vocabulary& Workspace::vocabulary() {
  if (!vocabulary_) vocabulary_.emplace(options_.registry);
  return *vocabulary_;
}

bool Workspace::may_open(const std::string& path) const {
  return is_in_library(path) || !options_.may_open || options_.may_open(path);
}

OpenDocument& Workspace::open(const std::string& uri) {
  const std::string path = path_of(uri), identity = identity_of(path);
  if (!may_open(path)) fail("'{}' is not the graph or one of its groups", path);
  if (first_opened_.empty()) first_opened_ = identity;
  return documents[identity] = {uri, path};
}

OpenDocument* Workspace::find(const std::string& path) {
  const auto found = documents.find(identity_of(path));
  return found != documents.end() ? &found->second : nullptr;
}

std::optional<std::string> Workspace::resolve(const std::string& path) {
  const std::string identity = identity_of(path);
  asked_for_.insert(identity);
  if (const auto trial = trial_texts_.find(identity); trial != trial_texts_.end()) return trial->second;
  if (const auto open = documents.find(identity); open != documents.end()) return open->second.text.str();
  if (std::error_code ignored; !may_open(path) && fs::exists(path, ignored))
    throw Unreadable(path, "it is not a group of the graph as that was last saved");
  return std::nullopt;
}

std::optional<Text> Workspace::read(const std::string& path) try {
  if (const OpenDocument* document = find(path)) return document->text;
  if (is_in_library(path)) {
    const auto found = options_.registry->groups().find(fs::path(path).stem().string());
    return found != options_.registry->groups().end() ? std::optional(Text(found->second)) : std::nullopt;
  }
  std::string converted;
  return Text(decode_text(read_file(path, limits::graph_file_bytes).view(), converted));
} catch (const Error&) {
  return std::nullopt;
}

bool Workspace::is_group(const std::string& identity) const {
  const auto own = documents.find(identity);
  if (own != documents.end() && own->second.is_named_nearby == true) return true;
  return is_in_library(identity) || std::ranges::any_of(documents, [&](const auto& other) {
           return other.first != identity && other.second.groups.contains(identity);
         });
}

CompileOptions Workspace::options_for(const std::string& identity) const {
  CompileOptions options = identity == first_opened_ ? options_.compile : CompileOptions();
  // A group's world comes from its caller, whose check covers what is left out here.
  options.interface_only = is_group(identity);
  return options;
}

void Workspace::check(const std::string& identity, OpenDocument& document) {
  const CompileOptions options = options_for(identity);
  asked_for_.clear();
  const bool is_first = document.analysis.program == nullptr;
  Analysis analysis = analyze(document.text.str(), document.path, options_.registry, options, is_first);
  document.is_foreign = !analysis.diagnostics.empty() && !options.interface_only &&
                        !looks_like_graph(document.text, vocabulary());
  document.diagnostics = document.is_foreign ? std::vector<Diagnostic>() : analysis.diagnostics;
  document.was_checked_as_group = options.interface_only;
  const auto lacks_world = [](const Diagnostic& fault) {
    return fault.message.starts_with(no_world_reaches);
  };
  std::set<std::string> groups = std::move(asked_for_);
  if (!document.is_named_nearby && std::ranges::any_of(document.diagnostics, lacks_world))
    document.is_named_nearby =
        options_.registry->groups().contains(fs::path(document.path).stem().string()) ||
        !graphs_that_name(document.path).empty();
  if (!is_first && analysis.definitions.empty() && !analysis.diagnostics.empty()) return;
  document.analysis = std::move(analysis);
  document.groups = std::move(groups);
}

void Workspace::check(const std::optional<std::string>& changed) {
  const std::string cause = changed ? identity_of(*changed) : "";
  for (auto& [identity, document] : documents) {
    if (!changed) document.is_named_nearby.reset();
    if (!changed || identity == cause || document.groups.contains(cause)) check(identity, document);
  }
  for (auto& [identity, document] : documents) {
    if (document.was_checked_as_group != is_group(identity)) check(identity, document);
  }
}

Analysis Workspace::analyze_with(const std::string& path, const std::map<std::string, std::string>& texts) {
  const std::string identity = identity_of(path);
  const auto own = texts.find(identity);
  const std::string text = own != texts.end() ? own->second : read(path).value_or(Text()).str();
  trial_texts_ = texts;
  const std::shared_ptr<void> restore(nullptr, [&](void*) { trial_texts_.clear(); });
  return analyze(text, path, options_.registry, options_for(identity), false);
}

std::set<std::string> Workspace::graphs_near(const std::string& path) const {
  // A client may give a home folder as its own, and a rename must not wait for all of it.
  constexpr size_t most_entries = 50'000;
  std::set<std::string> found;
  for (const auto& [identity, document] : documents) {
    found.insert(document.path);
    found.insert(document.groups.begin(), document.groups.end());
  }
  // Groups often lie in a folder below their users, so the one above is read too, but not its other folders.
  const fs::path folder = fs::path(path).parent_path(), above = folder.parent_path();
  std::vector<fs::path> pending(folders.begin(), folders.end());
  if (!is_in_library(path)) pending.insert(pending.begin(), {folder, above});
  std::set<fs::path> seen;
  for (size_t next = 0, entries = 0; next < pending.size() && entries < most_entries; ++next) {
    if (!seen.insert(pending[next]).second) continue;
    std::error_code problem, ignored;
    for (fs::directory_iterator each(pending[next], problem), end; !problem && each != end;
         each.increment(problem)) {
      ++entries;
      const std::string name = each->path().filename(), extension = extension_of(name);
      if (name.starts_with('.') || name == "node_modules") continue;
      const bool descends = pending[next] != above || std::ranges::count(folders, above.string()) > 0;
      if (descends && each->is_directory(ignored) && !each->is_symlink(ignored))
        pending.push_back(each->path());
      if ((extension == "yaml" || extension == "yml") && may_open(each->path())) found.insert(each->path());
    }
  }
  return found;
}

std::vector<std::string> Workspace::graphs_that_name(const std::string& path) {
  const std::string name = is_in_library(path) ? fs::path(path).stem() : fs::path(path).filename();
  std::vector<std::string> found;
  for (const std::string& other : graphs_near(path)) {
    const std::optional<Text> text = read(other);
    if (text && holds_name(text->str(), name) && identity_of(other) != identity_of(path))
      found.push_back(other);
  }
  return found;
}

File::File(std::string own_path, Text own_text)
    : path(std::move(own_path)), text(std::move(own_text)), tree(text.str()) {
  const Syntax& root = *tree.root;
  as_group = {.name = fs::path(path).filename(), .category = "Group", .summary = root["description"].text};
  for (const auto& [key, declaration, has_colon] : root["inputs"].mapping()) {
    const Syntax& fallback = (*declaration)["default"];
    Socket& socket = as_group.inputs.emplace_back(Socket{.name = key->text,
                                                         .type = type_named((*declaration)["type"].text),
                                                         .field = (*declaration)["field"].text == "true",
                                                         .description = (*declaration)["description"].text});
    if (fallback.kind != Syntax::Kind::Empty) socket.fallback = std::string(text.of(fallback.span));
    for (const Syntax* choice : (*declaration)["choices"].items)
      socket.choices.push_back(choice->resolved().text);
  }
  for (const Syntax::Entry& output : root["outputs"].mapping())
    as_group.outputs.push_back({.name = output.key->text});
}

const File* Files::find(const std::string& path) {
  const auto [known, is_new] = by_path_.try_emplace(path);
  if (!is_new) return known->second;
  if (const auto same = by_identity_.find(identity_of(path)); same != by_identity_.end())
    return known->second = same->second.get();
  std::optional<Text> text = workspace.read(path);
  return known->second = text ? &put(path, std::move(*text)) : nullptr;
}

const File& Files::put(const std::string& path, Text text) {
  return *(by_identity_[identity_of(path)] = std::make_unique<File>(path, std::move(text)));
}

}  // namespace scree::lsp
