// The handle of a program.
#pragma once

#include "core/base/execution.hpp"
#include "runtime/api/c/value.hpp"
#include "runtime/compile/program.hpp"

struct scree_program {
  scree_program(std::shared_ptr<const scree::Program> compiled, scree::FileResolver resolver);

  std::shared_ptr<const scree::Program> program;
  /// Its instances read their files through it too.
  scree::FileResolver resolver;
  scree_program_info info{};

 private:
  scree::c::Texts texts_;
  scree::c::List<scree_parameter> inputs_, outputs_;
  scree::c::List<scree_source> sources_;
  std::deque<scree_value> defaults_;
};
