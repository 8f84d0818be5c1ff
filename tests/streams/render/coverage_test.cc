#include "support/matchers.h"
#include "tallymark/render.h"
#include "tallymark/times.h"

namespace tallymark::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

History TwoDays(bool provisional) {
  Tally rows = *Tally::Create({{"task", "regression"}, {"metrics", "mae"}});
  rows.Add({3, 1});
  HistoryBuilder builder = *HistoryBuilder::Create(rows, {.window = "1d", .tz = "Asia/Tokyo"});
  const absl::Time first = *ReadTime("2024-05-01");
  const absl::Time second = *ReadTime("2024-05-02");
  EXPECT_TRUE(builder.Add({{first, first + absl::Hours(1)}, rows, {{1, 1, false}}}).ok());
  EXPECT_TRUE(builder.Add({{second, second + absl::Hours(1)}, rows, {{4, 1, provisional}}}).ok());
  return std::move(builder).Finish();
}

TEST(Render, MarksWhatIsProvisionalInEveryFormat) {
  const Result result = TwoDays(true).Compute();
  EXPECT_THAT(Render(result), AllOf(HasSubstr("2 of 5 predictions labeled (40%), provisional"),
                                    HasSubstr("2024-05-03T00:00:00+09:00  1/4 provisional  1"),
                                    HasSubstr("fair sample")));
  EXPECT_EQ(Render(result, {Format::kCsv}),
            "start,end,rows,rejected,mae,notes,label_coverage,provisional\n"
            ",,2,0,2,,0.4,true\n"
            "2024-04-30T15:00:00Z,2024-05-01T15:00:00Z,1,0,2,,1,false\n"
            "2024-05-01T15:00:00Z,2024-05-02T15:00:00Z,1,0,2,,0.25,true\n");
  const WindowReport streamed = {result.windows->back(), {}};
  EXPECT_THAT(Render(streamed, true), HasSubstr("labeled=1/4 provisional"));
  EXPECT_THAT(
      Render(streamed, true, {Format::kJson}),
      HasSubstr(R"("labels":{"predictions":4,"labeled":1,"coverage":0.25,"provisional":true})"));
  EXPECT_THAT(*RenderPage(TwoDays(true)),
              AllOf(HasSubstr("fair sample"), HasSubstr("windows from 2024-05-02 00:00 on"),
                    HasSubstr("<rect class=\"provisional\""), HasSubstr("Label coverage")));
}

TEST(Render, DoesNotMarkWhatIsFinal) {
  EXPECT_THAT(Render(TwoDays(false).Compute()), Not(HasSubstr("provisional")));
  EXPECT_THAT(*RenderPage(TwoDays(false)),
              AllOf(Not(HasSubstr("fair sample")), Not(HasSubstr("<rect"))));
}

}  // namespace
}  // namespace tallymark::test
