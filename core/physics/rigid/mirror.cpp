#include "core/physics/rigid/mirror.hpp"

#include <algorithm>

#include "core/base/hash.hpp"
#include "core/base/parallel.hpp"

namespace scree::physics {
namespace {

// A handle is the slot plus one, under a tag that a stale or foreign handle is unlikely to have. If one
// has it after all, the body in that slot is changed to match, so the attributes still hold.
constexpr unsigned slot_bits = 23;
constexpr Word slot_mask = (1U << slot_bits) - 1;
constexpr uint64_t unseen = UINT64_MAX;
/// Rows whose records fit in the cache together, while each column is compared in turn.
constexpr size_t rows_per_block = 128, rows_per_task = 4 * rows_per_block;

uint64_t version_of(const Attributes& attributes, const Builtin& attribute) {
  const Array* stored = attributes.find(attribute.name);
  return stored != nullptr ? stored->version() : 0;
}

Word load(const std::byte* field, int plane) {
  Word word = 0;
  std::memcpy(&word, field + plane * sizeof(Word), sizeof word);
  return word;
}

bool holds(const std::byte* field, const Array& array, size_t row) {
  for (int p = 0; p < plane_count(array.type()); ++p) {
    if (load(field, p) != array.plane(p)[row]) return false;
  }
  return true;
}

bool is_end(const Builtin& attribute) {
  return &attribute == &builtin::point1 || &attribute == &builtin::point2;
}

Array checked(const Attributes& attributes, const Builtin& attribute) {
  Array array = read(attributes, attribute);
  if (array.type() != attribute.type)
    fail("attribute '{}' is a {}, and must be a {}", attribute.name, name_of(array.type()),
         name_of(attribute.type));
  return array;
}

}  // namespace

MirrorBase::MirrorBase(const Builtin& handle, std::span<const Column> columns, size_t record_size)
    : handle_(&handle), columns_(columns), record_size_(record_size), versions_(columns.size() + 1, unseen) {}

BodySlot MirrorBase::take_slot(Word seed) {
  if (free_.empty()) {
    if (handles_.size() >= slot_mask)
      fail("a world holds at most {} bodies, and as many constraints", slot_mask);
    free_.push_back(static_cast<BodySlot>(handles_.size()));
    handles_.push_back(0);
    rows_.push_back(-1);
  }
  const BodySlot slot = free_.back();
  free_.pop_back();
  handles_[slot] = static_cast<Word>(hash_combine(++added_, seed) << slot_bits) | Word(slot + 1);
  return slot;
}

void MirrorBase::match_rows(Attributes& attributes, Changes& changes, std::vector<bool>& is_new) {
  const Array witness = checked(attributes, *columns_[0].attribute);
  Array& stored = materialize(attributes, *handle_);
  std::fill(rows_.begin(), rows_.end(), -1);
  slots_.assign(attributes.size(), -1);
  size_t matched = 0;
  for (size_t row = 0; row < slots_.size(); ++row) {
    const Word handle = stored.plane()[row], slot = (handle & slot_mask) - 1;
    if (slot >= handles_.size() || handles_[slot] != handle) continue;
    if (const int32_t rival = rows_[slot]; rival >= 0) {
      const std::byte* known = field(BodySlot(slot), columns_[0]);
      if (holds(known, witness, rival) || !holds(known, witness, row)) continue;
      slots_[rival] = -1;
    } else {
      ++matched;
    }
    rows_[slot] = static_cast<int32_t>(row);
    slots_[row] = BodySlot(slot);
  }
  for (size_t slot = 0; slot < handles_.size(); ++slot) {
    if (rows_[slot] < 0 && std::exchange(handles_[slot], 0) != 0) changes.removed.push_back(BodySlot(slot));
  }

  is_new.resize(slots_.size());
  if (matched < slots_.size()) {
    // The engine's own memory for an element is several times that of the record.
    require_memory((slots_.size() - matched) * record_size_ * 8);
    Word* handles = stored.edit_plane();
    for (size_t row = 0; row < slots_.size(); ++row) {
      if (slots_[row] >= 0) continue;
      const Words place = witness.words(row);
      const BodySlot slot = slots_[row] = take_slot(place[0] + 3 * place[1] + 5 * place[2]);
      rows_[slot] = static_cast<int32_t>(row);
      handles[row] = handles_[slot];
      is_new[row] = true;
    }
    records_.resize(handles_.size() * record_size_);
  }
  free_.insert(free_.end(), changes.removed.begin(), changes.removed.end());
  versions_.back() = stored.version();
}

Changes MirrorBase::follow(Attributes& attributes, Translate translate, bool reread_ends) {
  Changes changes;
  if (attributes.size() == 0 && slots_.empty()) return changes;
  std::vector<bool> is_new;
  changes.rows_moved =
      version_of(attributes, *handle_) != versions_.back() || attributes.size() != slots_.size();
  if (changes.rows_moved) match_rows(attributes, changes, is_new);

  struct Source {
    const Column* column;
    Array array;
  };
  std::vector<Source> sources;
  // Columns that are absent, as they were: only new rows need their default.
  std::vector<const Column*> defaults;
  for (size_t c = 0; c < columns_.size(); ++c) {
    const Builtin& attribute = *columns_[c].attribute;
    const uint64_t version = version_of(attributes, attribute);
    const bool same = std::exchange(versions_[c], version) == version;
    const bool translated = !is_plain(attribute.type) || is_end(attribute);
    if (same && !changes.rows_moved && !(reread_ends && is_end(attribute))) continue;
    if (same && version == 0 && !translated && !attribute.is(Builtin::DefaultsToIndex)) {
      defaults.push_back(&columns_[c]);
    } else {
      Array array = checked(attributes, attribute);
      sources.push_back({&columns_[c], translated ? translate(attribute, array) : std::move(array)});
    }
  }
  if (sources.empty()) return changes;

  std::vector<std::vector<Changes::Entry>> found(range_count(slots_.size(), rows_per_task));
  parallel_for(slots_.size(), rows_per_task, [&](size_t begin, size_t end) {
    for (size_t first = begin; first < end; first += rows_per_block) {
      const size_t count = std::min(rows_per_block, end - first);
      std::array<uint32_t, rows_per_block> bits{};
      std::array<std::byte*, rows_per_block> records{};
      for (size_t i = 0; i < count; ++i) records[i] = &records_[slots_[first + i] * record_size_];
      for (const auto& [column, array] : sources) {
        for (int p = 0; p < plane_count(array.type()); ++p) {
          const Word* words = array.plane(p) + first;
          const size_t offset = column->offset + p * sizeof(Word);
          for (size_t i = 0; i < count; ++i) {
            if (load(records[i] + offset, 0) == words[i]) [[likely]]
              continue;
            std::memcpy(records[i] + offset, words + i, sizeof(Word));
            bits[i] |= column->change;
          }
        }
      }
      for (size_t i = 0; i < count; ++i) {
        if (changes.rows_moved && is_new[first + i]) {
          bits[i] = UINT32_MAX;
          for (const Column* column : defaults) {
            std::memcpy(records[i] + column->offset, column->attribute->default_words.data(),
                        plane_count(column->attribute->type) * sizeof(Word));
          }
        }
        if (bits[i] != 0) found[begin / rows_per_task].push_back({slots_[first + i], bits[i]});
      }
    }
  });
  for (const auto& part : found) changes.changed.insert(changes.changed.end(), part.begin(), part.end());
  return changes;
}

void MirrorBase::write(Attributes& attributes, const Builtin& attribute, std::span<const BodySlot> slots) {
  if (slots.empty()) return;
  const auto column = std::find_if(columns_.begin(), columns_.end(),
                                   [&](const Column& known) { return known.attribute == &attribute; });
  Array& array = materialize(attributes, attribute);
  const auto stale = [&](BodySlot slot) { return !holds(field(slot, *column), array, rows_[slot]); };
  if (std::any_of(slots.begin(), slots.end(), stale)) {
    Word* words = array.edit_plane();
    const int planes = plane_count(attribute.type);
    const size_t stride = array.stride();
    parallel_for(slots.size(), 4 * rows_per_task, [&](size_t begin, size_t end) {
      for (const BodySlot slot : slots.subspan(begin, end - begin)) {
        const std::byte* value = field(slot, *column);
        Word* out = words + rows_[slot];
        for (int p = 0; p < planes; ++p) out[p * stride] = load(value, p);
      }
    });
  }
  versions_[column - columns_.begin()] = array.version();
}

const Builtin* MirrorBase::find_float(BodySlot slot, bool (*test)(const Builtin&, float)) const {
  for (const Column& column : columns_) {
    if (!has_float_planes(column.attribute->type) || is_private(column.attribute->name)) continue;
    for (int p = 0; p < plane_count(column.attribute->type); ++p) {
      if (test(*column.attribute,
               std::bit_cast<float>(load(&records_[slot * record_size_ + column.offset], p))))
        return column.attribute;
    }
  }
  return nullptr;
}

void MirrorBase::transfer(Archive& archive) {
  archive(records_, handles_, slots_, free_, added_);
  if (!archive.reading()) return;
  Archive::require(records_.size() == handles_.size() * record_size_);
  rows_.assign(handles_.size(), -1);
  for (size_t row = 0; row < slots_.size(); ++row) {
    Archive::require(size_t(slots_[row]) < rows_.size());
    rows_[slots_[row]] = static_cast<int32_t>(row);
  }
  for (const BodySlot slot : free_) Archive::require(size_t(slot) < rows_.size() && rows_[slot] < 0);
}

Array choice_numbers(const Builtin& attribute, const Array& texts) {
  const std::vector<std::string> choices = choices_of(attribute);
  std::vector<Word> numbers;
  for (const ObjectPtr& text : texts.table()) {
    const std::string_view value = text ? static_cast<const Text&>(*text).value : std::string_view();
    numbers.push_back(Word(std::find(choices.begin(), choices.end(), value) - choices.begin()));
  }
  Array result(Type::Int, texts.size());
  std::transform(texts.plane(), texts.plane() + texts.size(), result.edit_plane(),
                 [&](Word row) { return numbers[row]; });
  return result;
}

}  // namespace scree::physics
