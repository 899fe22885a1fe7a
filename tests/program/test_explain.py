"""EXPLAIN and EXPLAIN ANALYZE."""

import json
import re

from harness import SkepTest

TABLES = """
create table orders (id int, customer int, amount int) partitioned by (ds string);
create table customers (id int, name string, city string);
insert into orders partition (ds = '1') values (1, 1, 10), (2, 1, 20), (3, 2, 30), (4, 2, 5);
insert into orders partition (ds = '2') values (5, 1, 50);
insert into customers values (1, 'Ann', 'Oslo'), (2, 'Bo', 'Rome');
"""
QUERY = """select name, sum(amount) as total from orders o join customers c on o.customer = c.id
           where ds = '1' and amount > 5 group by name order by total desc limit 1"""
PLAN = """\
limit 1  (about 1 row)
  sort by total desc, keeping the first 1  (about 1 row)
    select name, sum(amount) as total  (about 1 row)
      group by c.name: sum(amount)  (about 1 row)
        inner join, hashed on o.customer = c.id; builds the right  (about 1 row)
          scan default.orders: customer, amount, ds; partitions where (o.ds = '1'); rows where (o.amount > 5)\
  (about 1 row)
          scan default.customers: id, name  (about 2 rows)
"""


class ExplainTest(SkepTest):
    def setUp(self):
        super().setUp()
        self.sql(TABLES)

    def test_shows_the_rewritten_plan_as_a_tree(self):
        self.assertEqual(self.sql(f"explain {QUERY}"), PLAN)

    def test_an_outer_join_is_inner_where_no_padded_row_can_pass(self):
        query = "explain select 1 from orders o left join customers c on o.customer = c.id where "
        for condition in ("year(city) = 2021 or not (name is null or amount = 1)", "c.id not in (1, amount)"):
            self.assertIn("inner join", self.sql(query + condition))
        for condition in ("c.id = 1 or amount = 1", "amount not between c.id and 1"):
            self.assertIn("left join", self.sql(query + condition))

    def test_analyze_adds_rows_and_time_to_each_step(self):
        shown = self.sql(f"explain analyze {QUERY}")
        measure = r"  \[(\d+) rows?, \d+\.\d{3} ms\]$"
        self.assertEqual(re.sub(measure, "", shown, flags=re.M), PLAN)
        self.assertEqual([int(rows) for rows in re.findall(measure, shown, re.M)], [1, 1, 2, 2, 3, 3, 2])

    def test_only_analyze_runs_the_query(self):
        query = "select assert_true(id = 1) from customers"
        self.assertIn("scan default.customers: id", self.sql(f"explain {query}"))
        self.assertIn("assert", self.error(f"explain analyze {query}").lower())

    def test_neither_writes(self):
        before = self.files()
        for explain in ("explain", "explain analyze"):
            for statement, first_line in {
                "insert overwrite table orders partition (ds = '1') select 1, 2, 3": "overwrite default.orders/ds=1",
                "delete from customers where id = 1": "change rows of default.customers",
                "drop table customers": "this statement has no query, and so no plan",
            }.items():
                with self.subTest(f"{explain} {statement}"):
                    self.assertEqual(self.sql(f"{explain} {statement}").split("\n")[0], first_line)
        self.assertEqual(self.files(), before)

    def test_refuses_what_would_not_run(self):
        self.assertIn("no column named nope", self.error("explain select nope from customers"))

    def test_dependency_is_what_hive_3_gives(self):
        script = """create table t (a int); create table p (n int) partitioned by (ds string, h int);
            alter table p add partition (ds='a:b', h=1) partition (ds='b', h=2);
            create view v as select a from t; create view w as select * from v;
            explain dependency select n from p join w on n = a where h < 2"""
        expected = (
            '{"input_tables":[{"tablename":"default@p","tabletype":"MANAGED_TABLE"},'
            '{"tablename":"default@w","tabletype":"VIRTUAL_VIEW"},'
            '{"tablename":"default@v","tabletype":"VIRTUAL_VIEW","tableParents":"[default@w]"},'
            '{"tablename":"default@t","tabletype":"MANAGED_TABLE","tableParents":"[default@v]"}],'
            '"input_partitions":[{"partitionName":"default@p@ds=a%3Ab/h=1"}]}\n'
        )
        for flags in [], ["--no-rewrites"]:
            self.assertEqual(self.sql(script, "--warehouse", f"w{len(flags)}", *flags), expected)
        self.assertEqual(self.sql(script, "--scratch", "--hive", "4"), expected.replace("MANAGED", "EXTERNAL"))

    def test_formatted_is_json_and_other_reports_are_refused(self):
        formatted = json.loads(self.sql("explain formatted select 1"))
        self.assertEqual(formatted["plan"], self.sql("explain select 1").splitlines())
        for words in "authorization select 1", "locks select 1", "ddl select 1", "dependency show tables":
            self.assertIn("supported", self.error(f"explain {words}"))
