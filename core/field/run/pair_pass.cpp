#include "core/field/run/pair_pass.hpp"

#include <hwy/cache_control.h>

#include <limits>

#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/field/run/pair_pass.cpp"
#include <hwy/foreach_target.h>

#include "core/field/run/operation-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace scree::field::HWY_NAMESPACE {
namespace {

constexpr size_t group = PairPass::group, record = PairPass::record;
constexpr size_t batch_groups = 32, batch_pairs = batch_groups * group;
constexpr size_t block_rows = 32, block_partials = block_rows * group;
constexpr hn::CappedTag<Word, group> d;
constexpr hn::CappedTag<int32_t, group> di;

/// Consecutive groups of pairs. Every loop over them is flat, since rows' lengths defeat prediction.
struct Batch {
  size_t size = 0;
  /// Each group's row within the block, and all ones unless it is the first group of that row.
  Word rows[batch_groups + group], continues[batch_groups + group];
  /// For each pair: the neighbor, and all ones unless the lane is spare.
  HWY_ALIGN int32_t indices[batch_pairs];
  HWY_ALIGN Word real[batch_pairs];
};

/// Cuts a block of rows into batches.
class Cursor {
 public:
  Cursor(const Neighbors& list, size_t first_row, size_t rows)
      : starts_(list.starts.data() + first_row),
        indices_(list.indices.data()),
        rows_(rows),
        at_(starts_[0]) {}

  HWY_INLINE bool fill(Batch& batch) {
    // Each group's first pair, counted from the batch's, and the pairs from there to the end of its row.
    int32_t firsts[batch_groups + group], lefts[batch_groups + group];
    const int32_t* indices = indices_ + at_;
    size_t size = 0, row = row_;
    int64_t at = at_;
    while (size < batch_groups && row < rows_) {
      const auto left = static_cast<size_t>(starts_[row + 1] - at);
      for (size_t i = 0; i < group; i += hn::Lanes(d)) {
        const auto steps = hn::ShiftLeft<3>(hn::Iota(di, i));
        hn::StoreU(hn::Set(d, row), d, batch.rows + size + i);
        hn::StoreU(hn::Set(d, ~0U), d, batch.continues + size + i);
        hn::StoreU(hn::Add(hn::Set(di, at - at_), steps), di, firsts + size + i);
        hn::StoreU(hn::Sub(hn::Set(di, left), steps), di, lefts + size + i);
      }
      batch.continues[size] = at == starts_[row] ? 0 : ~0U;
      const size_t groups = std::min({range_count(left, group), group, batch_groups - size});
      size += groups;
      if (HWY_LIKELY(groups * group >= left)) {
        at = starts_[++row];
      } else {
        at += static_cast<int64_t>(groups * group);
      }
    }
    for (size_t g = 0; g < size; ++g) {
      // The list is read in bursts, which the CPU does not fetch ahead by itself.
      hwy::Prefetch(indices + firsts[g] + 2 * batch_pairs);
      for (size_t i = 0; i < group; i += hn::Lanes(d)) {
        // Spare lanes repeat a real pair, so that no kernel sees, or fails on, one that does not exist.
        const int32_t* first = indices + firsts[g];
        const auto real = hn::Lt(hn::Iota(di, i), hn::Set(di, lefts[g]));
        hn::Store(hn::IfThenElse(real, hn::LoadU(di, first + i), hn::Set(di, *first)), di,
                  batch.indices + g * group + i);
        hn::Store(hn::BitCast(d, hn::VecFromMask(di, real)), d, batch.real + g * group + i);
      }
    }
    row_ = row;
    at_ = at;
    batch.size = size;
    return size > 0;
  }

