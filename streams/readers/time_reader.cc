#include "readers/time_reader.h"

#include <utility>

#include "tallymark/errors.h"
#include "tallymark/text.h"
#include "tallymark/times.h"

namespace tallymark::readers {

TimeReader::TimeReader(TimeSpelling spelling)
    : spelling_(std::move(spelling)),
      microseconds_(spelling_.format ? 0 : absl::ToInt64Microseconds(spelling_.unit)) {}

TimeReader::Form TimeReader::FormOf(std::string_view cell) const {
  if (spelling_.format || cell.find('-') == 4 ||
      cell.find_first_not_of("0123456789.") != std::string_view::npos ||
      cell.find('.') != cell.rfind('.'))
    return Form::kOther;
  const bool may_be_date = !spelling_.numbers_are_unix && spelling_.unit == absl::Seconds(1);
  return may_be_date && ReadCompactTime(cell) ? Form::kDate : Form::kUnix;
}

absl::StatusOr<absl::Time> TimeReader::Parse(std::string_view cell) const {
  if (spelling_.format) {
    absl::StatusOr<absl::Time> time = spelling_.format->Read(cell);
    return !time.ok() && spelling_.may_be_typed && cell.ends_with('Z') ? ReadTime(cell) : time;
  }
  if (spelling_.numbers_are_unix) {
    absl::StatusOr<absl::Time> time = ReadUnixTime(cell, spelling_.unit);
    if (!absl::IsInvalidArgument(time.status())) return time;
  }
  return ReadTime(cell, spelling_.unit);
}

absl::StatusOr<absl::Time> TimeReader::Read(std::string_view cell) {
  absl::StatusOr<absl::Time> time = Parse(cell);
  if (!time.ok()) {
    if (spelling_.format) return time;
    const bool is_of_another_unit =
        absl::IsOutOfRange(time.status()) && ReadUnixTime(cell, spelling_.unit).ok();
    return absl::InvalidArgumentError(text::Cat(
        text::Message(time.status()),
        is_of_another_unit ? ", or pass `time_format` %s if 1970 is meant"
        : absl::IsOutOfRange(time.status())
            ? ""
            : "; or give its order with `time_format`, as in '%d/%m/%Y' or '%m/%d/%Y %H:%M'"));
  }
  const Form form = FormOf(cell);
  if (numbers_ == Form::kOther) numbers_ = form;
  if (form == Form::kOther || form == numbers_) return time;
  return absl::FailedPreconditionError(
      text::Cat(form == Form::kDate ? "looks like a date, but earlier times were Unix numbers"
                                    : "is no date, but earlier times were dates like 20240501",
                "; say which they are, with `time_format` %Y%m%d or `time_unit` s"));
}

bool TimeReader::ParseKnown(std::string_view cell, int64_t& time) const {
  const absl::StatusOr<absl::Time> read = Parse(cell);
  if (!read.ok()) return false;
  time = absl::ToUnixMicros(*read);
  const Form form = FormOf(cell);
  return form == Form::kOther || form == numbers_;
}

}  // namespace tallymark::readers
