#include "readers/rotation.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "readers/log_folder.h"
#include "tallymark/errors.h"

namespace tallymark::readers {
namespace {

using Fate = Backlog::Fate;
using File = std::shared_ptr<LogFile>;

Unread FromTheStart(File file, bool was_live) {
  Cursor cursor;
  cursor.id = file->opened().id;
  cursor.was_live = was_live;
  return {std::move(file), cursor};
}

Unread From(Cursor cursor, File file, bool is_live = false) {
  cursor.was_live = is_live || (cursor.was_live && cursor.id == file->opened().id);
  cursor.id = file->opened().id;
  return {std::move(file), std::move(cursor)};
}

// One look at the files, which holds only if none of them is renamed meanwhile.
class Search {
 public:
  Search(const LogPlace& place, std::span<const File> open, File live,
         std::vector<Neighbour> neighbours)
      : place_(place), open_(open), unclaimed_(std::move(neighbours)) {
    found_.live = std::move(live);
    found_.done_until = place.done_until.value_or(INT64_MIN);
    // Of two files with the same rows, the one that was read is the older, unless it is done with.
    std::ranges::stable_sort(unclaimed_, {}, [&](const Neighbour& each) {
      return std::pair(!IsNew(each), IsNew(each) ? each.status.modified : ~each.status.modified);
    });
  }

  absl::StatusOr<Backlog> Run() && {
    if (place_.previous) found_.previous = Find(*place_.previous);
    const Cursor& current = place_.current;
    const File& live = found_.live;
    if (current.has_rows() && live && live->Has(current) && !HasRival(current)) {
      found_.files.push_back(From(current, live, /*is_live=*/true));
    } else {
      current.has_rows() ? AddRotated(current) : AddAllNew(current);
      if (live) found_.files.push_back(FromTheStart(live, /*was_live=*/true));
    }
    for (const Neighbour& each : unclaimed_) {
      if (!place_.done_until && each.name)
        found_.done_until = std::max(found_.done_until, each.status.modified);
    }
    TALLYMARK_RETURN_IF_ERROR(error_);
    return std::move(found_);
  }

 private:
  bool IsNew(const Neighbour& each) const { return each.status.modified > found_.done_until; }

  // Takes the first file that passes both tests. Those to come are then named like it.
  File Claim(auto is_candidate, auto is_wanted) {
    for (auto each = unclaimed_.begin(); each != unclaimed_.end(); ++each) {
      File file = is_candidate(*each) ? LogFile::Open(each->path).value_or(nullptr) : nullptr;
      if (file == nullptr || !is_wanted(*file)) continue;
      is_elsewhere_ = !each->name;
      if (each->name) last_ = *each;
      unclaimed_.erase(each);
      return file;
    }
    return nullptr;
  }

  File StillOpen(const Cursor& cursor) const {
    for (const File& file : open_) {
      const bool is_live = found_.live && found_.live->opened().id == cursor.id;
      if (!is_live && file->opened().id == cursor.id && (!cursor.has_rows() || file->Has(cursor)))
        return file;
    }
    return nullptr;
  }

  // The file itself, or else a copy of it.
  std::optional<Unread> Find(const Cursor& cursor) {
    const auto has = [&](LogFile& file) { return !cursor.has_rows() || file.Has(cursor); };
    File file = Claim(
        [&](const Neighbour& each) {
          return each.status.id == cursor.id && (cursor.has_rows() || each.has_stem);
        },
        has);
    if (!file && cursor.has_rows())
      file = Claim([](const Neighbour& each) { return each.has_stem; }, has);
    if (!file) file = StillOpen(cursor);
    return file ? std::optional(From(cursor, file)) : std::nullopt;
  }

  // Whether the live file only begins as the cursor's did. A backup is no rival, and nor is a copy
  // that is made ahead of a truncation.
  bool HasRival(const Cursor& cursor) const {
    LogFile& live = *found_.live;
    const bool is_another = cursor.id != FileId() && cursor.id != live.opened().id;
    return std::ranges::any_of(unclaimed_, [&](const Neighbour& each) {
      if (!each.name || !place_.done_until || !IsNew(each)) return false;
      if (each.status.id != cursor.id && !each.name->extends_log && !IsLikeLast(each)) return false;
      const File file = LogFile::Open(each.path).value_or(nullptr);
      return file && file->Has(cursor) && (is_another || !file->IsCopyOf(live));
    });
  }

  bool IsLikeLast(const Neighbour& each) const {
    return last_ && each.name && each.name->shape == last_->name->shape;
  }

  // Whether a file came after the last that was claimed. Neither names nor times tell that alone:
  // some programs count up, and some compress an old file long after its last row.
  bool IsLater(const Neighbour& each) const {
    if (!last_) return place_.done_until && each.name && each.name->extends_log && IsNew(each);
    if (!IsLikeLast(each)) return false;
    const int64_t after = each.status.modified;
    const int64_t before = last_->status.modified;
    if (each.name->order > last_->name->order)
      return IsNew(each) || (after == found_.done_until && after >= before);
    return IsNew(each) && after > before && (last_->name->is_packed || !each.name->is_packed);
  }

