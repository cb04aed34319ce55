#include <gmock/gmock.h>

#include <toolchain/language/workspace.hpp>

#include "support/compiling.hpp"

namespace prefab::test {
namespace {

using testing::HasSubstr;

compiler::Compilation compile_table(
    std::string csv,
    const std::string& components = "Sprite: {state: $row.name}, Numbers: {wide: $row.weight}") {
  compiler::Input input = with_schema(
      "constants: {rows: {$csv: data/t.csv}}\nprefabs:\n  P$(row.id):\n    for: {row: $rows}\n    "
      "components: {" +
      components + '}');
  input.sources.push_back({"data/t.csv", std::move(csv)});
  return compiler::compile(std::move(input));
}

/// The place and the text of each diagnostic.
std::string told(const compiler::Compilation& compiled) {
  std::string text;
  for (const compiler::Diagnostic& one : compiled.diagnostics) {
    text += one.span.file + ':' + std::to_string(one.span.line) + ':' +
            std::to_string(one.span.column) + ' ' + one.message + "; " + one.help + '\n';
  }
  return text;
}

TEST(Tables, EveryWayOfSavingOneBakesTheSame) {
  const compiler::Compilation clean =
      compile_table("id,name,weight\na,\"Bö, \"\"x\"\";\nq\",1.5\nb,,\n");
  ASSERT_EQ(clean.prefab_count, 2U) << told(clean);
  const std::string name = "\"Bö, \"\"x\"\";\nq\"";
  for (const std::string& saved : {
           "\xEF\xBB\xBFid,name,weight\r\na,\"Bö, \"\"x\"\";\r\nq\",1.5\r\nb,,\r\n" + std::string(),
           "id;name;weight\ra;" + name + ";1,5\rb;;",
           "sep=|\nid|name|weight\na|" + name + "|1,50\nb",
           ";;;;\n;id;;name;weight;\n\n;a;;" + name + ";\"1,5\";\n;;;;\n;b;;;;\n",
           "\"id\", \"name\",\tweight \n a , " + name + " ,\t1.5\nb, ,\"\"\n",
           toolchain::SourceText("", "\xFF\xFE")
               .encode("\xEF\xBB\xBFid\tname\tweight\na\t" + name + "\t1.5\nb\t\t\n"),
       }) {
    const compiler::Compilation compiled = compile_table(saved);
    EXPECT_TRUE(compiled.bundle == clean.bundle) << saved << told(compiled);
  }
}

TEST(Tables, AMistakePointsAtItsCellAndNamesItsCause) {
  const auto holds = [](const std::string& csv, const std::string& place,
                        const std::string& cause) {
    const compiler::Compilation compiled = compile_table(csv);
    EXPECT_EQ(compiled.diagnostics.size(), 1U) << told(compiled);
    EXPECT_THAT(told(compiled), testing::AllOf(testing::StartsWith(place), HasSubstr(cause)))
        << csv;
  };
  holds("id;name;weight\na;b;1,000", "data/t.csv:2:5", "thousands");
  holds("id;name;weight\na;b;1.000\nb;c;1,5", "data/t.csv:2:5", "thousands");
  holds("id,name,weight\na,b,\"1,5\"", "data/t.csv:2:5", "decimal comma");
  holds("id,name,weight\na,b,1,5", "data/t.csv:2:7", "no name in the header");
  holds("id,name,weight\na,b,1 + 1", "data/t.csv:2:5", "never a formula");
  holds("id,name,weight\na,b,50%", "data/t.csv:2:5", "0.5 for 50%");
  holds("Guns\nid;name;weight\na;b;1", "data/t.csv:2:4", "title");
  holds("id,name,name\na,b,c", "data/t.csv:1:9", "two columns");
  holds("id,name,weight\na,\"b,1\nc,d,2\n", "data/t.csv:2:3", "quote");
  holds("id,name,weight\na,caf\xE9,1", "data/t.csv:2:6", "UTF-8");
  holds("id,name;weight\na,b;1", "data/t.csv:1:1", "not clear");
  holds("id,name,weight\n<<<<<<< HEAD\n", "data/t.csv:2:1", "conflict");
  holds("PK\3\4", "data/t.csv:1:1", "workbook");
  holds("\n,,\n", "data/t.csv:1:1", "empty");
  holds("id,name,Weight\na,b,1\nb,c,2", "case.yaml:5:", "mean 'Weight'");
  holds("id,name,weight (kg)\na,b,1", "case.yaml:5:", "one word");
}

TEST(Tables, EachBadCellIsTold) {
  const auto compiled = compile_table("id,hp\na,-1\nb,2\nc,x\nd,\n", "Health: {current: $row.hp}");
  EXPECT_THAT(told(compiled),
              testing::MatchesRegex(
                  "data/t.csv:2:3 -1 is below.*\ndata/t.csv:4:3 'x' is not a number; \n"));
  EXPECT_THAT(told(compile_table("id,hp\na,\n", "Health: {max: $row.hp + 1}")),
              testing::StartsWith("data/t.csv:2:3 this cell is empty"));
}

TEST(Tables, AnEmptyCellLeavesItsPlaceUnwrittenAndCellsAreData) {
  const auto compiled = compile_table("id,no,text\na,,$(id) $$x\n",
                                      "Health: {max: $row.no}, Transform: {scale: [2, $row.no, "
                                      "2]}, Collider: {shape: $row.no, hits: [$row.no]},"
                                      "Loot: {tags: [$row.no, <$(row.no)>, $row.text], prices: {a: "
                                      "$row.no}}, Weapon: {automatic: $row.no == ''}");
  EXPECT_TRUE(compiled.bundle ==
              compile_text(
                  "prefabs: {Pa: {components: {Health: , Transform: {scale: [2, 1, 2]}, Collider: ,"
                  "Loot: {tags: [<>, $(id) $$x]}, Weapon: {automatic: true}}}}")
                  .bundle)
      << told(compiled);
}

TEST(Tables, ARowOfTotalsGetsAWarning) {
  const auto told_of = [](const char* rows) {
    return messages_of(
        compiler::compile({.sources = {{"a", "constants: {t: {$csv: t.csv}}"}, {"t.csv", rows}}}));
  };
  EXPECT_THAT(told_of("id,n\na,1\n,\nTOTAL:,1\n\n"), HasSubstr("t.csv:4:1: warning"));
  EXPECT_EQ(told_of("id,n\nsum,1\na,1\n"), "");
}

TEST(Tables, OneIsAnInputThatIsParsedOnlyWhenItChanges) {
  const auto files = std::make_shared<toolchain::MemoryFiles>();
  toolchain::Workspace workspace(files);
  files->write("a/b.yaml", "constants: {t: {$csv: ../t.csv}}\nprefabs: {$(r.id): {for: {r: $t}}}");
  const auto load = [&] { return workspace.load({.paths = {"a"}}); };
  files->write("T.csv", "");
  EXPECT_THAT(messages_of(load().report), HasSubstr("did you mean '../T.csv'"));
  EXPECT_THAT(load().report.files, testing::Contains("t.csv"));
  files->write("t.csv", "id\nA");
  EXPECT_NE(load().find_prefab("A"), nullptr);
  EXPECT_NE(load().find_prefab("A"), nullptr);
  EXPECT_EQ(workspace.parse_count(), 2U);
  files->write("t.csv", "id\nB");
  EXPECT_NE(load().find_prefab("B"), nullptr);
}

}  // namespace
}  // namespace prefab::test
