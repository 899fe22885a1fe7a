"""Warnings of a run about values that Hive silently loses, and the everyday SQL that must get none."""

import re

from harness import SkepTest

TABLES = """
create table t (id int, kind string, v string, n int, big bigint, price decimal(10,3), day string);
insert into t values
  (1, 'num', '5', 10, 1, 1.5, '2021-06-10'),
  (2, 'num', '', 20, 2, 2.25, '2021-05-31 08:00:00'),
  (3, 'word', 'zebra', 2000000000, 9007199254740993, 1234567.891, 'soon'),
  (4, 'num', '7', null, null, null, null),
  (5, 'word', 'apple', 2100000000, 9223372036854775807, 0.001, '05-07-2024'),
  (6, null, 'mango', 30, 3, 3, '');
create table kinds (kind string, is_number boolean);
insert into kinds values ('num', true), ('word', false);
create table ids (text_id string, id int);
insert into ids values ('9007199254740992', 5), ('12', 7);
create table narrow (i int, d decimal(5,2), s varchar(3), x double, whole decimal);
create view typed as select id, kind, cast(v as int) as number from t;
"""
MODES = ((), ("--no-rewrites", "--batch-size", "2"), ("--threads", "3", "--morsel-size", "16", "--batch-size", "1"))
ZEBRA_INT = "'zebra' is not of type int, and became NULL [becomes-null]"
ZEBRA_DOUBLE = "'zebra' is not of type double, and became NULL [becomes-null]"
LONG_ID = "9007199254740993 does not fit double, and became 9.007199254740992E15 [loses-digits]"


class RunWarningTest(SkepTest):
    def warnings_by_line(self, statements, *options):
        """Each statement is a line of one script."""
        outcome = self.skep("--scratch", "-i", self.write("tables.sql", TABLES), *options, stdin=";\n".join(statements))
        self.assertEqual(outcome.status, 0, outcome.stderr)
        found = {statement: [] for statement in statements}
        places = re.findall(r"^(\S+?):(\d+):\d+: warning: (.*)", outcome.stderr, re.MULTILINE)
        self.assertEqual(len(places), outcome.stderr.count("warning: "), outcome.stderr)
        for file, line, message in places:
            self.assertEqual(file, "<stdin>", outcome.stderr)
            found[statements[int(line) - 1]].append(message)
        return found

    def assert_warnings(self, expected, *options):
        self.maxDiff = None
        wanted = {sql: [messages] if isinstance(messages, str) else messages for sql, messages in expected.items()}
        for mode in MODES:
            found = self.warnings_by_line(list(expected), *mode, *options)
            wrong = [sql for sql in wanted if found[sql] != wanted[sql]]
            self.assertEqual({sql: found[sql] for sql in wrong}, {sql: wanted[sql] for sql in wrong}, mode)

    def assert_silent(self, *statements):
        self.assert_warnings({statement: [] for statement in statements})


