// The module's declarations of tasks, and the methods that make, combine and take apart states.

#include "python/module.h"

#include <algorithm>
#include <span>

#include "tallymark/class_columns.h"
#include "tallymark/fitted_bins.h"
#include "tallymark/render.h"
#include "tallymark/thresholds.h"
#include "tallymark/times.h"

namespace tallymark::python {
namespace {

using text::Cat;

nb::object ValueToPython(const OptionValue& value, OptionType type) {
  if (!value.has_value()) return nb::none();
  if (value.Is<std::string>()) return ToPython(value.text());
  if (type == OptionType::kNumbers) {
    return nb::bytes(value.numbers().data(), std::span(value.numbers()).size_bytes());
  }
  if (type == OptionType::kWhole) {
    const auto whole = [](double number) { return nb::int_(static_cast<uint64_t>(number)); };
    if (value.Is<double>()) return whole(value.number());
    return Each(value.numbers(), whole);
  }
  if (type == OptionType::kReal) return nb::float_(value.number());
  if (type == OptionType::kFlag) return nb::bool_(value.flag());
  return EachText(value.list());
}

void DefineDeclarations(nb::module_& module) {
  nb::enum_<OptionType>(module, "OptionType")
      .value("REAL", OptionType::kReal)
      .value("WHOLE", OptionType::kWhole)
      .value("FLAG", OptionType::kFlag)
      .value("TEXT", OptionType::kText)
      .value("LIST", OptionType::kList)
      .value("DURATION", OptionType::kDuration)
      .value("NUMBERS", OptionType::kNumbers);
  nb::enum_<ColumnType>(module, "ColumnType")
      .value("NUMBER", ColumnType::kNumber)
      .value("LABEL", ColumnType::kLabel)
      .value("PROBABILITY", ColumnType::kProbability)
      .value("SCORE", ColumnType::kScore)
      .value("CLASS", ColumnType::kClass)
      .value("CLASS_SCORES", ColumnType::kClassScores)
      .value("CLUSTER", ColumnType::kCluster);
  module.def("cluster_numbers", [](const std::vector<std::string>& ids) {
    const Clusters clusters(ids);
    return nb::bytes(clusters.data(), clusters.size() * sizeof(double));
  });
  module.def("tasks", [] {
    return Each(Tasks(), [](const TaskInfo* task) {
      const auto column = [](const ColumnInfo& each) {
        return nb::make_tuple(each.name, each.type);
      };
      // Its class also takes the option that chooses several outputs.
      const TaskInfo* several = task->WithSeveralTruths();
      return nb::make_tuple(task->name, task->help, Each(task->columns, column),
                            Declarations((several != nullptr ? several : task)->AllOptions()));
    });
  });
  module.def("layout_options", [] { return Declarations(TallyOptions::Declared()); });
  module.def("threshold_options", [] { return Declarations(ThresholdOptions::Declared()); });
  module.def("page_options", [] { return Declarations(PageOptions::Declared()); });
}

// All that shapes a state, as the fields of Shape in tallymark/_shape.py.
nb::dict ShapeOf(SharedState& state) {
  const auto [like, layout] = state.LookWithGil(
      [](const Tally& tally) { return std::pair(tally.like(), tally.options()); });
  nb::dict shape, options;
  const NamedOptions values = like.options();
  for (const OptionInfo* option : like.task().AllOptions())
    options[ToPython(option->name)] = ValueToPython(ValueOf(*option, values), option->type);
  shape["task"] = like.task().name;
  shape["columns"] =
      Each(RowColumns(like.settings()), [&settings = like.settings()](const ColumnInfo& column) {
        return nb::make_tuple(column.name, column.TypeIn(settings));
      });
  nb::dict parts;
  nb::list lists;
  for (const ColumnInfo& column : like.task().columns) {
    if (column.is_list) lists.append(column.name);
    if (column.parts == nullptr || column.type == ColumnType::kClassScores) continue;
    parts[ToPython(column.name)] = EachText(column.PartsIn(like.settings()));
    shape["parts_option"] = column.parts->name;
  }
  if (const TaskInfo* several = like.task().WithSeveralTruths())
    shape["truths_option"] = several->columns.front().parts->name;
  shape["parts"] = parts;
  shape["lists"] = nb::tuple(lists);
  shape["options"] = options;
  shape["by"] = EachText(layout.by);
  shape["max_slices"] = layout.max_slices;
  shape["window"] =
      layout.window ? std::optional(absl::ToInt64Microseconds(*layout.window)) : std::nullopt;
  shape["last"] = layout.last;
  return shape;
}

// An accumulator without rows, whose options are those of this state but for one.
SharedState WithOption(SharedState& state, const std::string& name, OptionValue value) {
  const AnyAccumulator like = state.Copy().like();
  NamedOptions options = like.options();
  options[name] = std::move(value);
  return SharedState(Require(AnyAccumulator::Create(like.task().name, options)));
}

void DefineBasics(nb::module_& module, StateClass& state) {
  module.def(
      "create",
      [](std::string_view task, const nb::dict& options, SharedState* reference) {
        NamedOptions named = OptionsFrom(options);
        const std::optional<Tally> of_reference =
            reference != nullptr ? std::optional(reference->Copy()) : std::nullopt;
        const WithoutGil unlocked;
        if (of_reference) Require(SetBinsFrom(of_reference->Total(), named));
        return SharedState(Require(AnyAccumulator::Create(task, named)));
      },
      nb::arg(), nb::arg(), nb::arg().none() = nb::none());
  module.def("parse", [](const nb::bytes& data) {
    const std::string_view bytes(data.c_str(), data.size());
    const WithoutGil unlocked;
    return SharedState(Require(Tally::Parse(bytes)));
  });
  state.def("shape", ShapeOf);
  state.def("with_clusters", [](SharedState& self) { return WithOption(self, "cluster", true); });
  state.def("with_list",
            [](SharedState& self, const std::string& option, const OptionValue::List& names) {
              return WithOption(self, option, names);
            });
  state.def("rows", [](SharedState& self) { return self.LookWithGil(std::mem_fn(&Tally::rows)); });
  state.def("part_count",
            [](SharedState& self) { return self.LookWithGil(std::mem_fn(&Tally::part_count)); });
  state.def("rejected",
            [](SharedState& self) { return ToPython(self.Look(std::mem_fn(&Tally::rejected))); });
  state.def("serialize", [](SharedState& self) {
    const std::string bytes = self.Read(std::mem_fn(&Tally::Serialize));
    return nb::bytes(bytes.data(), bytes.size());
  });
  state.def("save", [](SharedState& self, const nb::bytes& path) {
    const std::string name(path.c_str(), path.size());
    const absl::Status status = self.Read([&](const Tally& tally) { return tally.Save(name); });
    if (status.ok()) return;
    PyErr_SetObject(PyExc_OSError, ToPython(text::Message(status)).ptr());
    throw nb::python_error();
  });
  state.def("copy", [](SharedState& self) { return SharedState(self.Copy()); });
  state.def("empty",
            [](SharedState& self) { return SharedState(self.Look(std::mem_fn(&Tally::Empty))); });
  state.def("narrow", [](SharedState& self, const std::vector<std::string>& metrics) {
    return self.Read(
        [&](const Tally& tally) { return SharedState(Require(tally.Narrow(metrics))); });
  });
  state.def("merge", [](SharedState& self, SharedState& other) {
    const Tally theirs = other.Copy();
    Require(self.Change([&](Tally& ours) { return ours.Merge(theirs); }));
  });
  state.def("subtract", [](SharedState& self, SharedState& other) {
    Tally theirs = other.Copy();
    Require(self.Change(
        [&](Tally& ours) { return AccumulatorOf(ours).Subtract(AccumulatorOf(theirs)); }));
  });
}

using TimedState = std::tuple<int64_t, int64_t, SharedState>;

TimedState Timed(Window<Tally> window) {
  return {absl::ToUnixMicros(window.start), absl::ToUnixMicros(window.end),
          SharedState(std::move(window.state))};
}

void DefineContainers(StateClass& state) {
  state.def("with_layout", [](SharedState& self, const nb::dict& options) {
    const auto keyword = [](std::string_view option) {
      return KeywordFor(option == "last" ? "size" : option);
    };
    const TallyOptions layout = Require(TallyOptions::From(OptionsFrom(options)), keyword);
    const auto create = [&](const Tally& tally) { return Tally::Create(tally.like(), layout); };
    return SharedState(Require(self.Look(create), keyword));
  });
  state.def("total",
            [](SharedState& self) { return SharedState(self.Read(std::mem_fn(&Tally::Total))); });
  state.def("without_windows", [](SharedState& self) {
    return SharedState(self.Read(std::mem_fn(&Tally::WithoutWindows)));
  });
  state.def("slices", [](SharedState& self) {
    Breakdown<AnyAccumulator> parts = self.Read(std::mem_fn(&Tally::Slices));
    nb::dict slices;
    for (auto& [key, slice] : parts.slices) slices[ToPython(key)] = SharedState(std::move(slice));
    return std::pair(slices, SharedState(parts.overflow.value_or(parts.total.Empty())));
  });
  state.def("current", [](SharedState& self) {
    std::optional<Window<Tally>> window = self.Read(std::mem_fn(&Tally::Current));
    if (!window)
      throw std::invalid_argument("there is no current window until a time has been given");
    return Timed(*std::move(window));
  });
  // The open windows or, given a time, those that close as the watermark moves to it.
  state.def("windows", [](SharedState& self, std::optional<int64_t> now) {
    std::vector<TimedState> windows;
    const auto keep = [&](Window<Tally> window) { windows.push_back(Timed(std::move(window))); };
    if (now) {
      self.Change([&](Tally& tally) { tally.AdvanceTo(absl::FromUnixMicros(*now), keep); });
    } else {
      Require(self.Read([&](const Tally& tally) { return tally.ForEachWindow(keep); }));
    }
    return windows;
  });
}

}  // namespace

nb::tuple Declarations(OptionList options) {
  return Each(options, [](const OptionInfo* option) {
    return nb::make_tuple(option->name, option->type, Respell(option->Help(), KeywordFor),
                          ValueToPython(option->Default(), option->type), option->unlimited,
                          option->several);
  });
}

NamedOptions OptionsFrom(const nb::dict& options) {
  NamedOptions named;
  for (const auto [name, value] : options) {
    OptionValue& into = named[nb::cast<std::string>(name)];
    if (nb::isinstance<nb::bool_>(value)) {
      into = nb::cast<bool>(value);
    } else if (nb::isinstance<nb::str>(value)) {
      into = nb::cast<std::string>(value);
    } else if (nb::isinstance<nb::bytes>(value)) {
      const auto doubles = nb::borrow<nb::bytes>(value);
      OptionValue::Numbers numbers(doubles.size() / sizeof(double));
      std::copy_n(doubles.c_str(), std::span(numbers).size_bytes(),
                  reinterpret_cast<char*>(numbers.data()));
      into = std::move(numbers);
    } else if (nb::isinstance<nb::list>(value)) {
      into = nb::cast<OptionValue::List>(value);
    } else {
      into = nb::cast<double>(value);
    }
  }
  return named;
}

}  // namespace tallymark::python

