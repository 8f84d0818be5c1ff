#include "tallymark/internal/window_grid.h"

#include <numeric>

#include "tallymark/internal/status.h"
#include "tallymark/times.h"

namespace tallymark::internal {
namespace {

constexpr absl::Duration kLongest = absl::Hours(24 * 365'000);
constexpr Micros kForever = Micros{1} << 60;  // longer than all valid times
constexpr Micros kMaxPanes = 100'000;

Micros FloorTo(Micros time, Micros unit) { return time - (time % unit + unit) % unit; }

}  // namespace

absl::StatusOr<Micros> ToMicros(std::string_view name, absl::Duration duration) {
  if (duration < absl::ZeroDuration() || duration > kLongest ||
      duration % absl::Microseconds(1) != absl::ZeroDuration()) {
    return absl::InvalidArgumentError(
        Cat("the ", name, " must be whole microseconds, from 0 to 1,000 years, but is ",
            DurationText(duration)));
  }
  return absl::ToInt64Microseconds(duration);
}

WindowGrid::WindowGrid(Micros window, Micros step, Micros lateness)
    : window_(window), step_(step), lateness_(lateness), pane_(std::gcd(window, step)) {}

absl::StatusOr<WindowGrid> WindowGrid::Create(const WindowOptions& options) {
  TALLYMARK_ASSIGN_OR_RETURN(window, ToMicros("window", options.window));
  TALLYMARK_ASSIGN_OR_RETURN(step, ToMicros("step", options.step.value_or(options.window)));
  TALLYMARK_ASSIGN_OR_RETURN(lateness, options.lateness == absl::InfiniteDuration()
                                           ? kForever
                                           : ToMicros("lateness", options.lateness));
  if (window == 0 || step == 0)
    return absl::InvalidArgumentError("the window and the step must be longer than 0");
  if (step > window)
    return absl::InvalidArgumentError(
        "the step is longer than the window, which would leave rows in no window");
  const WindowGrid grid(window, step, lateness);
  if (window / grid.pane_ > kMaxPanes) {
    return absl::InvalidArgumentError(Cat("a window would have ", window / grid.pane_,
                                          " panes, and the limit is ", kMaxPanes,
                                          "; choose a longer step that divides the window"));
  }
  return grid;
}

WindowOptions WindowGrid::options() const {
  return {absl::Microseconds(window_), absl::Microseconds(step_),
          lateness_ == kForever ? absl::InfiniteDuration() : absl::Microseconds(lateness_)};
}

Micros WindowGrid::PaneStart(Micros time) const { return FloorTo(time, pane_); }

Micros WindowGrid::FirstEnd(Micros time) const { return FloorTo(time, step_) + step_; }

Micros WindowGrid::Expiry(Micros time) const { return FloorTo(time + window_, step_) + lateness_; }

absl::StatusOr<Micros> WindowGrid::Span(absl::Duration span) const {
  TALLYMARK_ASSIGN_OR_RETURN(micros, ToMicros("span", span));
  if (micros == window_ || (micros > 0 && micros < window_ && micros % step_ == 0)) return micros;
  return absl::InvalidArgumentError(
      Cat("the span ", DurationText(span), " must be a multiple of the step, ",
          DurationText(*options().step), ", up to the window, ", DurationText(options().window)));
}

absl::StatusOr<Micros> WindowGrid::Delay(absl::Duration delay) const {
  TALLYMARK_ASSIGN_OR_RETURN(micros, ToMicros("delay", delay));
  if (micros <= lateness_) return micros;
  return absl::InvalidArgumentError(Cat("the delay ", DurationText(delay),
                                        " is longer than the lateness, ",
                                        DurationText(options().lateness)));
}

absl::Status WindowGrid::Match(const WindowGrid& other) const {
  const WindowOptions a = options();
  const WindowOptions b = other.options();
  if (a.window != b.window)
    return StatesDiffer("window", DurationText(a.window), DurationText(b.window));
  if (a.step != b.step) return StatesDiffer("step", DurationText(*a.step), DurationText(*b.step));
  if (a.lateness != b.lateness)
    return StatesDiffer("lateness", DurationText(a.lateness), DurationText(b.lateness));
  return absl::OkStatus();
}

void WindowGrid::Encode(Encoder& out) const {
  out.Signed(window_);
  out.Signed(step_);
  out.Signed(lateness_ == kForever ? -1 : lateness_);
}

absl::StatusOr<WindowGrid> WindowGrid::Decode(Decoder& in) {
  WindowOptions options = {absl::Microseconds(in.Signed()), absl::Microseconds(in.Signed())};
  const Micros lateness = in.Signed();
  options.lateness = lateness == -1 ? absl::InfiniteDuration() : absl::Microseconds(lateness);
  absl::StatusOr<WindowGrid> grid = Create(options);
  if (!grid.ok()) return DamagedState(Message(grid.status()));
  return grid;
}

}  // namespace tallymark::internal
