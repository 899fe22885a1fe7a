"""The course in web/lessons/, and the builder in web/course/ as a teacher meets it."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from harness import ROOT, SKEP, TIMEOUT, SkepTest

sys.path.insert(0, str(ROOT / "web/course"))

from course import lesson_files  # noqa: E402
from lesson import Setting, Sql, read_lesson  # noqa: E402
from markdown import LessonError  # noqa: E402
from proof import Marker, example_of  # noqa: E402

LESSON = """\
# Large numbers

Give each `n` above 1, in order.

## Tables

```sql
create table t (n int not null);
insert into t values (1), (2), (3);
```

## Answer

```sql
select n from t where n > 1 order by n;
```

## Marking

- tries: 40
"""


def block(heading, sql):
    return f"\n## {heading}\n\n```sql\n{sql}\n```\n"


def with_tries(lesson, tries):
    return Marker(SKEP, replace(lesson, settings={**lesson.settings, "tries": Setting(str(tries), 0)}))


class CourseTest(SkepTest):
    """With far fewer tries than the page makes, which shows its margin. `make web-lessons` makes them all."""

    @classmethod
    def setUpClass(cls):
        cls.lessons = [read_lesson(path) for path in lesson_files(ROOT / "web/lessons")]

    def refusals(self, answers_of, tries):
        cases = [(with_tries(lesson, tries), answer) for lesson in self.lessons for answer in answers_of(lesson)]
        with ThreadPoolExecutor(2) as pool:
            found = pool.map(lambda case: case[0].refusal(case[1]), cases)
        return [(f"{m.lesson.path.name}:{sql.line}", refusal) for (m, sql), refusal in zip(cases, found, strict=True)]

    def test_each_lesson_is_whole(self):
        self.assertGreaterEqual(len(self.lessons), 12)
        for lesson in self.lessons:
            with self.subTest(lesson.path.name):
                self.assertTrue(lesson.hint and lesson.starter and lesson.also_right)
                self.assertGreaterEqual(len(lesson.wrong), 2)

    def test_right_answers_pass(self):
        for place, refusal in self.refusals(lambda lesson: [lesson.answer, *lesson.also_right], tries=60):
            self.assertIsNone(refusal, place)

    def test_starters_and_wrong_answers_get_a_counterexample(self):
        for place, refusal in self.refusals(lambda lesson: [lesson.starter, *lesson.wrong], tries=200):
            self.assertIn(refusal and refusal.kind, ("reference", "rerun", "shuffle"), place)

    def test_no_way_round_the_question(self):
        query, job = (Marker(SKEP, self.lessons[index]) for index in (1, 3))
        right = query.lesson.answer.text
        rows = example_of(query)["expected"][0]["rows"]
        constants = " union all ".join(f"select '{ds}' ds, {n} n, {total} total" for ds, n, total in rows)
        shadow = f"create temporary table daily_rides as select ds, n rides from ({constants}) c;"
        for marker, sql, kind in [
            (query, "", "error"),
            (query, "-- later", "error"),
            (query, f"{constants} order by ds", "reference"),
            (query, shadow + right, "reference"),
            (query, right + right, "error"),
            (query, "create table own as " + right, "error"),
            (query, "insert overwrite table daily_rides select * from daily_rides;" + right, "error"),
            (query, self.lessons[0].answer.text, "without"),
            (job, "select * from station_totals", "error"),
            (job, job.lesson.answer.text + "delete from rides where false", "error"),
        ]:
            with self.subTest(sql):
                self.assertEqual(getattr(marker.refusal(Sql(sql, 1)), "kind", None), kind)

    def test_a_forbidden_word_may_stand_in_comments_and_quotes(self):
        sql = "-- it's over\nselect ds, rides, total `over` from ({}) t where 'over' <> \"\\\" over\" order by ds"
        marker = with_tries(self.lessons[1], 10)
        self.assertIsNone(marker.refusal(Sql(sql.format(marker.lesson.answer.text.strip(";\n")), 1)))


class FormatTest(SkepTest):
    FULL = LESSON + block("Also right", "select 1") + block("Wrong", "select 2") + "\n## Hint\n\nUse `>`.\n"

    def parts(self, contents):
        lesson = read_lesson(self.write("a.md", contents))
        answers = [lesson.setup, lesson.answer, *lesson.also_right, *lesson.wrong]
        return lesson.title, lesson.question, lesson.hint, [sql.text for sql in answers], lesson.setting("tries")

    def test_files_as_people_save_them(self):
        expected = self.parts(self.FULL)
        self.assertEqual(expected[:3], ("Large numbers", "Give each `n` above 1, in order.", "Use `>`."))
        self.assertEqual(expected[3][1:], ["select n from t where n > 1 order by n;\n", "select 1\n", "select 2\n"])
        self.assertEqual(self.parts("\ufeff\n" + self.FULL.rstrip()), expected)
        for old, new in [
            ("\n", "\r\n"),
            ("\n", "\r"),
            ("\n\n", "\n"),
            ("```", "~~~"),
            ("```", "````"),
            ("```sql", "``` SQL "),
            ("```sql", "```"),
            ("## ", "### "),
            ("## ", " ##\u00a0"),
            ("## Answer", "##ANSWER:"),
            ("## Also right", "## **Also  Right** ##"),
            ("## Tables", "Tables\n------"),
            ("# Large numbers", "Large numbers\n===\n\n## Question"),
            ("- tries: 40", "* Tries : `40`"),
            ("```sql\nselect 1\n```", "1. A note\n   ```sql\n   select 1\n   ```"),
        ]:
            with self.subTest(new):
                self.assertEqual(self.parts(self.FULL.replace(old, new)), expected)

    def test_a_question_keeps_its_own_headings_and_blocks(self):
        question = "### Before\n\n```sh\n## Answer\n```\n\n#1 is no heading."
        self.assertEqual(self.parts(LESSON.replace("Give each `n` above 1, in order.", question))[1], question)

    def test_a_bad_file_is_told_by_line_and_cause(self):
        for contents, message in [
            ("", "1: error: a lesson starts with its title"),
            (LESSON.replace("# Large numbers", ""), "3: error: a lesson starts with its title"),
            (LESSON.replace("Give each `n` above 1, in order.", ""), "1: error: the lesson has no question"),
            (LESSON.replace("## Answer", "## Anwser"), "12: error: no section is named 'Anwser'"),
            (LESSON.replace("## Answer", "## Starter"), "1: error: the lesson has no section '## Answer'"),
            (LESSON.replace("(3);\n```", "(3);"), "7: error: this block is not closed"),
            (LESSON.replace("## Marking", "```sql\nselect 1\n```"), "18: error: this section takes one block"),
            (LESSON + block("Answer", "select 1"), "22: error: a second 'Answer'; the first is on line 12"),
            (LESSON + "\n## Wrong\n\nselect 1\n", "22: error: this section has no SQL"),
            (LESSON + "- daily: yes\n", "21: error: expected a setting"),
            (LESSON + "- rerun: twice\n", "21: error: rerun takes yes or no"),
            (LESSON + "- tries: 5\n", "21: error: tries is set already"),
            (LESSON.replace("Give", "Give\xe9").encode("cp1252"), "3: error: this is not UTF-8"),
            (LESSON.encode("utf-16"), "1: error: this is not UTF-8"),
        ]:
            with self.subTest(message), self.assertRaises(LessonError) as caught:
                self.parts(contents)
            self.assertIn(f"a.md:{message}", str(caught.exception))


class BuildTest(SkepTest):
    def make(self, folder="my lessons"):
        build = self.folder / "build"
        if not build.exists():
            build.mkdir()
            (build / "skep").symlink_to(SKEP)
        command = ["make", f"BUILD={build}", "-o", build / "skep", "web-lessons", f"LESSONS={self.folder / folder}"]
        return subprocess.run(command, cwd=ROOT, env=self.env, capture_output=True, text=True, timeout=TIMEOUT)

    def course(self, folder="my lessons"):
        done = self.make(folder)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(self.read("build/web/lessons.json"))

    def test_a_folder_becomes_a_course_and_follows_its_changes(self):
        for name in "my lessons/10 last.md", "my lessons/2 first.MD", "it's other/only.md":
            self.write(name, LESSON)
        course = self.course()
        self.assertEqual([lesson["id"] for lesson in course["lessons"]], ["2 first", "10 last"])
        first = course["lessons"][0]
        self.assertEqual(first["tables"], [{"name": "t", "columns": ["n"], "count": 3, "rows": [["1"], ["2"], ["3"]]}])
        self.assertEqual((course["title"], first["expected"][0]["rows"]), ("my lessons", [["2"], ["3"]]))
        self.assertNotIn("Proving", self.make().stdout)
        self.write("my lessons/README.md", "# Week one\n")
        self.assertEqual(self.course()["title"], "Week one")
        self.assertEqual([lesson["id"] for lesson in self.course("it's other")["lessons"]], ["only"])

    def test_the_example_of_the_manual(self):
        example = (ROOT / "docs/lessons.md").read_text().split("````")[1].removeprefix("markdown")
        self.write("my lessons/busy.md", example + "\n## Marking\n- tries: 100")
        self.assertEqual(self.course()["lessons"][0]["title"], "Busy days")

    def test_no_broken_lesson_is_built(self):
        self.assertIn("there is no such folder", self.make().stderr)
        cases = [
            (LESSON.replace("(3);", "(3;"), "9: error: unexpected"),
            (LESSON.replace("n > 1", "\nm > 1"), "16: error: no column named m"),
            (LESSON.replace("n > 1", "n > 3"), "15: error: the answer gives no rows"),
            (LESSON.replace("order by n", "limit 1"), "15: error: this right answer is refused: its result depends"),
            (LESSON + block("Also right", "select n from t where n > 1"), "25: error: this right answer is refused"),
            (LESSON + block("Wrong", "select n from t where n >= 2 order by 1"), "25: error: this wrong answer is"),
            (LESSON + block("Wrong", "selec 1"), "25: error: a wrong answer must at least run"),
            (LESSON + block("Starter", "select n from t where n >= 2 order by 1"), "25: error: the starter is marked"),
            (LESSON + "- hive: 9\n", "21: error: --hive"),
            (LESSON + "- each: ds=nowhere.ds\n", "21: error: "),
            (LESSON + "- rerun: yes\n", "15: error: this right answer is refused: answer.sql writes no table"),
        ]
        for number, (contents, _) in enumerate(cases):
            self.write(f"my lessons/{number}.md", contents)
        done = self.make()
        for number, (_, message) in enumerate(cases):
            self.assertIn(f"my lessons/{number}.md:{message}", done.stderr)
        self.assertNotEqual(done.returncode, 0)
        self.assertFalse((self.folder / "build/web/lessons.json").exists())