 private:
  const int64_t* starts_;
  const int32_t* indices_;
  size_t rows_, row_ = 0;
  int64_t at_;
};

HWY_INLINE void spread(const Batch& batch, const Word* per_row, Word* out) {
#pragma GCC unroll 4
  for (size_t g = 0, size = batch.size; g < size; ++g) {
    for (size_t i = 0; i < group; i += hn::Lanes(d)) {
      hn::Store(hn::Set(d, per_row[batch.rows[g]]), d, out + g * group + i);
    }
  }
}

HWY_INLINE void fetch(const Batch& batch, const Word* records, const std::array<Word*, record> out) {
  const size_t pairs = batch.size * group;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  // Eight small loads and a transposition take a fraction of the time of four gathers.
  const hn::Half<decltype(d)> half;
  const hn::Repartition<uint64_t, decltype(d)> wide;
  for (size_t i = 0; i < pairs; i += group) {
    hn::Vec<decltype(d)> r[record];
#pragma GCC unroll 4
    for (size_t k = 0; k < record; ++k) {
      r[k] = hn::Combine(d, hn::Load(half, records + record * batch.indices[i + k + 4]),
                         hn::Load(half, records + record * batch.indices[i + k]));
    }
    const auto a = hn::BitCast(wide, hn::InterleaveLower(d, r[0], r[1]));
    const auto b = hn::BitCast(wide, hn::InterleaveLower(d, r[2], r[3]));
    const auto c = hn::BitCast(wide, hn::InterleaveUpper(d, r[0], r[1]));
    const auto e = hn::BitCast(wide, hn::InterleaveUpper(d, r[2], r[3]));
    hn::Store(hn::BitCast(d, hn::InterleaveLower(wide, a, b)), d, out[0] + i);
    hn::Store(hn::BitCast(d, hn::InterleaveUpper(wide, a, b)), d, out[1] + i);
    hn::Store(hn::BitCast(d, hn::InterleaveLower(wide, c, e)), d, out[2] + i);
    hn::Store(hn::BitCast(d, hn::InterleaveUpper(wide, c, e)), d, out[3] + i);
  }
#else
  for (size_t i = 0; i < pairs; ++i) {
    for (size_t k = 0; k < record; ++k) out[k][i] = records[record * batch.indices[i] + k];
  }
#endif
}

template <Op op>
struct Reducer {
  static constexpr float infinity = std::numeric_limits<float>::infinity();
  static constexpr Word identity = op == Op::Min      ? std::bit_cast<Word>(infinity)
                                   : op == Op::Max    ? std::bit_cast<Word>(-infinity)
                                   : op == Op::MinInt ? Word{INT32_MAX}
                                   : op == Op::MaxInt ? Word{INT32_MAX} + 1
                                                      : 0;

  static void start(Word* partials, size_t rows) {
    for (size_t i = 0; i < rows * group; i += hn::Lanes(d)) hn::Store(hn::Set(d, identity), d, partials + i);
  }

  template <class V>
  static HWY_INLINE V or_identity(V mask, V value) {
    return identity == 0 ? hn::And(mask, value) : hn::IfVecThenElse(mask, value, hn::Set(d, identity));
  }

  /// Adds `count` consecutive planes at once, whose chains of additions then overlap.
  template <size_t count>
  static void add(const Batch& batch, const Word* values, Word* partials) {
    for (size_t i = 0; i < group; i += hn::Lanes(d)) {
      const auto resumed = [&](size_t k) HWY_ATTR {
        return hn::Load(d, partials + std::min(k, count - 1) * block_partials + batch.rows[0] * group + i);
      };
      auto a = resumed(0), b = resumed(1), c = resumed(2);
      for (size_t g = 0, size = batch.size; g < size; ++g) {
        const auto real = hn::Load(d, batch.real + g * group + i), continues = hn::Set(d, batch.continues[g]);
        Word* partial = partials + batch.rows[g] * group + i;
        const auto add_to = [&](decltype(a)& sum, size_t k) HWY_ATTR {
          const auto value = or_identity(real, hn::Load(d, values + k * batch_pairs + g * group + i));
          sum = apply_lanes<op>(d, value, or_identity(continues, sum), value);
          hn::Store(sum, d, partial + k * block_partials);
        };
        add_to(a, 0);
        if (count > 1) add_to(b, 1);
        if (count > 2) add_to(c, 2);
      }
    }
  }

  static HWY_FLATTEN void finish(const Word* partials, const int64_t* starts, size_t rows, Word* out) {
    const hn::CappedTag<Word, 4> quad;
    for (size_t row = 0; row < rows; ++row) {
      HWY_ALIGN Word p[4];
      for (size_t i = 0; i < 4; i += hn::Lanes(quad)) {
        const auto low = hn::Load(quad, partials + row * group + i);
        hn::Store(apply_lanes<op>(quad, low, hn::Load(quad, partials + row * group + i + 4), low), quad,
                  p + i);
      }
      const bool is_empty = identity != 0 && starts[row] == starts[row + 1];
      out[row] = is_empty ? 0 : apply(op, apply(op, p[0], p[2]), apply(op, p[1], p[3]));
    }
  }
};

struct Reduction {
  void (*start)(Word*, size_t);
  void (*add)(const Batch&, const Word*, Word*);
  void (*finish)(const Word*, const int64_t*, size_t, Word*);
};

template <Op op>
constexpr Reduction reduction{Reducer<op>::start, Reducer<op>::template add<1>, Reducer<op>::finish};

const Reduction& reduction_of(Op op) {
  switch (op) {
    case Op::Add: return reduction<Op::Add>;
    case Op::Min: return reduction<Op::Min>;
    case Op::Max: return reduction<Op::Max>;
    case Op::AddInt: return reduction<Op::AddInt>;
    case Op::MinInt: return reduction<Op::MinInt>;
    default: return reduction<Op::MaxInt>;
  }
}

}  // namespace

