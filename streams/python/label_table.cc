// Labels from a second table, for `evaluate`.

#include "tallymark/label_table.h"

#include <cmath>

#include "python/batch.h"
#include "tallymark/diagnostics.h"

namespace tallymark::python {
namespace {

// A row that is accepted and not ignored, whose values stand in for those that a half lacks.
AnyRow ValidRow(const AnyAccumulator& like) {
  const Settings& settings = like.settings();
  std::vector<std::string> names = settings.classes;
  if (names.empty()) names = {"?", "!"};
  AnyRow row;
  for (const ColumnInfo& column : RowColumns(settings)) {
    const size_t numbers = column.NumbersIn(settings);
    if (numbers == 0) row.texts.push_back(settings.Ignores(names[0]) ? names.back() : names[0]);
    if (column.is_list) row.lengths.push_back(1);
    row.numbers.insert(row.numbers.end(), numbers, settings.IgnoredNumber() == 0.0 ? 1 : 0);
  }
  return row;
}

// As in a file, a label or a prediction that is bad in itself takes no part in the join. One thread
// uses it.
class SecondTable {
 public:
  SecondTable(SharedState& like, const std::optional<LabelTable::Truth>& default_label)
      : like_(like.Copy().like()), halves_(like_), valid_(ValidRow(like_)), table_(default_label) {
    if (default_label && Check(ViewOf(*default_label)))
      throw std::invalid_argument("default_label= must be a valid truth");
  }

  // The batch has the ids and the truths.
  void Insert(const Batch& batch) {
    const WithoutGil unlocked;
    batch.ForEachRow([&](const std::string& id, const AnyRow& row, const Place& /*place*/) {
      const std::optional<Rejection> fault =
          id.empty() ? Rejection::kMissing : Check(halves_.TruthOf(row));
      if (!fault) Require(text::InContext("`labels`", table_.Insert(id, halves_.CopyTruthOf(row))));
      if (fault && fault != Rejection::kMissing) ++invalid_;
    });
  }

  // The batch has the ids and all but the truths.
  void AddTo(SharedState& state, const Batch& batch) {
    state.Change([&](Tally& tally) { return Require(tally.AddBatch(Labeled(batch))); });
  }

  nb::tuple Outcome() const {
    std::vector<std::string> warnings = Warnings(Result{.whole = {}, .join = table_.counts()});
    if (invalid_ > 0) {
      warnings.push_back(
          text::Cat("labels= has ", text::Counted(invalid_, "invalid label"), ", now left out"));
    }
    return nb::make_tuple(ToPython(table_.counts()), EachText(warnings));
  }

 private:
  std::optional<Rejection> Check(TruthView truth) const {
    return like_.Check(halves_.WithAnyPrediction(truth));
  }

  Events Labeled(const Batch& batch) {
    numbers_.clear();
    offsets_.assign(1, 0);
    classes_.Clear();
    const bool is_class = halves_.truth_is_class();
    const AnyTruth stand_in = is_class ? AnyTruth(valid_.texts[0]) : valid_.numbers[0];
    const AnyTruth null = is_class ? AnyTruth("") : AnyTruth(NAN);
    batch.ForEachRow([&](const std::string& id, AnyRow& row, const Place& place) {
      const AnyTruth* truth = id.empty() || HasNullTime(place) ? nullptr
                              : like_.Check(halves_.Joined(ViewOf(stand_in), row))
                                  ? &stand_in
                                  : table_.Label(id);
      const AnyRow whole = halves_.Joined(ViewOf(truth != nullptr ? *truth : null), std::move(row));
      Append(halves_.TruthOf(whole));
    });
    Events events = batch.All();
    events.columns.insert(events.columns.begin(), is_class ? AnyColumn(classes_.column())
                                                  : valid_.lengths.empty()
                                                      ? AnyColumn(Column(numbers_))
                                                      : AnyColumn::Lists(numbers_, offsets_));
    return events;
  }

  void Append(TruthView truth) {
    if (const auto* name = std::get_if<std::string_view>(&truth)) return classes_.Append(*name);
    if (const auto* number = std::get_if<double>(&truth)) return numbers_.push_back(*number);
    const auto several = std::get<std::span<const double>>(truth);
    numbers_.insert(numbers_.end(), several.begin(), several.end());
    offsets_.push_back(std::ssize(numbers_));
  }

  AnyAccumulator like_;
  RowHalves halves_;
  AnyRow valid_;
  LabelTable table_;
  uint64_t invalid_ = 0;
  // The truths of the batch in hand.
  std::vector<double> numbers_;
  std::vector<int64_t> offsets_;
  TextDictionary classes_;
};

}  // namespace

void DefineLabelTable(nb::module_& module) {
  nb::class_<SecondTable>(module, "LabelTable")
      .def(nb::init<SharedState&, const std::optional<LabelTable::Truth>&>())
      .def("insert", &SecondTable::Insert)
      .def("add_to", &SecondTable::AddTo)
      .def("outcome", &SecondTable::Outcome);
}

}  // namespace tallymark::python
