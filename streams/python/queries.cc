// Adds items with query ids to a state or a monitor.

#include <nanobind/ndarray.h>

#include "python/batch.h"
#include "python/shared_monitor.h"
#include "tallymark/gathering.h"

namespace tallymark::python {
namespace {

// How many of the latest queries a state or a monitor knows if they come again.
constexpr size_t kQueriesKnown = 1'000'000;

using Ids = std::variant<Array, Texts>;

template <class... Types>
QueryIds IdsAmong(const Array& array) {
  std::optional<QueryIds> ids;
  const auto view = [&]<class T>(const T* /*type*/) {
    if (array.dtype() == nb::dtype<T>())
      ids.emplace(std::span(static_cast<const T*>(array.data()), array.size()));
  };
  (view(static_cast<const Types*>(nullptr)), ...);
  if (!ids) throw std::invalid_argument("the type of the query ids is not supported");
  return *ids;
}

QueryIds QueryIdsOf(const Ids& ids) {
  if (const auto* integers = std::get_if<Array>(&ids)) {
    return IdsAmong<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>(
        *integers);
  }
  const auto& [codes, values] = std::get<Texts>(ids);
  return QueryIds(Require(TextColumn::Dictionary({codes.data(), codes.size()}, values)));
}

Items ItemsOf(const Batch& batch, const Ids& ids) {
  Events events = batch.All();
  return {QueryIdsOf(ids), events.columns, events.weights, std::move(events.keys), events.times};
}

Queries GatheredFor(const AnyAccumulator& like, const Batch& batch, const Ids& ids) {
  const WithoutGil unlocked;
  return Require(Queries::Gather(like.settings(), ItemsOf(batch, ids)));
}

QueryMemory& Made(auto& memory) {
  if (!memory) memory = std::make_unique<QueryMemory>(kQueriesKnown);
  return *memory;
}

size_t AddItemsToState(SharedState& self, const Batch& batch, const Ids& ids) {
  Queries queries = GatheredFor(self.LookWithGil(std::mem_fn(&Tally::like)), batch, ids);
  Require(queries.agreement());
  HandleSignals();
  return self.Change([&](Tally& tally) {
    QueryMemory& memory = Made(self.queries);
    if (const absl::Status known = memory.RejectKnown(queries); !known.ok()) {
      Require(absl::InvalidArgumentError(text::Cat(
          text::Message(known), ", and one call must have all of a query's rows. For chunks that ",
          "cut through queries, use tallymark.evaluate(chunks, query=...). If each batch numbers ",
          "its queries anew, make the ids differ, or give 2-D arrays or lists without ids")));
    }
    const size_t accepted = Require(AddQueries(tally, queries));
    memory.Remember(queries);
    return accepted;
  });
}

// It gives how many queries were accepted, and why the first malformed one was not.
std::pair<size_t, nb::object> AddItemsToMonitor(SharedMonitor& self, const Batch& batch,
                                                const Ids& ids) {
  self.is_live |= !batch.times;
  Queries queries = GatheredFor(self.Use(std::mem_fn(&Monitor::like)), batch, ids);
  absl::Status fault = Made(self.queries).RejectKnown(queries);
  fault.Update(queries.agreement());
  self.queries->Remember(queries);
  const size_t accepted =
      self.Use([&](Monitor& each) { return Require(AddQueries(each, queries)); });
  return {accepted, NoteOf(std::string(text::Message(fault)))};
}

// Gathers the batches of a table for a state of its own. One thread uses it.
class TableQueries {
 public:
  TableQueries(SharedState& like, const nb::dict& options)
      : tally_(like.Copy().Empty()), gatherer_(tally_, OptionsOfTable(options)) {}

  void Add(const Batch& batch, const Ids& ids) {
    const WithoutGil unlocked;
    Require(gatherer_.Add(ItemsOf(batch, ids)));
  }

  void FinishInto(SharedState& state) {
    state.Change([&](Tally& tally) {
      Require(gatherer_.Finish());
      std::swap(tally, tally_);
    });
  }

 private:
  static GatherOptions OptionsOfTable(const nb::dict& options) {
    const std::array declared = {&GatherOptions::Declared()};
    const NamedOptions read = Require(ReadOptions(OptionsFrom(options), declared));
    return {.max_gathered = static_cast<size_t>(ValueOf(*declared[0], read).number())};
  }

  Tally tally_;
  Gatherer gatherer_;
};

nb::bytes FingerprintsOf(const Ids& given) {
  const QueryIds ids = QueryIdsOf(given);
  std::vector<uint64_t> all;
  const std::vector<int64_t> runs = ids.Runs();
  for (size_t run = 1; run < runs.size(); ++run)
    all.resize(static_cast<size_t>(runs[run]), ids.Fingerprint(all.size()));
  return nb::bytes(all.data(), all.size() * sizeof(uint64_t));
}

}  // namespace

void DefineQueries(nb::module_& module) {
  module.def("add_items", AddItemsToState);
  module.def("add_items_to_monitor", AddItemsToMonitor);
  module.def("takes_queries",
             [](std::string_view task) { return TakesQueries(*Require(FindTask(task))); });
  module.def("query_fingerprints", FingerprintsOf);
  nb::class_<TableQueries>(module, "Gatherer")
      .def(nb::init<SharedState&, const nb::dict&>())
      .def("add", &TableQueries::Add)
      .def("finish_into", &TableQueries::FinishInto);
}

}  // namespace tallymark::python