HWY_FLATTEN void reduce_rows(const PairPass::Plan& plan, const Executable& executable, const Chunk& chunk) {
  const size_t streams = plan.own.size() + plan.others.size(), results = plan.reductions.size();
  // After the streams and the results comes a plane for the unused words of the last record.
  std::vector<Word*> planes(streams + results + 1);
  const Scratch<Word> memory(planes.size() * batch_pairs + results * block_partials);
  for (size_t p = 0; p < planes.size(); ++p) planes[p] = memory.data() + p * batch_pairs;
  const auto partials = [&](size_t r) { return planes.back() + batch_pairs + r * block_partials; };

  Batch batch;
  for (size_t done = 0, batches = 0; done < chunk.size; done += block_rows) {
    const size_t first_row = chunk.in<Word>(0)[done], rows = std::min(block_rows, chunk.size - done);
    for (size_t r = 0; r < results; ++r) reduction_of(plan.reductions[r]).start(partials(r), rows);
    for (Cursor cursor(*plan.list, first_row, rows); cursor.fill(batch);) {
      if (++batches % 1024 == 0) check_canceled();
      for (const auto& [stream, input] : plan.own) spread(batch, chunk.inputs[input] + done, planes[stream]);
      for (size_t r = 0; r < plan.records.size(); ++r) {
        std::array<Word*, record> out{};
        for (size_t k = 0, at = r * record; k < record; ++k, ++at) {
          out[k] = at < plan.others.size() ? planes[plan.others[at]] : planes.back();
        }
        fetch(batch, plan.records[r].data(), out);
      }
      executable.run(planes.data(), planes.data() + streams, 0, batch.size * group, chunk.strings);
      for (size_t r = 0, count = 0; r < results; r += count) {
        count = 0;
        while (count < 3 && r + count < results && plan.reductions[r + count] == Op::Add) ++count;
        const auto add = count == 3   ? Reducer<Op::Add>::add<3>
                         : count == 2 ? Reducer<Op::Add>::add<2>
                                      : reduction_of(plan.reductions[r]).add;
        add(batch, planes[streams + r], partials(r));
        count = std::max<size_t>(count, 1);
      }
    }
    for (size_t r = 0; r < results; ++r) {
      reduction_of(plan.reductions[r])
          .finish(partials(r), &plan.list->starts[first_row], rows, chunk.outputs[r] + done);
    }
  }
}

}  // namespace scree::field::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scree::field {

HWY_EXPORT(reduce_rows);

PairPass::PairPass(NeighborList list, size_t searched_count, Tape tape, std::span<const PairSource> sources,
                   std::vector<Op> reductions)
    : plan_{std::move(list), std::move(reductions)},
      tape_(std::move(tape)),
      executable_(tape_, plan_.list->starts[plan_.list->row_count()]) {
  for (size_t stream = 0; stream < sources.size(); ++stream) {
    if (sources[stream].other != nullptr) {
      plan_.others.push_back(stream);
    } else {
      plan_.own.emplace_back(stream, sources[stream].input);
    }
  }
  // Being copies, the records also let an attribute be written in place while neighbors read it.
  for (size_t first = 0; first < plan_.others.size(); first += record) {
    std::array<const Word*, record> from{};
    for (size_t k = 0; k < record; ++k)
      from[k] = sources[plan_.others[std::min(first + k, plan_.others.size() - 1)]].other;
    Word* to = plan_.records.emplace_back(searched_count * record).data();
    parallel_for(searched_count, light_grain, [&](size_t begin, size_t end) {
      const auto [a, b, c, e] = from;
      for (size_t i = begin; i < end; ++i)
        std::ranges::copy(std::array{a[i], b[i], c[i], e[i]}, to + i * record);
    });
  }
}

void PairPass::run(const Chunk& chunk) const { HWY_DYNAMIC_DISPATCH(reduce_rows)(plan_, executable_, chunk); }

}  // namespace scree::field
#endif