class LostValueTest(RunWarningTest):
    def test_text_that_is_no_number(self):
        self.assert_warnings(
            {
                "select cast(v as int) from t": ZEBRA_INT,
                "select cast(v as int) from t where id > 3": ZEBRA_INT.replace("zebra", "apple"),
                "select v + 1 from t": ZEBRA_DOUBLE,
                "select id from t where v <> -1": ZEBRA_DOUBLE,
                "select id from t where v between 1 and 6": ZEBRA_DOUBLE,
                "select id from t where v > 1 and v < 9": ZEBRA_DOUBLE,
                "select id from t where v > 6 limit 1": ZEBRA_DOUBLE,
                "select if(v > 1, 'a', 'b') from t": ZEBRA_DOUBLE,
                "select count(case when v > 1 then 1 end) from t": ZEBRA_DOUBLE,
                "select t.id from t join ids on t.v = ids.id": ZEBRA_DOUBLE,
                "select t.id from t, ids where t.v = ids.id order by 1 limit 1": ZEBRA_DOUBLE,
                "select ids.id from ids left join t on t.v = ids.id": ZEBRA_DOUBLE,
                "select t.id from t left join ids on t.v = ids.id where ids.id is null": ZEBRA_DOUBLE,
                "select id from ids where id in (select cast(v as int) from t)": ZEBRA_INT,
                "select id from t where cast(v as int) not in (select id from ids)": ZEBRA_INT,
                "select id from ids where exists (select 1 from t where t.v = ids.id)": ZEBRA_DOUBLE,
                "select kind, max(cast(v as int)) from t group by kind": ZEBRA_INT,
                "select count(*) from t group by cast(v as int)": ZEBRA_INT,
                "select id from t order by cast(v as int) desc limit 1": ZEBRA_INT,
                "select rank() over (order by cast(v as int)) from t": ZEBRA_INT,
                "select 1 union all select cast(v as int) from t": ZEBRA_INT,
                "select x from t lateral view explode(array(cast(v as int))) e as x": ZEBRA_INT,
                "select cast(x as int) from t lateral view explode(array(v)) e as x": ZEBRA_INT,
                "with c as (select cast(v as int) x from t) select a.x, b.x from c a, c b": ZEBRA_INT,
                "select coalesce(n, cast(v as int)) from (select v, if(id = 5, null, n) n from t) s": (
                    ZEBRA_INT.replace("zebra", "apple")
                ),
                "select coalesce(sum(v), 0) from t": "'zebra' is not of type double, and was left out [becomes-null]",
                "select avg(v), sum(v), max(v * 2) from t": ZEBRA_DOUBLE,
                "select id from t where v > 1 and kind > 1": [
                    ZEBRA_DOUBLE,
                    ZEBRA_DOUBLE.replace("zebra", "num"),
                ],
            }
        )

    def test_dates(self):
        soon = "'soon' is not of type date, and became NULL [becomes-null]"
        misread = "'05-07-2024' was read as 0011-01-14 [misread-date]"
        self.assert_warnings(
            {
                "select cast(day as date) from t": soon,
                "select year(day), month(day) from t": [soon, misread],
                "select datediff('2021-01-01', day) from t where id < 5": soon,
                "select id from t where day < date '2021-06-01'": soon,
                "select date_add('05-07-2024', 1)": misread,
                "select to_date('2021-02-30')": "'2021-02-30' was read as 2021-03-02 [misread-date]",
                "select day(concat('2021-02-', 26 + id)) from t": "'2021-02-29' was read as 2021-03-01 [misread-date]",
                "select last_day(concat('2021-1', id + 2, '-01')) from t": (
                    "'2021-13-01' was read as 2022-01-01 [misread-date]"
                ),
                "select unix_timestamp(day) from t": (
                    "'2021-06-10' is not of type timestamp, and became NULL [becomes-null]"
                ),
                "select hour(day) from t": "'2021-06-10' is not of type timestamp, and became NULL [becomes-null]",
            },
            "--hive",
            "2.3",
        )
        self.assert_warnings(
            {
                "select date_add('05-07-2024', 1)": soon.replace("soon", "05-07-2024"),
                "select cast('2021-13-01' as timestamp)": "'2021-13-01' was read as 2022-01-01 [misread-date]",
                "select hour(day) from t": soon.replace("date", "timestamp"),
            }
        )

    def test_overflow(self):
        total = "the total 9232379236109516806 does not fit bigint, and wrapped around [overflow]"
        self.assert_warnings(
            {
                "select n + n from t": "2000000000 + 2000000000 does not fit int, and became -294967296 [overflow]",
                "select -n - n from t": "-2000000000 - 2000000000 does not fit int, and became 294967296 [overflow]",
                "select n * 2 * 3 * 5 from t": "2000000000 * 2 does not fit int, and became -294967296 [overflow]",
                "select id from t where n * 2 > 0": "2000000000 * 2 does not fit int, and became -294967296 [overflow]",
                "select (id - 7) * 2147483647 from t": (
                    "-6 * 2147483647 does not fit int, and became 6 [overflow]"
                ),
                "select big + 1 from t": (
                    "9223372036854775807 + 1 does not fit bigint, and became -9223372036854775808 [overflow]"
                ),
                "select id + 30 * 86400 * 1000 + 1L from t": (
                    "2592000 * 1000 does not fit int, and became -1702967296 [overflow]"
                ),
                "select cast(big as int) from t": "9007199254740993 does not fit int, and became 1 [overflow]",
                "select cast(n * 2D as int) from t": "4.0E9 does not fit int, and became 2147483647 [overflow]",
                "select trunc(n * 1e10) from t": (
                    "trunc of 2.0E19 would keep over 18 digits, and became 1.55325592629044838E18 [overflow]"
                ),
                "select sum(big) from t": total,
                "select sum(big) over () from t": total,
                "select cast(price as decimal(4,1)) from t": (
                    "1234567.891 does not fit decimal(4,1), and became NULL [becomes-null]"
                ),
                "select cast(big as decimal(38,0)) * cast(big as decimal(38,0)) * 100 from t": (
                    "85070591730234615847396907784232501249 * 100 does not fit decimal(38,0), and became NULL "
                    "[becomes-null]"
                ),
                "select sum(cast(repeat('9', 38) as decimal(38,0))) from ids": (
                    "the total 2.0E38 does not fit decimal(38,0), and became NULL [overflow]"
                ),
            }
        )

    def test_long_ids(self):
        self.assert_warnings(
            {
                "select t.id from t join ids on t.big = ids.text_id": LONG_ID,
                "select id from t where big in (select text_id from ids)": LONG_ID,
                "select id from t where cast(big as string) = 9007199254740992": LONG_ID.replace(
                    "9007199254740993", "'9007199254740993'"
                ),
                "select big from t union all select 0.5D": LONG_ID,
                "insert into narrow (x) select big from t": LONG_ID,
            }
        )

    def test_inserts(self):
        self.assert_warnings(
            {
                "insert into narrow (i) select v from t": ZEBRA_INT,
                "insert into narrow (i) select big from t": (
                    "9007199254740993 does not fit int, and became 1 [overflow]"
                ),
                "insert into narrow (i) select price from t": "1.5 does not fit int, and became 1 [loses-digits]",
                "insert into narrow (d) select 123456789.5": (
                    "123456789.5 does not fit decimal(5,2), and became NULL [becomes-null]"
                ),
                "insert into narrow (d) select price from t where id > 3": (
                    "0.001 does not fit decimal(5,2), and became 0 [loses-digits]"
                ),
                "insert into narrow (whole) values (1), (25.60), (7.5)": (
                    "25.6 does not fit decimal(10,0), and became 26 [loses-digits]"
                ),
                "insert into narrow (i, s) values (1, 'abc'), (3000000000, 'abcd'), ('x', 'abcde')": [
                    "3000000000 does not fit int, and became -1294967296 [overflow]",
                    "'x' is not of type int, and became NULL [becomes-null]",
                    "'abcd' does not fit varchar(3), and became 'abc' [truncated-text]",
                ],
                "insert into narrow (s) select v from t": (
                    "'zebra' does not fit varchar(3), and became 'zeb' [truncated-text]"
                ),
                "update narrow set s = 1234 where i = 7": (
                    "1234 does not fit varchar(3), and became '123' [truncated-text]"
                ),
                "create table copy as select cast(v as int) from t": ZEBRA_INT,
                "create table parts partitioned by (id) as select id, cast(v as int) x from t": ZEBRA_INT,
            }
        )

    def test_rows_that_the_query_leaves_out(self):
        self.assert_silent(
            "select cast(v as int) from t where v rlike '^[0-9]+$'",
            "select id from t where v > 1 and v rlike '^[0-9]+$'",
            "select id from t where v > 1 and kind = 'num'",
            "select id from t where (v > 1 and kind = 'num' and id < 6) or id = 9",
            "select id from t where id < 6 and (v > 1 or kind = 'word')",
            "select case when kind = 'num' then v * 2 end, if(id > 2, 0, n + n) from t",
            "select case when kind is null or kind = 'word' then 0 when v > 1 then 1 end from t",
            "select t.id from t join kinds k on t.kind = k.kind where v > 1 and k.is_number",
            "select t.id from t, kinds k where v > 1 and t.kind = k.kind and k.is_number",
            "select t.id from t join ids on t.v = ids.id join kinds k on t.kind = k.kind and k.is_number",
            "select t.id from t left join ids on t.v = ids.id and t.kind = 'num'",
            "select t.id from t left join ids on t.v = ids.id where t.kind = 'num'",
            "select id from t where v > 1 and kind in (select kind from kinds where is_number)",
            "select id from t where v > 1 and exists (select 1 from kinds k where k.kind = t.kind and is_number)",
            "select kind from kinds k where is_number and exists (select 1 from t where t.kind = k.kind and v > 1)",
            "select sum(number) from typed join kinds using (kind) where is_number",
            "select k.kind, number from kinds k left join typed y on k.kind = y.kind where k.is_number",
            "select number from typed where kind = 'num'",
            "select id from typed",
            "select kind, max(cast(v as int)), sum(v) from t group by kind having kind = 'num'",
            "select * from (select number, row_number() over (order by id) r from typed) s where r < 3",
            "select cast(v as int) from t limit 2",
            "select id from t where v > 1 limit 1",
            "select number from typed order by id limit 2",
            "select * from (select id, number from typed union all select 0, 0) s where id < 3",
            "select if(id > 9, 30 * 86400 * 1000, 0), if(false, cast('x' as int), 1) from t",
            "select cast('x' as int) from t where id > 9",
            "update t set n = v where kind = 'num'",
            "delete from t where v > 100 and kind = 'num'",
        )

    def test_null_that_is_tested_or_is_an_ordinary_answer(self):
        self.assert_silent(
            "select v from t where cast(v as int) is null",
            "select cast(v as int) from t where cast(v as int) is not null",
            "select cast(v as int), if(cast(v as int) is null, 'bad', 'good') from t",
            "select coalesce(cast(v as int), 0), nvl(v * 2, 0), coalesce(cast('x' as int), 0) from t",
            "select count(cast(v as int)) from t",
            "select number from typed where number is not null",
            "select coalesce(number, -1) from typed",
            "select coalesce(unix_timestamp(day), unix_timestamp(day, 'yyyy-MM-dd')) from t where id < 3",
            "select get_json_object(v, '$.a'), map('a', 1)[v], split(v, ',')[3], parse_url(v, 'HOST') from t",
            "select nullif(id, 1), id / 0, id % 0, price / 0, id div 0, sqrt(-id), ln(0), unhex(v) from t",
            "select cast(null as int), cast('' as int), cast(' ' as date), to_date(''), lag(id) over () from t",
        )

    def test_everyday_sql(self):
        self.assert_silent(
            "select cast(price as int), cast(price as decimal(12,1)), cast(2.5D as int), cast('1.9' as int) from t",
            "select cast(v as varchar(2)), cast(v as char(1)), cast(big as double), cast(big as float) from t",
            "select hash(v) * 31 + hash(kind), crc32(v) * 9000000000000, cast(crc32(v) as int) from t",
            "select h * 31 from (select hash(v) h from t) s",
            "select (n * 1103515245 + 12345) % 100, pmod(n * n, 7), (big * 31) & 255 from t",
            "select big / 1000, big * 1.5D, avg(big) over (), sqrt(big), sum(n) over () from t",
            "select avg(big), stddev(big), sum(n), sum(price), sum(cast(big as decimal(38,0))) from t",
            "select id from t where big > 1.5D and big <> 0D and big = '9007199254740993'",
            "select id from ids where text_id > 0 and text_id <> 12 and text_id in (1, 2)",
            "select n + 1, n - 1, n * 1, n * 1000L, 2147483646 + 1, -2147483647 - 1 from t",
            "select year(day), date_add(day, 1), datediff(day, '2020-2-29'), cast(day as date) from t where id < 3",
            "insert into narrow (d) select avg(id) / 7 from t",
            "insert into narrow (d) select 1 / 3",
            "select locate('e', v, length(v) / 2) from t",
            "insert into narrow (d) select price * 1.19 from t where id < 3",
            "insert into narrow (i, d, s, x) values (1.0, 1.50, 'ab   ', 0.1), ('2', '2', 'éèê', 1e300)",
            "insert into narrow (i, whole, x) select count(*), round(avg(id)), sum(price) from t",
            "insert into narrow (i) select 0.1D * 3 * 10",
            "select cast(rand() * 10 as int) from t",
        )


