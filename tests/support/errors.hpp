// Checks on the messages of errors.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "core/base/error.hpp"
#include "core/base/function_ref.hpp"

namespace scree::test {

/// The message and the hint of the Error that the work raises; empty if it raises none.
inline std::string error_of(FunctionRef<void()> work) {
  try {
    work();
  } catch (const Error& error) {
    return std::string(error.what()) + "\n" + error.hint();
  }
  return {};
}

inline testing::AssertionResult mentions(const std::string& text, std::string_view part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "'" << part << "' is not in '" << text << "'";
}

}  // namespace scree::test
