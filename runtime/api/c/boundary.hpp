// What happens where C meets C++: exceptions become statuses and back, and arguments are checked.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/function_ref.hpp"
#include "core/geometry/type.hpp"
#include "runtime/document/diagnostic.hpp"
#include "scree/scree.h"

namespace scree::c {

/// Runs the work, and keeps whatever it throws as the thread's last error.
scree_status guarded(FunctionRef<void()> work) noexcept;

/// Throws unless the host's callback succeeds: its own reason if it gave one, else that `who` failed.
void call_host(std::string_view who, FunctionRef<scree_status()> callback);

void pour_into(scree_sink sink, void* context, std::string_view bytes);

template <class T>
T* given(T* pointer, const char* argument) {
  if (pointer == nullptr) fail("the argument '{}' is null", argument);
  return pointer;
}

/// Where a result goes. It is cleared, so that a failure leaves nothing to free.
template <class T>
T& result(T* pointer, const char* argument) {
  return *given(pointer, argument) = T{};
}

inline std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }
std::vector<std::string> texts_of(const char* const* list);

void copy_growing(const void* from, void* to, size_t size, const char* name);
/// A struct that starts with its size, from a host that was built against any release.
template <class T>
T grown(const T* from, const char* name) {
  T to{};
  if (from != nullptr) copy_growing(from, &to, sizeof to, name);
  return to;
}

Type type_from(scree_type type);
constexpr scree_type to_c(Type type) { return traits_of(type).number; }

/// Items that stay where they are, and the list of pointers to them that C reads.
template <class T>
class List {
 public:
  T& add(const T& item) {
    pointers_.insert(pointers_.end() - 1, &items_.emplace_back(item));
    return items_.back();
  }
  const T* const* data() const { return pointers_.data(); }

 private:
  std::deque<T> items_;
  std::vector<const T*> pointers_{nullptr};
};

/// Keeps the texts that C structs point to.
class Texts {
 public:
  const char* keep(std::string text) { return texts_.emplace_back(std::move(text)).c_str(); }
  const char* const* keep(const std::vector<std::string>& texts);

 private:
  std::deque<std::string> texts_;
  std::deque<std::vector<const char*>> lists_;
};

class DiagnosticList {
 public:
  explicit DiagnosticList(const std::vector<Diagnostic>& diagnostics);
  const scree_diagnostic* const* data() const { return list_.data(); }

 private:
  scree_diagnostic convert(const Location& at, const std::string& message, const std::string& hint,
                           std::string text);

  Texts texts_;
  List<scree_diagnostic> list_;
  std::deque<List<scree_diagnostic>> notes_;
};

}  // namespace scree::c
