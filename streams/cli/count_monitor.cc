// watch --last.

#include "cli/flag_values.h"
#include "cli/monitor.h"
#include "tallymark/last_rows.h"

namespace tallymark::cli {
namespace {

using Last = LastRows<AnyState, SliceKey>;

class CountMonitor final : public Monitor {
 public:
  CountMonitor(Last last, AnyState total, uint64_t every, Emit emit)
      : last_(std::move(last)), total_(std::move(total)), every_(every), emit_(std::move(emit)) {}

  std::optional<readers::Fault> Take(const readers::Row& row,
                                     const std::optional<readers::Fault>& fault) override {
    if (fault) {
      last_.Reject(fault->reason);
      RejectIn(total_, row, fault->reason);
      return fault;
    }
    const SliceKey key{SliceView(*row.key)};
    const AnyRow values = AnyRow::Of(row);
    last_.Add(key, values);
    total_.Add(key, values);
    if (++unreported_ >= every_) Finish();
    return std::nullopt;
  }

  void Finish() override {
    if (std::exchange(unreported_, 0) > 0)
      emit_({{ReportBySlice(last_.Current())}, last_.rejected()});
  }

  View Look() const override {
    return {{{internal::Cat("last_", last_.size()), last_.Current()}}, total_};
  }

  Tally State() const override { return Tally(last_.Current()); }

  void EncodeRest(Encoder& out) const override {
    out.Bytes(last_.Serialize());
    out.Bytes(total_.Serialize());
    out.Unsigned(unreported_);
  }

  absl::Status Restore(std::string_view state, Decoder& rest) override {
    TALLYMARK_ASSIGN_OR_RETURN(window, Tally::Parse(state));
    TALLYMARK_RETURN_IF_ERROR(State().Merge(window));
    TALLYMARK_ASSIGN_OR_RETURN(last, Last::Parse(rest.Bytes()));
    if (last.size() != last_.size())
      return internal::StatesDiffer("--last", last_.size(), last.size());
    last_ = std::move(last);
    TALLYMARK_ASSIGN_OR_RETURN(total, AnyState::Parse(rest.Bytes()));
    unreported_ = rest.Unsigned();
    return total_.Merge(total);
  }

 private:
  Last last_;
  AnyState total_;  // for the counters of /metrics
  uint64_t every_;
  uint64_t unreported_ = 0;
  Emit emit_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Monitor>> MakeCountMonitor(const WatchFlags& flags,
                                                          const Input& input, Monitor::Emit emit) {
  TALLYMARK_RETURN_IF_ERROR(NoneOf({{"--time", flags.input.time},
                                    {"--lateness", flags.lateness},
                                    {"--max-ahead", flags.max_ahead},
                                    {"--id", flags.input.id},
                                    {"--wait", flags.wait},
                                    {"--max-pending", flags.max_pending}},
                                   "is for time windows, and does not go with --last"));
  TALLYMARK_ASSIGN_OR_RETURN(size, CountFlag("--last", flags.last, 0));
  TALLYMARK_ASSIGN_OR_RETURN(every, CountFlag("--every", flags.every, size));
  TALLYMARK_ASSIGN_OR_RETURN(last, Last::Create(size, input.empty));
  return std::make_unique<CountMonitor>(std::move(last), input.empty, every, std::move(emit));
}

}  // namespace tallymark::cli
