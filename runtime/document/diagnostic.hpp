// Errors and warnings about a graph, with the places that they concern.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace scree {

struct Source {
  std::string path;
  /// UTF-8, with line feeds.
  std::string text;
};

/// The groups of the library are no files, and have paths in this folder.
inline constexpr std::string_view library_folder = "<library>/";
inline std::string library_path(std::string_view group) {
  return std::string(library_folder).append(group) + ".yaml";
}
inline bool is_in_library(std::string_view path) { return path.starts_with(library_folder); }

/// A stretch of a source, which must outlive it.
struct Place {
  const Source* source = nullptr;
  uint32_t offset = 0;
  uint32_t length = 0;
  bool operator==(const Place&) const = default;
};

/// A place spelled out, so that it needs no source. Lines and columns count from 1; 0 is unknown.
struct Location {
  Location() = default;
  Location(Place place);

  std::string file;
  int line = 0;
  int column = 0;
  /// The source line, shortened if it is long, and under it the marks that point at the place.
  std::string excerpt;
  std::string marks;
};

struct Diagnostic {
  enum class Severity : uint8_t { Error, Warning };
  struct Note {
    Location location;
    std::string message;
  };

  Location location;
  std::string message;
  std::string hint;
  std::vector<Note> notes;
  Severity severity = Severity::Error;
};

/// As a compiler prints it: `file:line:column: error: ...`, the source line, notes and the hint.
std::string to_text(const Diagnostic& diagnostic);
/// The first line of that.
std::string headline(const Diagnostic& diagnostic);

/// The same warning with another count or frame number in it is no news, and has the same topic.
std::string topic_of(std::string_view message);

/// A graph, or its run, failed. `what` is the text of all the diagnostics.
class GraphError : public std::runtime_error {
 public:
  enum class Stage : uint8_t {
    Invalid,  ///< The graph or its inputs are wrong, and nothing ran.
    Running,
  };

  GraphError(Stage stage, std::vector<Diagnostic> diagnostics);

  Stage stage;
  std::vector<Diagnostic> diagnostics;
};

/// Collects a graph's errors, so that they are all reported together.
class Report {
 public:
  /// Ignores a repeat. Throws GraphError once there are too many to read.
  void add(Diagnostic diagnostic);
  void error(Place place, std::string message, std::string hint = {}) {
    add({place, std::move(message), std::move(hint)});
  }
  /// For a fault after which there is no going on.
  [[noreturn]] void stop(Place place, std::string message, std::string hint = {});

  size_t size() const { return diagnostics_.size(); }
  /// Takes back all but the first `size` and the lasting ones, before work is done again.
  void truncate(size_t size);
  /// Marks those after the first `size` as found by work that is done only once.
  void make_lasting(size_t size);
  /// Adds a note to those after the first `size`.
  void add_note(size_t size, const Diagnostic::Note& note);
  /// In the order of their places.
  std::vector<Diagnostic> sorted() const;
  void throw_if_any();

 private:
  [[noreturn]] void raise();

  std::vector<Diagnostic> diagnostics_;
  std::vector<bool> lasting_;
};

}  // namespace scree