// NOLINTNEXTLINE(performance-unnecessary-value-param)
NB_MODULE(_engine, module) {
  using namespace tallymark;
  using namespace tallymark::python;
  nb::set_leak_warnings(false);
  WithoutGil::GuardForks();
  module.attr("version") = TALLYMARK_VERSION;
  StateClass state(module, "State");
  DefineDeclarations(module);
  DefineBasics(module, state);
  DefineBatch(module);
  DefineAdding(state);
  DefineTexts(module);
  DefineContainers(state);
  DefineReading(module, state);
  DefineLabelTable(module);
  DefineMonitor(module);
  DefineQueries(module);
  module.def("match_class_columns", [](const std::vector<std::string>& columns,
                                       const std::vector<std::string>& classes) {
    const ClassColumns matched = MatchClassColumns(columns, classes);
    return std::pair(EachText(matched.classes), Respell(matched.warning.value_or(""), KeywordFor));
  });
  module.def(
      "match_part_columns", [](const OptionValue::List& columns, const OptionValue::List& parts,
                               const OptionValue::List& truths, bool are_numbers) {
        const PartColumns matched = MatchPartColumns(
            columns, parts, truths, are_numbers ? OptionType::kNumbers : OptionType::kList);
        return nb::make_tuple(Each(matched.places, [](size_t place) { return nb::int_(place); }),
                              matched.warning.value_or(""), matched.by_name);
      });
  module.def("read_compact_time", [](std::string_view cell) {
    const std::optional<absl::Time> time = ReadCompactTime(cell);
    return time ? std::optional(absl::ToUnixMicros(*time)) : std::nullopt;
  });
  module.def("read_time", [](std::string_view cell, int64_t unit_nanoseconds) {
    const auto time = ReadTime(cell, absl::Nanoseconds(unit_nanoseconds));
    if (!time.ok())
      Require(
          absl::InvalidArgumentError(Cat(text::Quoted(cell), " ", text::Message(time.status()))));
    return absl::ToUnixMicros(*time);
  });
}
