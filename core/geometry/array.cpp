#include "core/geometry/array.hpp"

#include <algorithm>
#include <cstring>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/base/hash.hpp"
#include "core/base/ownership.hpp"
#include "core/base/parallel.hpp"

namespace scree {
namespace {

/// Planes a multiple of 4 KiB apart would compete for the same cache sets.
size_t stride_for(size_t size) {
  const size_t stride = Array::padded(size);
  return stride % 1024 == 0 ? stride + 4 * Array::padding : stride;
}

void copy_words(const Word* from, Word* to, size_t count) {
  parallel_for(count, 8 * light_grain,
               [&](size_t begin, size_t end) { std::copy(from + begin, from + end, to + begin); });
}

}  // namespace

/// A table as it was given, or one that `extend` can go on with while the array has that version.
struct Array::Rows {
  Table given;
  std::optional<TableBuilder> growing;
  uint64_t version = 0;
};

void check_element_count(double count) {
  if (count > double(max_elements)) {
    fail("{:.0f} elements are past the limit of {} in one domain", count, max_elements);
  }
}

Array::Array(Type type, size_t size) : size_(size), stride_(stride_for(size)), type_(type) {
  check_element_count(double(size));
  buffer_ = Buffer(stride_ * plane_count(type) * sizeof(Word));
  // Kernels run over the padding too, where stale bits could be slow denormals or wild indices.
  for (int p = 0; p < plane_count(type); ++p) {
    std::fill_n(buffer_.data<Word>() + p * stride_ + size, stride_ - size, 0);
  }
}

Array Array::filled(Type type, size_t size, Words value) {
  Array array(type, size);
  Word* out = array.edit_plane();
  parallel_for(size, 4 * light_grain, [&](size_t begin, size_t end) {
    for (int p = 0; p < plane_count(type); ++p)
      std::fill_n(out + p * array.stride_ + begin, end - begin, value[p]);
  });
  return array;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): once for a whole array.
Array Array::filled(Type type, size_t size, ObjectPtr object) {
  TableBuilder rows(type);
  Array array = filled(type, size, Words{rows.row_of(object)});
  array.set_table(rows.table());
  return array;
}

Array Array::counting(size_t size, int32_t first) {
  Array array(Type::Int, size);
  Word* out = array.edit_plane();
  parallel_for(size, 4 * light_grain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) out[i] = Word(first) + Word(i);
  });
  return array;
}

Array Array::of(const std::vector<std::string>& texts) {
  Array array(Type::String, texts.size());
  TableBuilder rows(Type::String);
  std::transform(texts.begin(), texts.end(), array.edit_plane(),
                 [&](const std::string& text) { return rows.row_of(std::string_view(text)); });
  array.set_table(rows.table());
  return array;
}

Words Array::words(size_t i) const {
  Words value{};
  for (int p = 0; p < plane_count(type_); ++p) value[p] = plane(p)[i];
  return value;
}

const Table& Array::table() const {
  static const Table only_null{nullptr};
  return !rows_ ? only_null : rows_->growing ? rows_->growing->table() : rows_->given;
}

void Array::set_table(Table table) {
  own();
  rows_ = std::make_shared<Rows>(Rows{std::move(table)});
}

std::string_view Array::text(size_t i) const {
  const Text* text = object<Text>(i);
  return text != nullptr ? std::string_view(text->value) : std::string_view();
}

void Array::reallocate(size_t stride) {
  Buffer copy(stride * plane_count(type_) * sizeof(Word));
  for (int p = 0; p < plane_count(type_); ++p)
    copy_words(plane(p), copy.data<Word>() + p * stride, padded(size_));
  buffer_ = std::move(copy);
  stride_ = stride;
}

void Array::own() {
  if (buffer_.users() <= 1) return buffer_.mark_changed();
  reallocate(stride_);
  Execution::current().counters.bytes_copied += size_ * plane_count(type_) * sizeof(Word);
}

