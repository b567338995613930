// A folder to read and write in, and small scenes.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/base/execution.hpp"
#include "core/geometry/material.hpp"
#include "core/io/read.hpp"
#include "core/io/write.hpp"
#include "core/shape/shape.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/geometry.hpp"

namespace scree::test {

class Files : public testing::Test {
 protected:
  Files();
  ~Files() override;

  std::string path(const std::string& name) const { return folder_ + '/' + name; }
  void save(const std::string& name, std::string_view bytes) const;
  std::string contents(const std::string& name) const;
  std::set<std::string> listing() const;

  Geometry load(const std::string& name, const io::ReadOptions& options = {}) const {
    return io::read_geometry(path(name), options);
  }
  /// The one component of a file with these contents.
  Component parse(const std::string& name, std::string_view bytes, const io::ReadOptions& options = {}) const;
  /// The error that such a file gives, which must name it.
  std::string refusal(const std::string& name, std::string_view bytes) const;
  /// The frames count from 1.
  void write(const std::string& name, const std::vector<Geometry>& frames,
             const io::WriteOptions& options = {}) const;

  std::string warnings;

 private:
  std::string folder_;
  Execution execution_;
  Execution::Scope scope_{execution_};
};

template <class T>
std::vector<T> attribute(const Component& component, std::string_view name, Domain domain = Domain::Point) {
  const Array* array = component[domain].find(name);
  if (array == nullptr || array->type() != type_of<T>)
    throw std::logic_error(std::string(name) + " is absent or of another type");
  return values_of<T>(*array);
}

template <class T>
std::string bytes_of(std::initializer_list<T> values) {
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

Component points_at(const std::vector<Vector>& positions, ComponentKind kind = ComponentKind::Points);
/// Bodies of one shape, whose ids count from 0.
Component bodies_at(const std::vector<Vector>& positions, Shape::Kind kind = Shape::Kind::Box,
                    Vector size = {1, 1, 1});
/// A PNG of one pixel.
std::shared_ptr<const Image> image_of(uint8_t red, uint8_t green, uint8_t blue);

}  // namespace scree::test
