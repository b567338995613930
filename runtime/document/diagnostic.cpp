#include "runtime/document/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "core/base/text.hpp"
#include "runtime/document/limits.hpp"

namespace scree {
namespace {

/// A graph's text must not steer the terminal that shows it.
std::string printable(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (static_cast<uint8_t>(c) < 0x20 || c == 0x7F) c = ' ';
  }
  return result;
}

std::string first_line(const Location& at, std::string_view kind, std::string_view message) {
  const std::string where = at.line > 0        ? fmt::format("{}:{}:{}: ", at.file, at.line, at.column)
                            : !at.file.empty() ? at.file + ": "
                                               : "";
  return printable(fmt::format("{}{}: {}", where, kind, message));
}

std::string excerpt_lines(const Location& at) {
  return at.line > 0 ? fmt::format("{:5} | {}\n      | {}\n", at.line, at.excerpt, at.marks) : "";
}

std::string all_text(const std::vector<Diagnostic>& diagnostics) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) text += to_text(diagnostic);
  return text;
}

}  // namespace

Location::Location(Place place) {
  if (place.source == nullptr) return;
  file = place.source->path;
  const std::string_view text = place.source->text;
  const size_t at = std::min<size_t>(place.offset, text.ends_with('\n') ? text.size() - 1 : text.size());
  const size_t line_begin = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
  const size_t line_end = std::min(text.find('\n', at), text.size());
  line = static_cast<int>(std::count(text.begin(), text.begin() + line_begin, '\n')) + 1;
  column = static_cast<int>(character_count(text.substr(line_begin, at - line_begin))) + 1;

  constexpr size_t reach = 120;
  size_t begin = at - std::min(at - line_begin, reach), end = std::min(line_end, at + reach);
  while (begin < at && continues_character(text[begin])) ++begin;
  while (end < line_end && continues_character(text[end])) ++end;
  const std::string_view lead = begin > line_begin ? "..." : "";
  excerpt =
      fmt::format("{}{}{}", lead, printable(text.substr(begin, end - begin)), end < line_end ? "..." : "");
  const size_t width = character_count(text.substr(at, std::min<size_t>(place.length, end - at)));
  marks = std::string(lead.size() + character_count(text.substr(begin, at - begin)), ' ') + '^' +
          std::string(std::max<size_t>(width, 1) - 1, '~');
}

std::string headline(const Diagnostic& diagnostic) {
  const bool is_error = diagnostic.severity == Diagnostic::Severity::Error;
  return first_line(diagnostic.location, is_error ? "error" : "warning", diagnostic.message);
}

std::string to_text(const Diagnostic& diagnostic) {
  std::string text = headline(diagnostic) + '\n' + excerpt_lines(diagnostic.location);
  for (const Diagnostic::Note& note : diagnostic.notes) {
    text += first_line(note.location, "note", note.message) + '\n' + excerpt_lines(note.location);
  }
  if (!diagnostic.hint.empty()) text += "hint: " + printable(diagnostic.hint) + '\n';
  return text;
}

std::string topic_of(std::string_view message) {
  constexpr size_t digits_of_a_frame = 3;
  std::string topic;
  bool quoted = false;
  for (size_t at = 0; at < message.size();) {
    const size_t end =
        std::min(message.find_first_not_of(quoted ? "0123456789" : "0123456789.s", at), message.size());
    if (quoted && end - at < digits_of_a_frame) topic += message.substr(at, end - at);
    topic += message.substr(end, 1);
    quoted = quoted != message.substr(end).starts_with('\'');
    at = end + 1;
  }
  return topic;
}

GraphError::GraphError(Stage stage, std::vector<Diagnostic> diagnostics)
    : std::runtime_error(all_text(diagnostics)), stage(stage), diagnostics(std::move(diagnostics)) {}

void Report::add(Diagnostic diagnostic) {
  const std::string line = headline(diagnostic);
  for (const Diagnostic& known : diagnostics_) {
    if (known.location.line == diagnostic.location.line && headline(known) == line) return;
  }
  diagnostics_.push_back(std::move(diagnostic));
  lasting_.push_back(false);
  if (diagnostics_.size() < limits::errors) return;
  diagnostics_.back().notes.push_back({{}, fmt::format("checking stopped after {} errors", limits::errors)});
  raise();
}

void Report::stop(Place place, std::string message, std::string hint) {
  error(place, std::move(message), std::move(hint));
  raise();
}

void Report::truncate(size_t size) {
  for (size_t i = diagnostics_.size(); i-- > size;) {
    if (lasting_[i]) continue;
    diagnostics_.erase(diagnostics_.begin() + static_cast<ptrdiff_t>(i));
    lasting_.erase(lasting_.begin() + static_cast<ptrdiff_t>(i));
  }
}

void Report::make_lasting(size_t size) {
  std::fill(lasting_.begin() + static_cast<ptrdiff_t>(size), lasting_.end(), true);
}

void Report::throw_if_any() {
  if (!diagnostics_.empty()) raise();
}

void Report::add_note(size_t size, const Diagnostic::Note& note) {
  constexpr size_t most = 4;
  for (size_t i = size; i < diagnostics_.size(); ++i) {
    // The outermost is in what the user was writing, so it is always kept.
    if (diagnostics_[i].notes.size() >= most) diagnostics_[i].notes.pop_back();
    diagnostics_[i].notes.push_back(note);
  }
}

std::vector<Diagnostic> Report::sorted() const {
  std::vector<Diagnostic> all = diagnostics_;
  std::stable_sort(all.begin(), all.end(), [](const Diagnostic& a, const Diagnostic& b) {
    return std::tie(a.location.file, a.location.line, a.location.column) <
           std::tie(b.location.file, b.location.line, b.location.column);
  });
  return all;
}

void Report::raise() { throw GraphError(GraphError::Stage::Invalid, sorted()); }

}  // namespace scree
