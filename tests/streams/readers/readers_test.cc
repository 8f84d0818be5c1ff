#include <string>
#include <vector>

#include "readers/record_reader.h"
#include "support/matchers.h"
#include "support/random_rows.h"
#include "support/scratch.h"

namespace tallymark::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Readers : public ScratchTest {
 protected:
  // Each record as "line:a/b", or as "line:fault".
  std::vector<std::string> Read(const std::string& text) const {
    const auto lines = readers::LineReader::Open(FileWith(text)).value();
    const auto reader =
        readers::RecordReader::Open(*lines, std::vector<readers::Wanted>{{"a"}, {"b"}}).value();
    std::vector<std::string> records;
    for (readers::Record record; reader->Next(record);) {
      records.push_back(std::to_string(record.line) + ":" +
                        (record.fault.empty()
                             ? std::string(record.cells[0]) + "/" + std::string(record.cells[1])
                             : record.fault));
    }
    return records;
  }
};

TEST_F(Readers, CountLinesWithAnyEnds) {
  EXPECT_THAT(Read("a,b\r\n1,2\r3,4\n\n\"5\r\n6\",7\r\n8,9"),
              ElementsAre("2:1/2", "3:3/4", "5:5\n6/7", "7:8/9"));
}

TEST_F(Readers, GoOnAfterAStrayQuote) {
  EXPECT_THAT(Read("a,b\n1,\"2\n3,4\n\"5\",6\n7,8\" disk\n\"9"),
              ElementsAre(HasSubstr("2:a quote"), "3:3/4", "4:5/6", "5:7/8\" disk",
                          HasSubstr("6:a quote")));
}

TEST_F(Readers, GoOnAfterALineThatIsTooLong) {
  EXPECT_THAT(Read("a,b\n" + std::string(2 * readers::kMaxRecordBytes, 'x') + "\n1,2\n"),
              ElementsAre(HasSubstr("2:the line is longer"), "3:1/2"));
}

// Quoted records and plain ones are cut by different code. The file is large
// enough for line ends to fall on the edges of the read buffer.
TEST_F(Readers, QuotingChangesNoCell) {
  Random random(1);
  std::string plain = "a;b\r\n";
  std::string quoted = plain;
  for (int cell = 0; cell < 200000; ++cell) {
    std::string text;
    for (int size = random.Between(0, 5); size > 0; --size) text += " x1,.'\\\t"[random.Below(8)];
    plain += text + (cell % 2 == 0 ? ";" : "\r\n");
    quoted += '"' + text + (cell % 2 == 0 ? "\";" : "\"\r\n");
  }
  const std::vector<std::string> records = Read(plain);
  EXPECT_GT(records.size(), 80000);
  EXPECT_TRUE(records == Read(quoted));
}

}  // namespace
}  // namespace tallymark::test
