#include "tallymark/render.h"

#include <string>

#include "support/matchers.h"
#include "tallymark/binary.h"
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

TEST(Render, SpellsOptionsInNotesAsTheFrontEndDoes) {
  Binary coarse = *Binary::Create({.bins = 2});
  for (int row = 0; row < 9; ++row) coarse.Add(row % 2, row / 9.0);
  const auto as_key = [](std::string_view option) { return "config." + std::string(option); };
  EXPECT_THAT(Render(coarse.Compute()), HasSubstr("a larger `bins`"));
  EXPECT_THAT(Render(coarse.Compute(), {.spelling = as_key}), HasSubstr("a larger config.bins"));
  EXPECT_THAT(*RenderPage(Tally(coarse), {.spelling = as_key}), HasSubstr("a larger config.bins"));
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
