// What the tests of baking share: a folder, graphs, and a comparison that owes nothing to the encoder.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <map>

#include "runtime/exec/instance.hpp"

namespace scree::test {

/// Boxes fall asleep on a floor, a joint breaks, and bodies are deleted and added, all within 60 frames.
extern const char* const collapse;

/// Every bit of the outputs on a frame, as text.
std::string outputs_at(Instance& instance, int frame);
/// How often a node has run. The instance must profile.
uint64_t runs_of(const Instance& instance, const std::string& label);
std::string warnings_of(const Instance& instance);
std::string replaced(std::string text, const std::string& old, const std::string& with);
bool has_engine(std::string_view name);

class InFolder : public testing::Test {
 protected:
  InFolder();
  ~InFolder() override;

  std::string read(const std::string& name) const;
  void write(const std::string& name, const std::string& bytes) const;
  /// The contents of the bake's files, by their paths from the folder.
  std::map<std::string, std::string> baked_files() const;

  /// As if the graph were a file in the folder. It profiles, and has `engine`.
  std::unique_ptr<Instance> open(const std::string& graph, BakeOptions bake,
                                 const CompileOptions& options = {}) const;
  std::unique_ptr<Instance> plain(const std::string& graph) const { return open(graph, {}); }
  std::unique_ptr<Instance> baking(const std::string& graph, bool replace_stale = false) const {
    return open(graph, {folder / "bake", replace_stale});
  }

  std::filesystem::path folder;
  std::string engine;
};

/// The text of the GraphError that evaluating raises; empty if there is none.
std::string refusal_of(Instance& instance, int frame);

}  // namespace scree::test
