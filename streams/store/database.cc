// Reading a store's URL, and what the two databases do alike.

#include "store/database.h"

#include <algorithm>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "tallymark/store.h"

namespace tallymark {
namespace {

constexpr std::string_view kAfterScheme = "://";

}  // namespace

bool IsStoreUrl(std::string_view text) {
  const size_t end = text.find(kAfterScheme);
  return end != std::string_view::npos && end > 0 &&
         std::ranges::all_of(text.substr(0, end), [](unsigned char c) {
           return absl::ascii_isalnum(c) || c == '+' || c == '_';
         });
}

// A password may have any character unescaped, so all that could be a part of one is left out.
std::string RedactedUrl(std::string_view url) {
  if (!IsStoreUrl(url)) return "the store";
  if (url.starts_with("sqlite:///")) return text::Printable(url.substr(0, url.find('?')));
  const std::string_view scheme = url.substr(0, url.find(kAfterScheme) + kAfterScheme.size());
  std::string_view rest = url.substr(scheme.size());
  std::string user;
  if (const size_t at = rest.rfind('@'); at != std::string_view::npos) {
    if (rest.find('?') < at) return std::string(scheme);
    user = text::Cat(rest.substr(0, std::min(rest.find(':'), at)), "@");
    rest.remove_prefix(at + 1);
  }
  return text::Printable(text::Cat(scheme, user, rest.substr(0, rest.find('?'))));
}

namespace store {
namespace {

absl::StatusOr<std::unique_ptr<Database>> ChooseDatabase(std::string_view url, Access access) {
  // SQLAlchemy's URLs may name a driver after a plus sign.
  const std::string_view kind = IsStoreUrl(url) ? url.substr(0, url.find_first_of("+:")) : "";
  const std::string_view rest =
      kind.empty() ? "" : url.substr(url.find(kAfterScheme) + kAfterScheme.size());
  if (kind == "postgresql" || kind == "postgres")
    return PostgresAt(text::Cat("postgresql://", rest));
  if (kind == "sqlite" && (rest.empty() || rest == "/:memory:")) return SqliteAt("", access);
  if (kind == "sqlite" && rest.find('?') != std::string_view::npos)
    return absl::InvalidArgumentError("the URL of an SQLite `store` takes no parameters");
  if (kind == "sqlite" && rest.starts_with('/') && rest.size() > 1)
    return SqliteAt(std::string(rest.substr(1)), access);
  return absl::InvalidArgumentError(
      "a store's URL is sqlite:///relative/path.db, sqlite:////absolute/path.db or "
      "postgresql://user@host/database");
}

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> Database::At(const std::string& url, Access access) {
  if (url.find('\0') != std::string::npos)
    return absl::InvalidArgumentError("a store's URL cannot have a NUL");
  TALLYMARK_ASSIGN_OR_RETURN(database, ChooseDatabase(url, access));
  database->shown_url_ = RedactedUrl(url);
  return std::move(database);
}

absl::Status Database::Transact(Access access, absl::FunctionRef<void()> work) {
  bool committed = false;
  status_ = Begin(access);
  const absl::Cleanup end = [&] { End(!committed); };
  if (ok()) work();
  Run("COMMIT");
  committed = ok();
  return absl::IsInvalidArgument(status_) ? status_ : text::InContext(shown_url_, status_);
}

void Database::Run(Sql sql, Values values) {
  Run(sql, values, [](const Record&) {});
}

void Database::Run(Sql sql, Values values, OnRecord on_record) {
  if (!ok()) return;
  Check(Execute(sql, values, [&](const Record& record) {
    if (ok()) on_record(record);
  }));
}

std::optional<int64_t> Database::Integer(Sql sql, Values values) {
  std::optional<int64_t> value;
  Run(sql, values, [&](const Record& record) { value = record.Integer(0); });
  return value;
}

}  // namespace store
}  // namespace tallymark