  void AddRotated(const Cursor& cursor) {
    if (std::optional<Unread> rest = Find(cursor)) {
      if (is_elsewhere_) found_.fate = Fate::kElsewhere;
      found_.files.push_back(*std::move(rest));
      if (place_.done_until || last_) AddLater();
    } else if (const File copy = ClaimShortCopy(cursor)) {
      found_.done_until = std::max(found_.done_until, copy->opened().modified);
      AddLater();
    } else {
      AddLater();
      found_.fate = found_.files.empty() && LooksEdited(cursor) ? Fate::kEdited : Fate::kGone;
    }
  }

  // A copy lacks the rows that were written between the copying and the truncation.
  File ClaimShortCopy(const Cursor& cursor) {
    return Claim([&](const Neighbour& each) { return IsLater(each); },
                 [&](LogFile& file) {
                   return file.HasHeadOf(cursor) && file.Size() < cursor.position.offset &&
                          (file.Size() < kFingerprintBytes || file.HasStartOf(cursor));
                 });
  }

  bool LooksEdited(const Cursor& cursor) const {
    const File& live = found_.live;
    return live && live->HasHeadOf(cursor) &&
           (cursor.id == FileId() || cursor.id == live->opened().id ||
            (cursor.position.offset > kFingerprintBytes && live->HasStartOf(cursor)));
  }

  // No row has been read that its file could be known by.
  void AddAllNew(const Cursor& cursor) {
    const bool is_live = found_.live && found_.live->opened().id == cursor.id;
    for (const Neighbour& each : unclaimed_) {
      if (each.status.id == cursor.id && each.has_stem) own_ = each;
    }
    AddLater();
    if (is_live || cursor.id == FileId() || !found_.files.empty()) return;
    if (const File file = StillOpen(cursor)) {
      found_.files.push_back(From(cursor, file));
    } else {
      found_.fate = Fate::kGone;
    }
  }

  bool IsOwn(const Neighbour& each) const { return own_ && own_->path == each.path; }
  bool IsLikeOwn(const Neighbour& each) const {
    return own_ && own_->name && each.name && each.name->shape == own_->name->shape;
  }

  void AddLater() {
    std::vector<Neighbour> later;
    std::erase_if(unclaimed_, [&](const Neighbour& each) {
      const bool is_later =
          IsOwn(each) || IsLater(each) || (!last_ && IsLikeOwn(each) && IsNew(each));
      if (is_later) later.push_back(each);
      return is_later;
    });
    std::ranges::sort(later, {}, [](const Neighbour& each) {
      const RotatedName name = each.name.value_or(RotatedName());
      return std::tuple(!name.is_packed, each.status.modified, name.order);
    });
    for (const Neighbour& each : later) {
      absl::StatusOr<File> file = LogFile::Open(each.path);
      error_.Update(file.status());
      if (!file.ok()) continue;
      const bool was_live = IsOwn(each) && place_.current.was_live;
      // Only the latest can be a copy that is made ahead of a truncation.
      const bool is_copy = !IsOwn(each) && &each == &later.back() && found_.live &&
                           found_.live->opened().id == place_.current.id &&
                           !place_.current.has_rows() && (*file)->IsCopyOf(*found_.live);
      if (!is_copy) found_.files.push_back(FromTheStart(*std::move(file), was_live));
    }
  }

  const LogPlace& place_;
  std::span<const File> open_;
  std::vector<Neighbour> unclaimed_;
  std::optional<Neighbour> last_;  // the latest rotated file to be claimed
  std::optional<Neighbour> own_;   // the file of a current cursor without rows
  bool is_elsewhere_ = false;
  Backlog found_;
  absl::Status error_;
};

}  // namespace

absl::StatusOr<Backlog> FindBacklog(const std::string& path, const LogPlace& place,
                                    std::span<const File> open) {
  while (true) {
    // The live file goes first: rows that leave it after this are noticed when it is read.
    absl::StatusOr<File> live = LogFile::Open(path);
    if (!absl::IsNotFound(live.status())) TALLYMARK_RETURN_IF_ERROR(live.status());
    const FileId live_id = live.ok() ? (*live)->opened().id : FileId();
    const std::vector<Neighbour> neighbours = NeighboursOf(path, live_id);
    absl::StatusOr<Backlog> backlog = Search(place, open, live.value_or(nullptr), neighbours).Run();
    const auto is_same = [](const Neighbour& a, const Neighbour& b) {
      return a.path == b.path && a.status.id == b.status.id;
    };
    const auto rotated = [](std::vector<Neighbour> files) {
      std::erase_if(files, [](const Neighbour& each) { return !each.name; });
      return files;
    };
    if (std::ranges::equal(rotated(neighbours), rotated(NeighboursOf(path, live_id)), is_same) &&
        FileStatus::Of(path).value_or(FileStatus()).id == live_id)
      return backlog;
  }
}

}  // namespace tallymark::readers
