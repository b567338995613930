// The compiler's diagnostics, placed in the open documents, with the edits that their hints spell out.
#include <algorithm>

#include "core/base/text.hpp"
#include "runtime/document/expression.hpp"
#include "tools/lsp/features.hpp"

namespace scree::lsp {
namespace {

std::optional<Problem::Fix> fix_for(const Diagnostic& fault, const Text& text) {
  Span span = text.span_of(fault.location);
  const std::string_view hint = fault.hint;
  const auto after = [&](std::string_view lead) {
    return hint.starts_with(lead) ? hint.substr(lead.size()) : "";
  };
  if (const std::string_view rest = after("did you mean '"); !rest.empty()) {
    std::string_view wrong = text.of(span);
    for (; !wrong.empty() && std::string_view("$.'\"").find(wrong[0]) != std::string_view::npos; ++span.begin)
      wrong.remove_prefix(1);
    for (; wrong.ends_with('\'') || wrong.ends_with('"'); --span.end) wrong.remove_suffix(1);
    // The place may hold only a link to the wrong word.
    if (fault.message.find(fmt::format("'{}'", wrong)) == std::string::npos) return std::nullopt;
    const std::string right(rest.substr(0, rest.find("'?")));
    const bool is_safe =
        std::ranges::all_of(right, [](char c) { return c == '-' || c == '.' || is_name({&c, 1}); });
    if (!is_safe && span != text.span_of(fault.location)) return std::nullopt;
    return Problem::Fix{fmt::format("Change to '{}'", right), text.range_of(span),
                        is_safe ? right : json_quoted(right)};
  }
  if (const std::string link(after("a link starts with a dollar: "));
      link == "$" + std::string(text.of(span)))
    return Problem::Fix{fmt::format("Change to '{}'", link), text.range_of(span), link};
  if (const std::string_view quoted = after("put it in quotes: "); quoted == json_quoted(text.of(span)))
    return Problem::Fix{"Put it in quotes", text.range_of(span), std::string(quoted)};
  return std::nullopt;
}

/// The `type` through which the file reaches a group.
std::optional<Span> use_of(const File* group, const File& file, Files& files, std::set<const File*>& seen) {
  if (seen.size() > limits::nesting || !seen.insert(&file).second) return std::nullopt;
  const Index index(file, files);
  for (const Mark& mark : index.marks) {
    const File* used = mark.role == Mark::Role::Type ? mark.callee.group : nullptr;
    if (used != nullptr && (used == group || use_of(group, *used, files, seen))) return mark.span;
  }
  return std::nullopt;
}

class Placer {
 public:
  Placer(const OpenDocument& document, Files& files) : document_(document), files_(files) {}

  bool is_here(const Location& at) const {
    return at.file == document_.path || (!at.file.empty() && files_.workspace.find(at.file) == &document_);
  }

  Problem place(const Diagnostic& fault) const {
    Problem problem{.message = fault.message, .is_warning = fault.severity == Diagnostic::Severity::Warning};
    const Diagnostic::Note* use = nullptr;
    if (is_here(fault.location)) {
      problem.range = range_in(document_.text, fault.location);
      problem.fix = fix_for(fault, document_.text);
    } else {
      for (const Diagnostic::Note& note : fault.notes) use = is_here(note.location) ? &note : use;
      problem.range =
          use != nullptr ? range_in(document_.text, use->location) : range_of_use(fault.location.file);
      if (fault.location.line > 0) {
        const std::string& file = fault.location.file;
        problem.message =
            fmt::format("in {}:{}: {}", file.substr(file.rfind('/') + 1), fault.location.line, fault.message);
        relate(problem, {fault.location, fault.message});
      }
    }
    for (const Diagnostic::Note& note : fault.notes) {
      if (&note != use) relate(problem, note);
    }
    if (!fault.hint.empty()) problem.message += "\n" + fault.hint;
    return problem;
  }

 private:
  /// A fault at a line's end marks the last character, since an empty range would not show.
  static Range range_in(const Text& text, const Location& at) {
    Range range = text.range_of(text.span_of(at));
    if (range.start == range.end && range.start.character > 0) --range.start.character;
    return range;
  }

  void relate(Problem& problem, const Diagnostic::Note& note) const {
    if (note.location.line == 0) {
      problem.message += "\n" + note.message;
    } else if (is_here(note.location)) {
      problem.related.push_back({{document_.path, range_in(document_.text, note.location)}, note.message});
    } else if (const File* file = files_.find(note.location.file)) {
      problem.related.push_back({{file->path, range_in(file->text, note.location)}, note.message});
    }
  }

  /// A group's faults of syntax come with no note of its use.
  Range range_of_use(const std::string& path) const {
    std::set<const File*> seen;
    const File* group = files_.find(path);
    const auto span =
        group != nullptr ? use_of(group, *files_.find(document_.path), files_, seen) : std::nullopt;
    return document_.text.range_of(span.value_or(document_.text.line(0)));
  }

  const OpenDocument& document_;
  Files& files_;
};

}  // namespace

std::vector<Problem> problems_of(const OpenDocument& document, Files& files) {
  const Placer placer(document, files);
  std::vector<Problem> problems;
  const auto add = [&](Problem problem) {
    const auto is_same = [&](const Problem& known) {
      return known.range == problem.range && known.message == problem.message;
    };
    if (std::ranges::none_of(problems, is_same)) problems.push_back(std::move(problem));
  };
  for (const Diagnostic& fault : document.diagnostics) add(placer.place(fault));
  for (const auto& [identity, other] : files.workspace.documents) {
    for (const Diagnostic& fault : other.diagnostics) {
      if (&other != &document && placer.is_here(fault.location)) add(placer.place(fault));
    }
  }
  return problems;
}

}  // namespace scree::lsp
