// A run of Qhull on points in space.
#pragma once

#include <libqhull_r/qhull_ra.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/platform/file.hpp"

namespace scree {

class Qhull {
 public:
  /// Three coordinates for each point. They must outlive it.
  Qhull(std::span<double> coordinates, std::string options)
      : messages_(platform::stream_into(message_text_)) {
    qh_zero(state(), messages_);
    ok_ = qh_new_qhull(state(), 3, static_cast<int>(coordinates.size() / 3), coordinates.data(), False,
                       options.data(), nullptr, messages_) == 0;
  }
  ~Qhull() {
    int pieces_left = 0, bytes_left = 0;
    qh_freeqhull(state(), False);
    qh_memfreeshort(state(), &pieces_left, &bytes_left);
    std::fclose(messages_);
  }
  Qhull(const Qhull&) = delete;
  Qhull& operator=(const Qhull&) = delete;

  qhT* state() const { return state_.get(); }
  int32_t index_of(vertexT* vertex) const { return qh_pointid(state(), vertex->point); }

  /// None if it failed.
  std::vector<facetT*> facets() const {
    std::vector<facetT*> all;
    for (facetT* facet = state_->facet_list; ok_ && facet != nullptr && facet->next != nullptr;
         facet = facet->next) {
      all.push_back(facet);
    }
    return all;
  }

  /// The indices of the points on the hull, in rising order. None if it failed.
  std::vector<int32_t> corners() const {
    std::vector<int32_t> indices;
    for (vertexT* vertex = state_->vertex_list; ok_ && vertex != nullptr && vertex->next != nullptr;
         vertex = vertex->next) {
      indices.push_back(index_of(vertex));
    }
    std::sort(indices.begin(), indices.end());
    return indices;
  }

 private:
  std::unique_ptr<qhT> state_ = std::make_unique<qhT>();
  /// Qhull would otherwise print its remarks.
  std::array<char, 256> message_text_{};
  std::FILE* messages_;
  bool ok_ = false;
};

}  // namespace scree
