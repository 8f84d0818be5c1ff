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
    row.numbers.insert(row.numbers.end(), numbers, settings.IgnoredNumber() == 0.0 ? 1 : 0);
  }
  return row;
}

// As in a file, a label or a prediction that is bad in itself takes no part in the join. One thread
// uses it.
class SecondTable {
 public:
  SecondTable(SharedState& like, const std::optional<LabelTable::Truth>& default_label)
      : like_(like.Copy().like()), valid_(ValidRow(like_)), table_(default_label) {
    if (default_label && Check(*default_label))
      throw std::invalid_argument("default_label= must be a valid truth");
  }

  // The batch has the ids and the truths.
  void Insert(const Batch& batch) {
    const WithoutGil unlocked;
    batch.ForEachRow([&](const std::string& id, const AnyRow& row, const Place& /*place*/) {
      const std::optional<Rejection> fault = id.empty() ? Rejection::kMissing : Check(TruthOf(row));
      if (!fault) Require(text::InContext("`labels`", table_.Insert(id, TruthOf(row))));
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
  static LabelTable::Truth TruthOf(const AnyRow& row) {
    return row.texts.empty() ? LabelTable::Truth(row.numbers[0]) : row.texts[0];
  }

  std::optional<Rejection> Check(const LabelTable::Truth& truth) const {
    AnyRow row = valid_;
    if (row.texts.empty()) {
      row.numbers[0] = std::get<double>(truth);
    } else {
      row.texts[0] = std::get<std::string>(truth);
    }
    return like_.Check(row);
  }

  Events Labeled(const Batch& batch) {
    numbers_.clear();
    classes_.Clear();
    const LabelTable::Truth stand_in = TruthOf(valid_);
    const LabelTable::Truth null = valid_.texts.empty() ? LabelTable::Truth(NAN) : "";
    batch.ForEachRow([&](const std::string& id, AnyRow& row, const Place& place) {
      if (valid_.texts.empty()) {
        row.numbers.insert(row.numbers.begin(), valid_.numbers[0]);
      } else {
        row.texts.insert(row.texts.begin(), valid_.texts[0]);
      }
      const LabelTable::Truth* truth = id.empty() || HasNullTime(place) ? nullptr
                                       : like_.Check(row)               ? &stand_in
                                                                        : table_.Label(id);
      Append(truth != nullptr ? *truth : null);
    });
    Events events = batch.All();
    events.columns.insert(events.columns.begin(), valid_.texts.empty()
                                                      ? AnyColumn(Column(numbers_))
                                                      : AnyColumn(classes_.column()));
    return events;
  }

  void Append(const LabelTable::Truth& truth) {
    if (const auto* name = std::get_if<std::string>(&truth)) return classes_.Append(*name);
    numbers_.push_back(std::get<double>(truth));
  }

  AnyAccumulator like_;
  AnyRow valid_;
  LabelTable table_;
  uint64_t invalid_ = 0;
  // The truths of the batch in hand.
  std::vector<double> numbers_;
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
