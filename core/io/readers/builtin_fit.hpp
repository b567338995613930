// What becomes of values that a file gives under the name of a built-in attribute. Those that do not fit it
// are kept as NAME_value, with a warning.
#pragma once

#include <optional>

#include "core/geometry/builtin.hpp"
#include "core/io/readers/readers.hpp"

namespace scree::io {

/// Whether values of this type may become the built-in. Floats become ints or bools only if they prove whole.
bool may_fit(Type type, const Builtin& attribute, Domain domain);

/// The values in the type of the built-in with this name, if there is one. Nothing if they do not fit.
std::optional<Array> fitted(std::string_view name, const Array& values, Domain domain);

/// The name for values that do not fit.
inline std::string misfit_name(const std::string& name) { return name + "_value"; }
void warn_of_misfit(const Source& source, std::string_view heading, std::string_view builtin_name,
                    const std::string& name, Type type);

/// Values for points, under the name that they get. `is_taken` says that the file gives the built-in another
/// way.
Attributes::Entry fit_to_points(const Source& source, const std::string& name, const Array& values,
                                bool is_taken);

}  // namespace scree::io