class WarningFormTest(SkepTest):
    SCRIPT = "create table m (a int, amount decimal(4,2));\ninsert into m select 1, 100 + 23.5;\n"

    def test_points_at_the_value_and_names_the_column(self):
        self.assertEqual(
            self.skep(stdin=self.SCRIPT).stderr,
            "<stdin>:2:25: warning: 123.5 does not fit decimal(4,2), and became NULL [becomes-null]\n"
            "  insert into m select 1, 100 + 23.5;\n"
            "                          ^~~~~~~~~~\n"
            "  hint: give the column amount a type that holds it\n",
        )

    def test_strict_writes_nothing_unless_it_is_ignored(self):
        self.assertIn("[becomes-null]", self.error(self.SCRIPT, "--strict"))
        self.assertEqual(self.sql("select count(*) from m"), "0\n")
        self.sql("insert into m select 1, 123.5 -- skep: ignore becomes-null", "--strict")
        self.assertEqual(self.sql("select * from m"), "1\tNULL\n")

    def test_each_run_does_not_repeat_it(self):
        self.write("runs.csv", "x\na\nb\nc\n")
        outcome = self.skep("--each=runs.csv", "-e", "select cast('${x}' as int)")
        self.assertEqual((outcome.stdout, outcome.stderr.count("warning:")), ("NULL\n" * 3, 1))

    def test_a_trace_gives_the_warnings_of_the_run(self):
        self.write("tables.sql", TABLES)
        for query, count in (("select number from typed", 1), ("select number from typed where kind = 'num'", 0)):
            self.write("q.sql", query)
            outcome = self.skep("trace", "-i", "tables.sql", "q.sql")
            self.assertEqual((outcome.status, outcome.stderr.count(ZEBRA_INT)), (0, count), outcome.stderr)

    def test_a_command_is_not_run_again(self):
        query = "select cast(x as int) from (select transform('a') using 'tee -a seen' as x) s"
        self.assertEqual(self.sql(query, "--allow-shell"), "NULL\n")
        self.assertEqual(self.read("seen"), "a\n")
