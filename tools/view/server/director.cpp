#include "tools/view/server/director.hpp"

#include "tools/view/server/outline.hpp"

namespace scree::view {
namespace {

using namespace std::chrono_literals;

/// A step that nobody wants any more may run this long, since canceling it loses the live world.
constexpr auto grace = 100ms;
/// Unless they are short, steps ahead wait until the user has paused for this long.
constexpr auto pause = 250ms, short_step = 15ms;

bool has_errors(const Faults& faults) {
  return std::ranges::count(faults, Diagnostic::Severity::Error, &Diagnostic::severity) > 0;
}

/// The first frame after this one that is not in the ranges.
int64_t first_gap_after(int frame, const LiveGraph::Ranges& ranges) {
  int64_t gap = int64_t{frame} + 1;
  for (const auto& [first, last] : ranges) {
    if (first <= gap && gap <= last) gap = int64_t{last} + 1;
  }
  return gap;
}

}  // namespace

Director::Director(const Options& options, Board& board)
    : options_(options),
      board_(board),
      files_(board, [this] { reload(); }),
      live_(options, files_),
      state_{nullptr, options.settings} {
  worker_ = std::thread([this] { work(); });
  ticker_ = std::thread([this] { tick(); });
}

Director::~Director() {
  {
    const Lock lock(mutex_);
    is_over_ = true;
    live_.cancel();
  }
  wake_.notify_all();
  worker_.join();
  ticker_.join();
}

void Director::open(FunctionRef<std::string()> provide) {
  const Lock lock(mutex_);
  if (!path_.empty()) fail("{} is open already", path_);
  path_ = provide();
  board_.post("opened", {{"name", path_}, {"path", Files::full_name(path_)}});
  report_settings();
  is_stale_ = true;
  note_edit();
}

void Director::reload() {
  const Lock lock(mutex_);
  is_stale_ = !path_.empty();
  note_edit();
}

void Director::set(const std::string& name, const std::optional<std::string>& text) {
  if (text) {
    const std::shared_ptr<const Program> program = state().program;
    if (program->inputs[program->input_index(name)].type != Type::Graph) parse_input(*program, name, *text);
  }
  const Lock lock(mutex_);
  std::vector<Setting>& settings = state_.settings;
  std::erase_if(settings, [&](const Setting& setting) { return setting.name == name; });
  if (text) settings.push_back({name, *text});
  report_settings();
  note_edit();
}

void Director::note_edit() {
  is_edited_ = !path_.empty();
  wants_stop_ = wants_stop_ && export_;
  if (step_ && step_->kind != Step::Kind::Export) step_->is_superseded = true;
  give_way();
  wake_.notify_all();
}

Director::State Director::state() const {
  const Lock lock(mutex_);
  if (!state_.program) fail("the graph has errors");
  return state_;
}

void Director::follow(const Deliver& deliver, const View& view) {
  const Lock lock(mutex_);
  std::erase_if(followers_, [&](const Follower& follower) { return follower.deliver == &deliver; });
  followers_.push_back({&deliver, view});
  if (step_ && (step_->kind == Step::Kind::View || step_->kind == Step::Kind::Ahead)) {
    // A step on the way to a later frame is still of use.
    step_->is_superseded = step_->is_superseded || view.frame < step_->view.frame ||
                           view.node != step_->view.node ||
                           (!live_simulates_ && view.frame != step_->view.frame);
  }
  give_way();
  wake_.notify_all();
}

void Director::forget(const Deliver& deliver) {
  const Lock lock(mutex_);
  std::erase_if(followers_, [&](const Follower& follower) { return follower.deliver == &deliver; });
  if (followers_.empty() && step_ && (step_->kind == Step::Kind::View || step_->kind == Step::Kind::Ahead))
    step_->is_superseded = true;
}

void Director::start_export(Export job) {
  const Lock lock(mutex_);
  if (export_) fail("'{}' is still being written", export_->path);
  export_ = std::move(job);
  if (step_ && step_->kind != Step::Kind::Edit) step_->is_superseded = true;
  wake_.notify_all();
}

void Director::stop() {
  const Lock lock(mutex_);
  wants_stop_ = busy_since_ || step_;
  give_way();
}

void Director::give_way() {
  if (step_ && (wants_stop_ || (step_->is_superseded && Clock::now() - step_->start > grace))) live_.cancel();
}

void Director::tick() {
  for (Lock lock(mutex_); !is_over_;) {
    give_way();
    if (!path_.empty()) report_activity();
    const auto interval = followers_.empty() && !step_ ? 100ms : 10ms;
    lock.unlock();
    files_.poll();
    std::this_thread::sleep_for(interval);
    lock.lock();
  }
}

void Director::report_activity() {
  constexpr const char* kinds[] = {"compile", "export", "view", "ahead"};
  const Clock::time_point now = Clock::now();
  // Between two steps there is nothing new to say.
  if (now < next_activity_ || (busy_since_ && !step_)) return;
  next_activity_ = now + 100ms;
  Json activity = Json::object();
  // What is over soon is not worth a flicker.
  if (step_ && now - busy_since_.value_or(step_->start) > 200ms) {
    activity = {{"kind", kinds[static_cast<size_t>(step_->kind)]},
                {"frame", step_->view.frame},
                {"target", step_->target},
                {"seconds", (now - step_->start) / 1s}};
    if (step_->kind == Step::Kind::Export) {
      activity["path"] = export_->path;
      activity["progress"] = export_progress_.load();
    }
  }
  board_.post("activity", std::move(activity));
}

void Director::report_settings() {
  Json settings = Json::array();
  for (const auto& [name, text] : state_.settings) settings.push_back(Json::array({name, text}));
  board_.post("settings", {{"settings", std::move(settings)}});
}

void Director::work() {
  for (Lock lock(mutex_); !is_over_;) {
    const auto waiting = std::find_if(followers_.rbegin(), followers_.rend(),
                                      [](const Follower& follower) { return follower.is_waiting; });
    const bool is_busy = is_edited_ || export_ || (waiting != followers_.rend() && state_.program);
    if (is_busy && !busy_since_) busy_since_ = Clock::now();
    if (!is_busy) busy_since_.reset();
    const bool is_ahead = ahead_ && !followers_.empty();
    if (!is_busy && !is_ahead) wants_stop_ = false;

    if (owes_status_ && Clock::now() >= next_status_ && !is_edited_ && (!is_busy || was_on_the_way_)) {
      report_status(lock);
    } else if (is_edited_) {
      take_edits(lock);
    } else if (export_) {
      run_export(lock);
    } else if (is_busy) {
      serve(lock, Follower(*waiting));
    } else if (is_ahead && Clock::now() >= ahead_from_) {
      run_ahead(lock);
    } else if (is_ahead || owes_status_) {
      wake_.wait_until(
          lock, is_ahead && (!owes_status_ || ahead_from_ < next_status_) ? ahead_from_ : next_status_);
    } else {
      wake_.wait(lock);
    }
  }
}

std::optional<Faults> Director::attempt(Lock& lock, const Step& step, FunctionRef<void()> work) {
  step_ = step;
  live_.resume();
  give_way();
  lock.unlock();
  std::optional<Faults> faults;
  try {
    faults = faults_of(work);
  } catch (const Canceled&) {
    faults.reset();
  }
  lock.lock();
  was_stopped_ = !faults && std::exchange(wants_stop_, false);
  if (was_stopped_) faults = {stop_notice(*step_)};
  step_.reset();
  owes_status_ = true;
  was_on_the_way_ = false;
  return faults;
}

Diagnostic Director::stop_notice(const Step& step) const {
  if (step.kind == Step::Kind::Edit) return {{}, "compiling was stopped"};
  if (step.kind == Step::Kind::Export) return {{}, "the export was stopped"};
  Diagnostic notice{{}, fmt::format("frame {} was stopped", step.view.frame)};
  const auto seconds = (Clock::now() - step.start) / 1s;
  if (seconds == 0) return notice;
  notice.message += fmt::format(" after {} s", seconds);
  notice.hint = "look at the iterations of repeat zones, and at counts";
  if (const ir::EntryId slowest = live_.slowest(); slowest != ir::none) {
    const ir::Graph& graph = live_.program()->graph;
    notice.location = graph.entries[slowest].place;
    notice.message += fmt::format("; its slowest node was '{}'", graph.label(slowest));
  }
  return notice;
}

void Director::take_edits(Lock& lock) {
  const std::vector<Setting> settings = state_.settings;
  const std::string path = path_;
  const bool compiles = std::exchange(is_stale_, false) || live_.must_compile_for(settings);
  is_edited_ = false;
  Faults unfit;
  bool has_changed = false;
  std::optional<Faults> faults = attempt(lock, {Step::Kind::Edit}, [&] {
    if (compiles) compile_faults_ = faults_of([&] { live_.compile(path, settings); });
    if (!live_.program()) return;
    has_changed = compiles && compile_faults_.empty();
    if (has_changed) board_.post("graph", outline_of(*live_.program(), live_.keys()));
    has_changed = live_.set_inputs(settings, unfit) || has_changed;
  });
  state_.program = live_.program();
  if (!faults) {
    is_stale_ = is_edited_ = true;
    return;
  }
  faults->insert(faults->end(), compile_faults_.begin(), compile_faults_.end());
  faults->insert(faults->end(), unfit.begin(), unfit.end());
  board_.post("problems", {{"problems", json_of(*faults)}});
  if (!has_changed) return;
  for (Follower& follower : followers_) {
    follower.is_waiting = true;
    follower.view.is_bare = false;
    follower.faults.clear();
  }
  ahead_.reset();
  ahead_faults_.clear();
  ahead_step_time_ = {};
}

void Director::run_export(Lock& lock) {
  const Export job = *export_;
  export_progress_ = 0;
  Faults warnings;
  const std::optional<Faults> faults = attempt(lock, {Step::Kind::Export}, [&] {
    if (!live_.program() || !compile_faults_.empty()) fail("the graph has errors");
    warnings = write(job, live_, export_progress_);
  });
  if (!faults) return;
  export_.reset();
  ahead_.reset();
  board_.announce("exported", {{"path", job.path},
                               {"is_written", faults->empty()},
                               {"problems", json_of(faults->empty() ? warnings : *faults)}});
  for (Follower& follower : followers_) follower.is_waiting = true;
}

void Director::serve(Lock& lock, const Follower& follower) {
  const View& view = follower.view;
  Step step{Step::Kind::View, view, view.frame};
  std::optional<Sight> sight;
  bool has_extras = false;
  std::optional<Faults> faults = attempt(lock, step, [&] {
    live_.aim(view);
    has_extras = live_.has_extras();
    const int frame = live_.next_step_to(view.frame);
    {
      const Lock again(mutex_);
      step_->view.frame = frame;
      live_simulates_ = live_.instance().simulates();
    }
    if (frame < view.frame) return live_.simulate(frame);
    sight = live_.look(frame);
    live_.known_frames();
  });
  was_on_the_way_ = faults && faults->empty() && !sight;
  if (!faults || was_on_the_way_) return;

  const auto asker = std::ranges::find(followers_, follower.deliver, &Follower::deliver);
  if (asker == followers_.end()) return;
  const bool is_current = asker->view == view;
  if (!sight && has_extras && !was_stopped_) {
    // The fault may lie in what was only to be shown beside the value.
    if (is_current) asker->view.is_bare = true;
    if (is_current) asker->faults = *faults;
    return;
  }
  if (!sight) sight = {.frame = view.frame, .faults = *faults};
  if (sight->value) sight->faults.insert(sight->faults.end(), follower.faults.begin(), follower.faults.end());
  const bool failed = has_errors(sight->faults);
  // A frame that was asked for just before is shown too, so that a quick scrub shows something.
  (*asker->deliver)(std::make_shared<const Sight>(std::move(*sight)));
  if (is_current) asker->is_waiting = false;
  busy_since_.reset();
  last_view_ = view;
  failed ? ahead_.reset() : plan_ahead();
}

void Director::plan_ahead() {
  ahead_.reset();
  if (!live_.can_run_ahead() || !ahead_faults_.empty()) return;
  const int64_t gap = first_gap_after(last_view_.frame, live_.known_frames());
  if (gap > options_.last_frame.value_or(live_.program()->frames.end)) return;
  ahead_ = static_cast<int>(gap);
  const bool is_wanted_next = gap == int64_t{last_view_.frame} + 1;
  ahead_from_ = Clock::now() + (is_wanted_next || ahead_step_time_ < short_step ? 0ms : pause);
}

void Director::run_ahead(Lock& lock) {
  Step step{Step::Kind::Ahead, last_view_, options_.last_frame.value_or(live_.program()->frames.end)};
  step.view.frame = *ahead_;
  const std::optional<Faults> faults = attempt(lock, step, [&] {
    live_.aim(last_view_);
    live_.simulate(step.view.frame);
    live_.known_frames();
  });
  ahead_step_time_ = Clock::now() - step.start;
  if (!faults) return;
  ahead_faults_ = *faults;
  const int64_t next = first_gap_after(step.view.frame, live_.known_frames());
  ahead_ = faults->empty() && next <= step.target ? std::optional(static_cast<int>(next)) : std::nullopt;
}

void Director::report_status(Lock& lock) {
  owes_status_ = false;
  lock.unlock();
  const Clock::time_point start = Clock::now();
  const LiveGraph::Ranges& computed = live_.computed_frames();
  // Going on would only push out the frames that are played first.
  const bool is_full = ahead_ && first_gap_after(last_view_.frame, computed) < *ahead_;
  if (is_full) ahead_.reset();
  board_.post("status", {{"computed", computed},
                         {"times", live_.times()},
                         {"is_full", is_full},
                         {"ahead", json_of(ahead_faults_)}});
  next_status_ = Clock::now() + std::max<Clock::duration>(100ms, 20 * (Clock::now() - start));
  lock.lock();
}

}  // namespace scree::view