Array::Tail Array::extend(size_t count) {
  const size_t old_size = size_, size = size_ + count;
  check_element_count(double(size));
  const bool is_own = buffer_.users() == 1;
  const bool rows_go_on = rows_ && is_sole_owner(rows_) && rows_->growing && rows_->version == version();
  if (is_own && padded(size) <= stride_) {
    buffer_.mark_changed();
  } else {
    // Most arrays are joined once, and get no room to spare.
    reallocate(stride_for(is_own && extended_ ? std::max(size, old_size + old_size / 2) : size));
  }
  Word* first = buffer_.data<Word>();
  if (!is_plain(type_)) {
    if (!rows_go_on) {
      auto rows = std::make_shared<Rows>();
      rows->growing.emplace(type_).rows_of(*this, first);
      rows_ = std::move(rows);
    }
    rows_->version = version();
  }
  for (int p = 0; p < plane_count(type_); ++p)
    std::fill_n(first + p * stride_ + size, padded(size) - size, 0);
  size_ = size;
  extended_ = old_size > 0;
  return {first + old_size, stride_, is_plain(type_) ? nullptr : &*rows_->growing};
}

Word TableBuilder::row_of(const ObjectPtr& object) {
  if (!object) return 0;
  const auto next = static_cast<Word>(table_.size());
  Word row = 0;
  if (type_ != Type::String) {
    row = objects_.try_emplace(object.get(), next).first->second;
  } else if (const std::string& text = static_cast<const Text&>(*object).value; !text.empty()) {
    row = texts_.try_emplace(text, next).first->second;
  }
  if (row == next) table_.push_back(object);
  return row;
}

Word TableBuilder::row_of(std::string_view text) {
  if (text.empty()) return 0;
  const auto found = texts_.find(text);
  return found != texts_.end() ? found->second : row_of(std::make_shared<const Text>(std::string(text)));
}

void TableBuilder::rows_of(const Array& array, Word* out) {
  const Table& table = array.table();
  const std::span old_rows(array.plane(), array.size());
  // A few elements that were picked from many still have the whole table.
  if (old_rows.size() < table.size()) {
    std::ranges::transform(old_rows, out, [&](Word row) { return row_of(table[row]); });
    return;
  }
  constexpr Word unseen = UINT32_MAX;
  std::vector<Word> new_rows(table.size(), unseen);
  std::ranges::transform(old_rows, out, [&](Word row) {
    if (new_rows[row] == unseen) new_rows[row] = row_of(table[row]);
    return new_rows[row];
  });
}

Array array_of_rows(Type type, std::span<const Word> rows, Table table) {
  Array array(type, rows.size());
  std::ranges::copy(rows, array.edit_plane());
  array.set_table(std::move(table));
  return array;
}

Array gather(const Array& source, std::span<const int32_t> indices) {
  Array result(source.type(), indices.size());
  result.share_table(source);
  Word* first = result.edit_plane();
  // A plane at a time, so that the scattered reads have one plane to keep in cache.
  for (int p = 0; p < plane_count(source.type()); ++p) {
    const Word* from = source.plane(p);
    Word* to = first + p * result.stride();
    parallel_for(indices.size(), light_grain, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) to[i] = from[indices[i]];
    });
  }
  return result;
}

Array widen(const Array& source, Type type) {
  if (source.type() == type) return source;
  Array result(type, source.size());
  Word* out = result.edit_plane();
  parallel_for(source.size(), light_grain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const Word wide = widen(Words{source.plane()[i]}, source.type(), type)[0];
      for (int p = 0; p < plane_count(type); ++p) out[p * result.stride() + i] = wide;
    }
  });
  return result;
}

Array concatenate(std::span<const Array> parts) {
  size_t size = 0;
  for (const Array& part : parts) size += part.size();
  const Type type = parts.front().type();
  Array result(type, size);
  Word* out = result.edit_plane();
  TableBuilder rows(type);
  for (const Array& part : parts) {
    if (is_plain(type)) {
      for (int p = 0; p < plane_count(type); ++p)
        copy_words(part.plane(p), out + p * result.stride(), part.size());
    } else {
      rows.rows_of(part, out);
    }
    out += part.size();
  }
  if (!is_plain(type)) result.set_table(rows.table());
  return result;
}

bool same_values(const Array& a, const Array& b) {
  if (a.type() != b.type() || a.size() != b.size()) return false;
  for (size_t i = 0; i < a.size(); ++i) {
    const bool same = is_plain(a.type())         ? a.words(i) == b.words(i)
                      : a.type() == Type::String ? a.text(i) == b.text(i)
                                                 : a.object(i) == b.object(i);
    if (!same) return false;
  }
  return true;
}

uint64_t hash_words(uint64_t seed, const Array& array) {
  for (int p = 0; p < plane_count(array.type()); ++p) {
    for (const Word word : std::span(array.plane(p), array.size())) seed = hash_combine(seed, word);
  }
  return seed;
}

}  // namespace scree
