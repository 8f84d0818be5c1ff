#include "tallymark/render.h"

#include <string>

#include "support/matchers.h"
#include "tallymark/binary.h"
#include "tallymark/diagnostics.h"
#include "tallymark/regression.h"

namespace tallymark::test {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Render, KeepsAUsersTextAsText) {
  Tally tally = *Tally::Create(*Regression::Create({.metrics = {"mae"}}), {.by = {"k"}});
  tally.Add({3, 1}, {"=<b>\"`bins`"});
  const auto in = [&](Format format) {
    return Render(*tally.Compute(), {format, [](std::string_view /*option*/) { return "!"; }});
  };
  EXPECT_THAT(in(Format::kTable), HasSubstr(R"(k="=<b>\"`bins`"  1     2)"));
  EXPECT_THAT(in(Format::kCsv), HasSubstr(R"(slice,"'=<b>""`bins`",1,0,2,)"));
  EXPECT_THAT(in(Format::kJson), HasSubstr(R"("k": "=<b>\"`bins`")"));
  EXPECT_THAT(*RenderPage(tally, {.min_rows = 1}), HasSubstr("<bdi>=&lt;b&gt;&quot;`bins`</bdi>"));
}

// One row for each name, which is both its key and its class.
Tally TallyOfNames(const std::vector<std::string>& names) {
  Tally tally = *Tally::Create({{"task", "multiclass"}, {"metrics", "accuracy"}, {"by", "k"}});
  for (const std::string& name : names) tally.Add(ClassRow(name, name), {name});
  return tally;
}

TEST(Render, PutsNamesInNaturalOrder) {
  const std::vector<std::string> names = {
      "-10", "-2", "0.25", "0.5", "2", "10", "9007199254740992", "9007199254740993", "v2", "v10"};
  const Tally tally = TallyOfNames(names);
  const auto expect_in_order = [&](const std::string& text, const char* before, const char* after) {
    size_t at = 0;
    for (const std::string& name : names) {
      at = text.find(before + name + after, at);
      ASSERT_NE(at, std::string::npos) << name << " in " << text;
    }
  };
  expect_in_order(Render(*tally.Compute()), "k=\"", "\"");
  expect_in_order(Render(*tally.Compute()), "\n", " ");
  expect_in_order(Render(*tally.Compute(), {Format::kCsv}), "slice,", ",");
  expect_in_order(Render(*Compare(tally, tally), {Format::kCsv}), "slice,", ",");
  expect_in_order(*RenderPage(tally, {.min_rows = 1}), "<bdi>", "</bdi>");
}

TEST(Render, MovesTheConfusionMatrixWithItsClasses) {
  Tally tally = *Tally::Create({{"task", "multiclass"}});
  tally.Add(ClassRow(10, 2, 7));
  EXPECT_THAT(Render(*tally.Compute()),
              HasSubstr("predicted  2  10\n2                  0  0\n10                 7  0\n"));
}

TEST(Render, ShowsDifferentNamesDifferently) {
  const Tally tally = TallyOfNames(
      {"=1", "'=1", "'s", "a", "a ", "\"a \"", "a\u00a0", "\x1b", "\\x1b", "all rows"});
  const std::string table = Render(*tally.Compute());
  for (const char* shown :
       {"a", R"("a ")", R"("\"a \"")", R"("a\xc2\xa0")", R"("\x1b")", R"(\x1b)"})
    EXPECT_THAT(table, HasSubstr(text::Cat("\n", shown, "  ")));
  const std::string csv = Render(*tally.Compute(), {Format::kCsv});
  for (const char* shown : {"'=1", "''=1", "'s", "\"a \"", "\ufffd1b"})
    EXPECT_THAT(csv, HasSubstr(text::Cat("slice,", shown, ",")));
  const std::string page = *RenderPage(tally, {.min_rows = 1});
  for (const char* shown : {"a ", "all rows"})
    EXPECT_THAT(page, HasSubstr(text::Cat("<bdi>&quot;", shown, "&quot;</bdi>")));
}

TEST(Render, LetsNoControlCharacterThrough) {
  // NOLINTNEXTLINE(misc-misleading-bidirectional)
  for (const std::string control :
       {"\x1b", "\x7f", "\xc2\x9b", "\xe2\x80\xae", "\xe2\x81\xa6", "\xd8\x9c"}) {
    const Tally tally = TallyOfNames({"a" + control, "A" + control});
    std::string all = *RenderPage(tally, {.min_rows = 1}) + text::Join(Warnings(*tally.Compute()));
    for (const Format format : {Format::kTable, Format::kCsv, Format::kJson})
      all += Render(*tally.Compute(), {format}) + Render(*Compare(tally, tally), {format});
    EXPECT_THAT(all, Not(HasSubstr(control)));
  }
}

TEST(Render, WritesWindowByWindowAndStopsWithItsSink) {
  Tally tally = *Tally::Create({{"task", "regression"}, {"metrics", "mae"}, {"window", "1s"}});
  for (int second = 0; second < 10'001; ++second)
    tally.Add({second, 0}, {.time = absl::FromUnixSeconds(second)});
  for (const Format format : {Format::kTable, Format::kCsv, Format::kJson}) {
    std::string text;
    int pieces = 0;
    const auto sink = [&](std::string_view piece) {
      text += piece;
      return ++pieces < 2 ? absl::OkStatus() : absl::DataLossError("full");
    };
    EXPECT_TRUE(FailsWith(RenderTo(sink, *tally.ComputeLazily(), {format}),
                          absl::StatusCode::kDataLoss, "full"));
    EXPECT_THAT(text, HasSubstr("1970-01-01T00:00:01Z"));
    EXPECT_THAT(text, Not(HasSubstr("1970-01-01T02:46:41Z")));
  }
}

TEST(Render, SpellsOptionsInNotesAsTheFrontEndDoes) {
  Binary coarse = *Binary::Create({.bins = 2});
  for (int row = 0; row < 9; ++row) coarse.Add(row % 2, row / 9.0);
  const auto as_key = [](std::string_view option) { return "config." + std::string(option); };
  EXPECT_THAT(Render(coarse.Compute()), HasSubstr("use `bins` exact"));
  EXPECT_THAT(Render(coarse.Compute(), {.spelling = as_key}), HasSubstr("use config.bins exact"));
  EXPECT_THAT(*RenderPage(Tally(coarse), {.spelling = as_key}), HasSubstr("use config.bins exact"));
}

TEST(Render, DrawsCurvesOnlyWithTheRows) {
  Binary model;
  model.Add(1, 0.75), model.Add(0, 0.25);
  const Tally tally(model);
  EXPECT_THAT(*RenderPage(tally), HasSubstr("<h2>Curves"));
  EXPECT_THAT(*RenderPage(*tally.Compute(), nullptr),
              testing::AllOf(HasSubstr("ROC AUC"), Not(HasSubstr("<h2>Curves"))));
  EXPECT_EQ(*RenderCurves(tally, "roc", {}, {Format::kCsv}),
            "threshold,fpr,tpr,notes\ninf,0,0,\n0.75,0,1,\n0.25,1,1,\n");
  EXPECT_TRUE(FailsWith(RenderCurves(tally, "lift"), absl::StatusCode::kInvalidArgument, "`kind`"));
}

}  // namespace
}  // namespace tallymark::test
