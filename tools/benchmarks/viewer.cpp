// How long a tab of the viewer waits, from its request to the last byte of the answer. The tab is in this
// process, so there is no socket and no drawing.
#include "tools/view/server/viewer.hpp"

#include <condition_variable>
#include <filesystem>

#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

class Viewing : public Workload {
 public:
  Viewing(const Setup& setup, const std::string& graph)
      : setup_(setup),
        path_(std::filesystem::temp_directory_path() / fmt::format("scree-{}.yaml", getpid())) {
    save(graph);
    viewer_.emplace(view::Options{.graph = path_,
                                  .registry = registry(),
                                  .run = {.threads = setup.threads},
                                  .cache_budget = size_t{1} << 30U});
    tab_ = viewer_->connect([this](std::string bytes, bool is_binary) {
      const std::lock_guard lock(mutex_);
      if (is_binary || awaited_.empty() || bytes.find(awaited_) == std::string::npos) return;
      awaited_.clear();
      answer_ = std::move(bytes);
      arrival_.notify_one();
    });
  }
  ~Viewing() override {
    tab_ = nullptr;
    viewer_.reset();
    std::remove(path_.c_str());
  }
  size_t peak_bytes() override { return 0; }

 protected:
  void save(const std::string& graph) const {
    OutputFile file(path_);
    file.write(graph);
    file.commit();
  }
  /// The seconds from the action to the first message with that in it.
  double wait_for(const std::string& part, FunctionRef<void()> action) {
    std::unique_lock lock(mutex_);
    awaited_ = part;
    lock.unlock();
    return timed([&] {
      action();
      lock.lock();
      require(arrival_.wait_for(lock, std::chrono::seconds(30), [&] { return awaited_.empty(); }),
              "no answer with " + part);
    });
  }
  double wait_for_scene(FunctionRef<void()> action) {
    const double seconds = wait_for(R"("event":"shown")", action);
    require(answer_.find(R"("has_value":true)") != std::string::npos, answer_);
    tab_(R"({"op": "ack"})");
    return seconds;
  }
  std::string first_rows(size_t first) {
    wait_for(R"("rows")", [&] { tab_(fmt::format(R"({{"op": "rows", "first": {}, "count": 40}})", first)); });
    return answer_;
  }
  double fresh_run(int frame) {
    return timed([&] { load(setup_, std::string(read_file(path_).view())).evaluate(frame); });
  }

  Setup setup_;
  std::string path_, answer_;
  view::Receive tab_;

 private:
  std::mutex mutex_;
  std::condition_variable arrival_;
  std::string awaited_;
  std::optional<view::Viewer> viewer_;
};

constexpr const char* pile = R"(
scree: 1
frames: {{end: 150, fps: 60}}
inputs: {{red: {{type: float, default: 0}}}}
nodes:
  side: int(sqrt({0} / 20)) + 1
  boxes:
    type: rigid_bodies
    points: {{type: points, count: {0}}}
    position: vec(index % $side - $side / 2, index // $side % $side - $side / 2, index // ($side * $side) + 0.6) * 1.8
    shape: {{type: box_shape}}
    rotation: random_rotation(1)
  sim:
    type: simulation
    state:
      world: {{type: physics_world, bodies: [{{type: rigid_bodies, shape: {{type: plane_shape}}, motion: static}}, $boxes]}}
    next:
      world: {{type: time_step, geometry: $world}}
outputs:
  scene: {{type: set_attributes, geometry: $sim.world, values: {{color: [$red, {1}, 0]}}}}
)";

/// A color changes at frame 150: by a control, or by another editor's save, which the viewer has to notice.
template <bool by_saving>
struct Recoloring final : Viewing {
  explicit Recoloring(const Setup& setup) : Viewing(setup, fmt::format(pile, setup.size, 0)) {
    wait_for_scene([&] { tab_(R"({"op": "show", "frame": 150})"); });
  }
  double run_graph() override {
    shade = fmt::format("0.{}1", ++passes);
    return wait_for_scene([&] {
      by_saving ? save(fmt::format(pile, setup_.size, shade))
                : tab_(fmt::format(R"({{"op": "set", "name": "red", "text": "{}"}})", shade));
    });
  }
  double run_baseline() override { return fresh_run(150); }
  void check() override { require(first_rows(0).find(json_quoted(shade)) != std::string::npos, "the color"); }
  int passes = 0;
  std::string shade;
};

constexpr const char* cloud = R"(
scree: 1
frames: {{end: 1000}}
outputs:
  scene:
    type: set_attributes
    geometry: {{type: points, count: {}}}
    values:
      position: random_vector(0, 1, frame)
      velocity: random_vector(0, 1, 2)
      i@row: index
      f@heat: random(0, 1, 3)
)";

/// The first screenful of a value that the spreadsheet has not seen, from the middle.
struct Spreadsheet final : Viewing {
  explicit Spreadsheet(const Setup& setup) : Viewing(setup, fmt::format(cloud, setup.size)) {}
  double run_graph() override {
    wait_for_scene([&] { tab_(fmt::format(R"({{"op": "show", "frame": {}}})", ++frame)); });
    return timed([&] { first_rows(setup_.size / 2); });
  }
  double run_baseline() override { return fresh_run(1); }
  void check() override {
    require(answer_.find(fmt::format(R"("{}")", setup_.size / 2 + 39)) != std::string::npos, "the rows");
  }
  int frame = 0;
};

const Registration registrations[] = {
    Registration::of<Recoloring<false>>(
        {.name = "view_control", .baseline = "playing there", .target = 0.05, .size = 1000, .rounds = 3}),
    Registration::of<Recoloring<true>>(
        {.name = "view_save", .baseline = "playing there", .target = 0.05, .size = 1000, .rounds = 3}),
    Registration::of<Spreadsheet>({.name = "view_rows",
                                   .baseline = "making the points",
                                   .target = 0.25,
                                   .size = 1'000'000,
                                   .rounds = 5}),
};

}  // namespace
}  // namespace scree::bench
