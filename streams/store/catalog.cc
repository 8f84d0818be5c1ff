#include "store/catalog.h"

#include <algorithm>
#include <array>

#include "monitor_backend.h"
#include "store/options.h"
#include "tallymark/times.h"

namespace tallymark::store {
namespace {

using text::Cat;

// A change to the tables, or to a blob in them, needs a new version and a migration.
constexpr int64_t kSchemaVersion = 1;

void CreateTables(Database& database) {
  const auto tables = std::to_array<Sql>(
      {"CREATE TABLE tallymark_schema (version BIGINT NOT NULL)",
       "CREATE TABLE tallymark_monitors (id BIGINT PRIMARY KEY, name TEXT NOT NULL UNIQUE,"
       " version BIGINT NOT NULL, head BYTEA NOT NULL, label_join BYTEA NOT NULL,"
       " blank BYTEA NOT NULL)",
       "CREATE TABLE tallymark_panes (monitor BIGINT NOT NULL, start BIGINT NOT NULL,"
       " source TEXT NOT NULL, finish BIGINT NOT NULL, newest BIGINT NOT NULL,"
       " version BIGINT NOT NULL, predictions BIGINT NOT NULL, labeled BIGINT NOT NULL,"
       " pending BIGINT NOT NULL, state BYTEA NOT NULL, PRIMARY KEY (monitor, start, source))",
       // Every row is in the two indexes, but only a query with their condition can use them. For a
       // monitor that is newer than its statistics, PostgreSQL would take them for the primary key.
       "CREATE INDEX tallymark_panes_version ON tallymark_panes (monitor, version)"
       " WHERE version > 0",
       {"CREATE TABLE tallymark_events (monitor BIGINT NOT NULL, id BYTEA NOT NULL,"
        " due BIGINT NOT NULL, halves BYTEA NOT NULL, PRIMARY KEY (monitor, id)) WITHOUT ROWID",
        "CREATE TABLE tallymark_events (monitor BIGINT NOT NULL, id BYTEA NOT NULL,"
        " due BIGINT NOT NULL, halves BYTEA NOT NULL, PRIMARY KEY (monitor, id))"},
       "CREATE INDEX tallymark_events_due ON tallymark_events (monitor, due) WHERE due > 0",
       "CREATE TABLE tallymark_writers (monitor BIGINT NOT NULL, writer TEXT NOT NULL,"
       " delta BIGINT NOT NULL, seen BIGINT NOT NULL, bookmark BYTEA NOT NULL,"
       " PRIMARY KEY (monitor, writer))",
       "CREATE TABLE tallymark_alerts (monitor BIGINT NOT NULL, rules BYTEA NOT NULL,"
       " next_end BIGINT NOT NULL, tracker BYTEA NOT NULL, PRIMARY KEY (monitor, rules))",
       // States hardly compress, and the attempt would take most of a writer's turn.
       {"SELECT 0", "ALTER TABLE tallymark_panes ALTER state SET STORAGE EXTERNAL"}});
  for (const Sql& sql : tables) database.Run(sql);
  database.Run("INSERT INTO tallymark_schema VALUES ($1)", {kSchemaVersion});
}

// It fails if the tables are of another version.
bool HasTables(Database& database) {
  if (!database.Integer({"SELECT 1 FROM sqlite_master WHERE name = 'tallymark_schema'",
                         "SELECT 1 FROM pg_class WHERE relname = 'tallymark_schema'"
                         " AND pg_table_is_visible(oid)"}))
    return false;
  const int64_t version = database.Integer("SELECT version FROM tallymark_schema").value_or(0);
  return version == kSchemaVersion ||
         database.Check(absl::UnimplementedError(Cat("the store's schema has version ", version,
                                                     ", but this release knows only ",
                                                     kSchemaVersion, "; upgrade Tallymark")));
}

template <class AnyHead, class Visit>
void ForEachField(AnyHead& head, Visit visit) {
  for (auto* field : {&head.rewritten, &head.newest, &head.tidied, &head.dropped,
                      &head.hourly_after, &head.daily_after, &head.drop_after})
    visit(*field);
  for (auto* side : {&head.join.predictions, &head.join.labels}) {
    for (auto* count : {&side->received, &side->matched, &side->pending, &side->expired,
                        &side->evicted, &side->duplicate})
      visit(*count);
  }
}

// With other values, upkeep might overflow or never end.
bool IsInRange(const Head& head) {
  return (head.newest == internal::kBeforeAnyTime || internal::IsValidTime(head.newest)) &&
         head.YoungestAge() >= 0 &&
         std::max({head.hourly_after, head.daily_after, head.drop_after}) <= Head::kNever;
}

std::string Encoded(const Head& head) {
  Encoder out;
  ForEachField(head, [&](auto field) { out.Signed(static_cast<int64_t>(field)); });
  return std::move(out).Finish();
}

std::string Encoded(const std::optional<Definition::Join>& join) {
  if (!join) return "";
  Encoder out;
  out.Signed(join->wait ? absl::ToInt64Microseconds(*join->wait) : -1);
  out.Unsigned(join->default_label ? 1 + join->default_label->index() : 0);
  if (const auto& label = join->default_label) {
    if (const auto* number = std::get_if<double>(&*label)) out.Double(*number);
    if (const auto* name = std::get_if<std::string>(&*label)) out.Bytes(*name);
  }
  return std::move(out).Finish();
}

std::optional<Definition::Join> DecodeJoin(Database& database, std::string_view bytes) {
  if (bytes.empty()) return std::nullopt;
  Decoder in(bytes);
  Definition::Join join;
  if (const Micros wait = in.Signed(); wait >= 0) join.wait = absl::Microseconds(wait);
  const uint64_t kind = in.Unsigned();
  if (kind == 1) join.default_label = in.Double();
  if (kind == 2) join.default_label = std::string(in.Bytes());
  database.Check(in.Finish());
  return join;
}

std::string Described(const Definition::Join& join) {
  return Cat(join.wait ? Cat("`wait` ", DurationText(*join.wait)) : "no `wait`",
             join.default_label
                 ? Cat(" with `default_label` ", internal::TruthText(*join.default_label))
                 : "");
}

std::optional<Definition> Lookup(Database& database, const std::string& name) {
  std::optional<Definition> found;
  database.Run("SELECT id, blank, label_join FROM tallymark_monitors WHERE name = $1", {name},
               [&](const Record& record) {
                 absl::StatusOr<Tally> blank = Tally::Parse(record.Bytes(1));
                 if (blank.ok() && !blank->options().window)
                   blank = DamagedState("a monitor has no windows");
                 if (!database.Check(blank.status())) return;
                 found = {record.Integer(0).value_or(0), *std::move(blank),
                          DecodeJoin(database, record.Bytes(2))};
               });
  return found;
}

absl::Status Match(const Definition& stored, const Definition& wanted) {
  TALLYMARK_RETURN_IF_ERROR(stored.blank.Empty().Merge(wanted.blank));
  if (!stored.join || !wanted.join || Encoded(stored.join) == Encoded(wanted.join))
    return absl::OkStatus();
  return absl::FailedPreconditionError(
      Cat("it has ", Described(*stored.join), ", but this one has ", Described(*wanted.join)));
}

std::vector<std::string> ReadNames(Database& database) {
  std::vector<std::string> names;
  if (!HasTables(database)) return names;
  database.Run("SELECT name FROM tallymark_monitors", {},
               [&](const Record& record) { names.emplace_back(record.Bytes(0)); });
  std::ranges::sort(names);
  return names;
}

}  // namespace

absl::StatusOr<Definition> Definition::Of(const Tally& like, std::optional<Join> join) {
  TallyOptions layout = like.options();
  if (!layout.window)
    return absl::InvalidArgumentError("a `store` keeps time windows, and so needs `window`");
  if (!AnyAccumulator::Parse(like.like().Serialize()).ok()) {
    return absl::InvalidArgumentError(
        "a `store` works only with the library's own metrics, since no others can be read back");
  }
  layout.lateness.reset();
  TALLYMARK_ASSIGN_OR_RETURN(blank, Tally::Create(like.like(), layout));
  return Definition{0, std::move(blank), std::move(join)};
}

internal::WindowGrid Definition::grid() const {
  const TallyOptions layout = blank.options();
  return *internal::WindowGrid::Create({*layout.window, layout.step});
}

MonitorOptions Definition::options() const {
  const TallyOptions layout = blank.options();
  MonitorOptions options = {.window = layout.window,
                            .step = layout.step,
                            .by = layout.by,
                            .max_slices = layout.max_slices,
                            .wait = wait()};
  if (join && join->default_label) options.SetDefaultTruth(*join->default_label);
  return options;
}

absl::StatusOr<Definition> Register(Database& database, const StoreOptions& options,
                                    const Definition& wanted) {
  std::optional<Definition> stored;
  TALLYMARK_RETURN_IF_ERROR(database.Transact(Access::kWrite, [&] {
    // Workers start together. The number is the letters of "tallymar".
    database.Run({"SELECT 0", "SELECT pg_advisory_xact_lock(8386103194391437682)"});
    if (!HasTables(database)) CreateTables(database);
    if (!Lookup(database, options.name)) {
      database.Run(
          "INSERT INTO tallymark_monitors"
          " SELECT coalesce(max(id), 0) + 1, $1, 0, $2, $3, $4 FROM tallymark_monitors",
          {options.name,
           Blob{Encoded({.hourly_after = absl::ToInt64Microseconds(DefaultHourlyAfter())})}, Blob{},
           Blob{wanted.blank.Serialize()}});
    }
    if (!(stored = Lookup(database, options.name))) return;
    database.Check(text::InContext(Cat("the monitor ", text::Quoted(options.name),
                                       " has other options in the store (its own are named first)"),
                                   Match(*stored, wanted)));
    if (!stored->join && (stored->join = wanted.join)) {
      database.Run("UPDATE tallymark_monitors SET label_join = $2 WHERE id = $1",
                   {stored->id, Blob{Encoded(stored->join)}});
    }
    if (!options.hourly_after && !options.daily_after && !options.drop_after) return;
    Head head = LockHead(database, stored->id);
    for (const auto& [age, given] : {std::pair(&head.hourly_after, options.hourly_after),
                                     {&head.daily_after, options.daily_after},
                                     {&head.drop_after, options.drop_after}}) {
      if (given) *age = std::min(absl::ToInt64Microseconds(*given), Head::kNever);
    }
    head.tidied = Head::kUntidy;
    WriteHead(database, stored->id, head);
  }));
  return *std::move(stored);
}

absl::StatusOr<Definition> Find(Database& database, const std::string& name) {
  TALLYMARK_RETURN_IF_ERROR(CheckName("name", name));
  std::optional<Definition> found;
  TALLYMARK_RETURN_IF_ERROR(database.Transact(Access::kRead, [&] {
    std::vector<std::string> names = ReadNames(database);
    if (!names.empty() && (found = Lookup(database, name))) return;
    for (std::string& each : names) each = text::Quoted(each);
    database.Check(absl::NotFoundError(Cat("there is no monitor ", text::Quoted(name), "; it has ",
                                           names.empty() ? "none" : text::Join(names))));
  }));
  return *std::move(found);
}

absl::StatusOr<std::vector<std::string>> Names(Database& database) {
  std::vector<std::string> names;
  TALLYMARK_RETURN_IF_ERROR(database.Transact(Access::kRead, [&] { names = ReadNames(database); }));
  return names;
}

Head ReadHead(Database& database, int64_t monitor) {
  std::optional<Head> head;
  database.Run("SELECT version, head FROM tallymark_monitors WHERE id = $1", {monitor},
               [&](const Record& record) {
                 Decoder in(record.Bytes(1));
                 ForEachField(head.emplace(Head{record.Integer(0).value_or(0)}), [&](auto& field) {
                   field = static_cast<std::remove_reference_t<decltype(field)>>(in.Signed());
                 });
                 database.Check(in.Finish());
               });
  if (!head) database.Check(absl::NotFoundError("the monitor is no longer there"));
  if (head && IsInRange(*head)) return *head;
  database.Check(absl::DataLossError("the monitor's head is damaged: a time is out of range"));
  return {};
}

Head LockHead(Database& database, int64_t monitor) {
  database.Run("UPDATE tallymark_monitors SET version = version + 1 WHERE id = $1", {monitor});
  return ReadHead(database, monitor);
}

void WriteHead(Database& database, int64_t monitor, const Head& head) {
  database.Run("UPDATE tallymark_monitors SET head = $2 WHERE id = $1",
               {monitor, Blob{Encoded(head)}});
}

}  // namespace tallymark::store
