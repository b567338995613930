// The documents that the client has open, over the files on the disk.
#pragma once

#include <map>
#include <set>

#include "core/base/execution.hpp"
#include "runtime/analyze/analysis.hpp"
#include "tools/lsp/server.hpp"
#include "tools/lsp/syntax.hpp"
#include "tools/lsp/vocabulary.hpp"

namespace scree::lsp {

struct OpenDocument {
  std::string uri, path;
  int64_t version = 0;
  Text text;
  std::vector<Diagnostic> diagnostics;
  /// Of the last text that was YAML, so that names keep their types while a line is half typed.
  Analysis analysis;
  /// The identities of the groups that it reads, or tries to.
  std::set<std::string> groups;
  /// Editors send every YAML file. One that is plainly something else gets no errors and no completion.
  bool is_foreign = false;
  bool was_checked_as_group = false;
  /// Whether a graph on the disk may use it. That is looked up only where it matters, and again after a save.
  std::optional<bool> is_named_nearby;
};

/// The same for every path that leads to one file.
std::string identity_of(const std::string& path);

class Workspace {
 public:
  explicit Workspace(Server::Options options);

  /// All other methods must be called from within this.
  void run(FunctionRef<void()> work) { execution_.run(work); }
  const Vocabulary& vocabulary();

  /// Throws Error if the file is not among those that may be opened.
  OpenDocument& open(const std::string& uri);
  /// Null unless it is open.
  OpenDocument* find(const std::string& path);
  /// Checks the documents that a change to this file bears on, or all if there is none.
  void check(const std::optional<std::string>& changed);
  /// As the document's own check would, were these the texts, by identity.
  Analysis analyze_with(const std::string& path, const std::map<std::string, std::string>& texts);

  bool may_open(const std::string& path) const;
  /// From the client, the library or the disk. Nothing if it cannot be read.
  std::optional<Text> read(const std::string& path);
  /// The other graphs, in the client's folders or around this one, whose text holds its name.
  std::vector<std::string> graphs_that_name(const std::string& path);

  /// By identity.
  std::map<std::string, OpenDocument> documents;
  std::vector<std::string> folders;

 private:
  std::optional<std::string> resolve(const std::string& path);
  std::set<std::string> graphs_near(const std::string& path) const;
  bool is_group(const std::string& identity) const;
  CompileOptions options_for(const std::string& identity) const;
  void check(const std::string& identity, OpenDocument& document);

  Server::Options options_;
  Execution execution_;
  std::optional<Vocabulary> vocabulary_;
  std::string first_opened_;
  std::map<std::string, std::string> trial_texts_;
  std::set<std::string> asked_for_;
};

/// A graph's text, made out.
struct File {
  File(std::string path, Text text);

  std::string path;
  Text text;
  SyntaxTree tree;
  /// The node that it is when it is used as a group.
  NodeType as_group;
};

/// The files that one request reads. Nothing outlasts the request, so nothing goes stale.
class Files {
 public:
  explicit Files(Workspace& workspace) : workspace(workspace) {}

  /// Null if it cannot be read.
  const File* find(const std::string& path);
  /// Puts a text in the place of a file that was not yet read.
  const File& put(const std::string& path, Text text);

  Workspace& workspace;

 private:
  std::map<std::string, std::unique_ptr<File>> by_identity_;
  std::map<std::string, const File*> by_path_;
};

}  // namespace scree::lsp
