#include "tallymark/class_columns.h"

#include <gmock/gmock.h>

namespace tallymark {
namespace {

using Texts = std::vector<std::string>;

void ExpectClasses(const Texts& columns, const Texts& classes, const Texts& expected,
                   bool warns = false) {
  const ClassColumns matched = MatchClassColumns(columns, classes);
  EXPECT_EQ(matched.classes, expected) << columns.front();
  EXPECT_EQ(matched.warning.has_value(), warns) << columns.front();
}

TEST(ClassColumns, FollowsNamesThatShowTheOrder) {
  ExpectClasses({"prob_dog", "prob_cat"}, {"cat", "dog"}, {"dog", "cat"});
  ExpectClasses({"P(Cow)", "P(Cat)"}, {"cat", "cow"}, {"cow", "cat"});
  ExpectClasses({"sea.lion_p", "lion_p"}, {"lion", "sea lion"}, {"sea lion", "lion"});
  ExpectClasses({"pSeaLion", "pHotDog"}, {"hot dog", "sea-lion"}, {"sea-lion", "hot dog"});
  ExpectClasses({"p_a", "p_A"}, {"A", "a"}, {"a", "A"});
  ExpectClasses({"p2", "p0", "p1"}, {"0", "1", "2"}, {"2", "0", "1"});
  ExpectClasses({"p_1", "p_-1"}, {"-1", "1"}, {"1", "-1"});
}

TEST(ClassColumns, PairsOtherNamesByPosition) {
  ExpectClasses({"first", "second"}, {"dog", "cat"}, {"dog", "cat"});
  ExpectClasses({"p_neg", "p_pos"}, {"negative", "positive"}, {"negative", "positive"});
  ExpectClasses({"p_not_spam", "p_spam"}, {"ham", "spam"}, {"ham", "spam"});
  ExpectClasses({"p0", "p1", "p2"}, {"1", "2", "3"}, {"1", "2", "3"});
  ExpectClasses({"p1", "p2", "p3"}, {"0", "1", "2"}, {"0", "1", "2"});
}

TEST(ClassColumns, WarnsWhereNamesAndPositionsDisagree) {
  ExpectClasses({"p0", "p1", "p2"}, {"2", "0", "1"}, {"2", "0", "1"}, /*warns=*/true);
  ExpectClasses({"p_dog", "p_cat", "p_rest"}, {"cat", "dog", "other"}, {"cat", "dog", "other"},
                /*warns=*/true);
  for (const Texts& classes : {Texts{"Iris-setosa", "Iris-virginica"}, Texts{"set", "vir"}})
    ExpectClasses({"p_virginica", "p_setosa"}, classes, classes, /*warns=*/true);
  ExpectClasses({"p_pos", "p_neg"}, {"negative", "positive"}, {"negative", "positive"},
                /*warns=*/true);
}

}  // namespace
}  // namespace tallymark
