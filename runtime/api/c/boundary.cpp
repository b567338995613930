#include "runtime/api/c/boundary.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

#include "runtime/api/standard.hpp"

namespace scree::c {
namespace {

static_assert(to_c(Type::String) == SCREE_STRING && to_c(Type::Graph) == SCREE_GRAPH);

constexpr const scree_diagnostic* no_diagnostics[] = {nullptr};

struct Failure {
  explicit Failure(const std::vector<Diagnostic>& faults) : diagnostics(faults) {
    for (const auto* each = diagnostics.data(); *each != nullptr; ++each)
      text.append(text.empty() ? "" : "\n").append((*each)->text);
  }
  DiagnosticList diagnostics;
  std::string text;
};

struct LastError {
  std::unique_ptr<Failure> failure;
  scree_error error{"", no_diagnostics};
  /// Tells a callback's own failure from an older one.
  uint64_t number = 0;
};
thread_local LastError last;

scree_status keep(scree_status status, FunctionRef<std::vector<Diagnostic>()> faults) noexcept {
  try {
    last.failure = std::make_unique<Failure>(faults());
    last.error = {last.failure->text.c_str(), last.failure->diagnostics.data()};
  } catch (...) {
    last.error = {"error: there is not enough memory", no_diagnostics};
  }
  ++last.number;
  return status;
}

scree_status keep(scree_status status, const char* message, const char* hint = "") noexcept {
  return keep(status, [&] { return std::vector<Diagnostic>{{{}, message, hint}}; });
}

}  // namespace

scree_status guarded(FunctionRef<void()> work) noexcept {
  try {
    work();
    return SCREE_OK;
  } catch (const GraphError& problem) {
    return keep(problem.stage == GraphError::Stage::Invalid ? SCREE_INVALID : SCREE_FAILED,
                [&] { return problem.diagnostics; });
  } catch (const Error& problem) {
    return keep(SCREE_INVALID, problem.what(), problem.hint().c_str());
  } catch (const Canceled& problem) {
    return keep(SCREE_CANCELED, problem.what());
  } catch (const std::bad_alloc&) {
    return keep(SCREE_FAILED, "there is not enough memory");
  } catch (const std::exception& problem) {
    return keep(SCREE_FAILED, problem.what());
  } catch (...) {
    return keep(SCREE_FAILED, "a callback threw an exception");
  }
}

void call_host(std::string_view who, FunctionRef<scree_status()> callback) {
  const uint64_t before = last.number;
  const scree_status status = callback();
  if (status == SCREE_OK) return;
  if (status == SCREE_CANCELED) throw Canceled();
  const scree_diagnostic* reason = last.number != before ? last.error.diagnostics[0] : nullptr;
  if (reason == nullptr) fail("{} failed", who);
  throw Error(fmt::format("{} failed: {}", who, reason->message), reason->hint);
}

void pour_into(scree_sink sink, void* context, std::string_view bytes) {
  given(sink, "sink");
  call_host("the sink", [&] { return sink(context, bytes.data(), bytes.size()); });
}

std::vector<std::string> texts_of(const char* const* list) {
  std::vector<std::string> texts;
  for (; list != nullptr && *list != nullptr; ++list) texts.emplace_back(*list);
  return texts;
}

void copy_growing(const void* from, void* to, size_t size, const char* name) {
  constexpr size_t largest = 4096;
  const size_t theirs = *static_cast<const size_t*>(from);
  if (theirs < sizeof(size_t) || theirs > largest || theirs % alignof(size_t) != 0)
    throw Error(fmt::format("a {} has the size {}", name, theirs), fmt::format("set it to sizeof({})", name));
  const auto* bytes = static_cast<const char*>(from);
  if (std::any_of(bytes + std::min(size, theirs), bytes + theirs, [](char byte) { return byte != 0; })) {
    throw Error(fmt::format("a {} has settings that Scree {} does not know", name, release_version()),
                "use a later release of the library");
  }
  std::memcpy(to, from, std::min(size, theirs));
}

Type type_from(scree_type type) {
  for (const TypeTraits& row : type_table) {
    if (row.number == type && can_be_socket(row.type)) return row.type;
  }
  fail("{} is not a scree_type", type);
}

const char* const* Texts::keep(const std::vector<std::string>& texts) {
  std::vector<const char*>& list = lists_.emplace_back();
  for (const std::string& text : texts) list.push_back(keep(text));
  list.push_back(nullptr);
  return list.data();
}

DiagnosticList::DiagnosticList(const std::vector<Diagnostic>& diagnostics) {
  for (const Diagnostic& each : diagnostics) {
    List<scree_diagnostic>& notes = notes_.emplace_back();
    for (const Diagnostic::Note& note : each.notes)
      notes.add(convert(note.location, note.message, "", note.message));
    list_.add(convert(each.location, each.message, each.hint, to_text(each))).notes = notes.data();
  }
}

scree_diagnostic DiagnosticList::convert(const Location& at, const std::string& message,
                                         const std::string& hint, std::string text) {
  if (text.ends_with('\n')) text.pop_back();
  return {.text = texts_.keep(std::move(text)),
          .message = texts_.keep(message),
          .hint = texts_.keep(hint),
          .file = texts_.keep(at.file),
          .line = at.line,
          .column = at.column,
          .notes = no_diagnostics};
}

}  // namespace scree::c

using namespace scree::c;

const char* scree_version() { return scree::release_version(); }

const scree_error* scree_last_error() { return &last.error; }

scree_status scree_fail(const char* message, const char* hint) {
  return keep(SCREE_FAILED, message != nullptr ? message : "no reason was given",
              hint != nullptr ? hint : "");
}
