"""The warnings that constants and definitions give away: each fires on its trap, and not on everyday SQL."""

import itertools
import random

from test_warnings import TrapTest

SELECT = "select @ from a, typed"
WHERE = "select 1 from a, typed where @"
VARIABLES = "set hivevar:none=; set hivevar:all=all; set hivevar:one=1; set hivevar:two=2; set hivevar:nil=null;"


class ConstantsTest(TrapTest):
    def test_always_null(self):
        traps = ["cast('abc' as int)", "cast('2021-02-30x' as date)", "year('2021/06/10')", "x / 0", "x div (1 - 1)"]
        traps += ["concat(ds, null)", "x + null", "datediff(ds, '2021-06')", "unix_timestamp('2021-06-10')"]
        traps += ["upper(cast(cast('x' as int) as string))", "sqrt(-1)", "current_date > '20210610'", "r / 0.0"]
        traps += ["last_day(date_format(d, 'yyyy-MM'))", "cast(300000 as decimal(3,1))", "x % 0"]
        innocents = ["null", "cast(null as int)", "cast(null as int) + 1", "concat(ds, cast(null as string))"]
        innocents += ["cast('' as bigint)", "to_date(null)", "nullif(1, 1)", "coalesce(null, x)", "x / 0.5", "0 / x"]
        innocents += ["if(1 = 2, 1, null)", "case when false then 1 end", "concat_ws(',', ds, null)", "array(null)"]
        innocents += ["year('2021-06-10 08:00:00')", "last_day(date_format(d, 'yyyy-MM-01'))"]
        innocents += ["lag(x, 1, null) over ()"]
        innocents += ["cast('' as date)"]
        self.expect("always-null", traps, innocents, SELECT)

    def test_compact_dates_that_are_worked_out(self):
        traps = ["cast('20210610' as date)", "date_add(concat('202106', '01'), x)"]
        traps += ["datediff(d, from_unixtime(id, 'yyyyMMdd'))"]
        self.expect("compact-date", traps, ["date_add(from_unixtime(id, 'yyyy-MM-dd'), 1)"], SELECT)

    def test_misread_date(self):
        traps = ["date_add('05-07-24', 1)", "datediff(ds, '2021-02-30')", "month('2021-31-01')", "year('21-06-10')"]
        traps += ["unix_timestamp('2021-06-10', 'yyyyMMdd')", "unix_timestamp('06/25/2021', 'dd/MM/yyyy')"]
        traps += ["from_unixtime(1700000000000)", "from_unixtime(20210610)", "cast(1700000000 as timestamp)"]
        innocents = ["date_add('2024-2-29', 1)", "datediff('9999-12-31', '0001-01-01')", "from_unixtime(1700000000)"]
        innocents += ["unix_timestamp('2021-6-1 08:00', 'yyyy-MM-dd')", "unix_timestamp('1 Jun 21', 'd MMM yy')"]
        innocents += ["cast(1700000000000 as timestamp)", "from_unixtime(0)", "cast(0 as timestamp)"]
        innocents += ["unix_timestamp('19000101', 'yyyyMMdd')", "to_date('2021-06-10 08:00:00Z')"]
        self.expect("misread-date", traps, innocents, SELECT)
        unread = ["date_add('05-07-2024', 1)", "to_date('2021-06-10T08:00:00Z')"]  # which only Hive 2.3 reads
        self.expect("always-null", unread, [], SELECT)

    def test_date_forms_differ(self):
        traps = ["date_format(d, 'yyyy-MM-dd') >= '20210610'", "'2021-06-10' = from_unixtime(id, 'yyyy-MM')"]
        traps += ["date_format(d, 'yyyyMM') in ('202106', '2021-07')", "date_format(d, 'HH') = '8'"]
        innocents = ["date_format(d, 'yyyy-MM-dd') between '2021-06' and '2021-07'", "date_format(d, 'H') = '8'"]
        innocents += ["date_format(d, 'EEE') = 'Mon'", "date_format(d, 'yyyyMMdd') = 20210610"]
        innocents += ["unix_timestamp(ds, 'yyyy-MM-dd') > '1700000000'", "date_format(d, 'yyyy') <> ''"]
        traps += ["ds < '2021-6-1'", "ds between '2021-06-01' and '2021-06-9 08:00'"]
        innocents += ["d < '2021-6-1'", "ds = '2021-6-1'", "ds < '2021-06'", "ds < '20210610'", "ds > '1-2-3'"]
        self.expect("date-forms-differ", traps, innocents, WHERE)

    def test_unknown_option(self):
        traps = ["trunc(ds, 'DD')", "trunc(d, 'month')", "next_day(ds, 'x')", "get_json_object(ds, 'id')"]
        traps += ["parse_url(ds, 'host')", "date_format(t, 'yyyy-MM-ddTHH')", "get_json_object(ds, '$.名')"]
        row = "from (select '2021-06-10' ds, date '2021-06-10' d, current_timestamp t) s"
        self.assertEqual(self.rows(f"select {', '.join(traps)} {row}"), [["NULL"] * len(traps)])
        traps += ["from_utc_timestamp(t, 'UTC+8')", "to_utc_timestamp('2021-06-10', 'Asia/Beijing')"]
        innocents = ["trunc(ds, 'MM')", "trunc(r, 2)", "next_day(ds, 'mo')", "get_json_object(ds, '$.a[0].b')"]
        innocents += ["parse_url(ds, 'QUERY', 'k')", "from_utc_timestamp(t, 'GMT+8')", "from_utc_timestamp(t, 'UTC')"]
        innocents += ["trunc(ds, ds)", "get_json_object(ds, '$[0]')", "get_json_object(ds, concat('$.', ds))"]
        self.expect("unknown-option", traps, innocents, SELECT)

    def test_caret_is_xor(self):
        self.expect("caret-is-xor", ["10^6", "2 ^ x", "x^2"], ["x ^ k", "x ^ 255", "pow(2, x)"], SELECT)

    def test_case_draws_again(self):
        once = ["case int(rand() * 2) when 0 then 'a' else 'b' end", "case x when 0 then rand() when 1 then 2 end"]
        self.expect("case-draws-again", ["case int(rand() * 2) when 0 then 'a' when 1 then 'b' end"], once, SELECT)

    def test_variables_may_switch_things_off(self):
        conditions = ["'${all}' = 'all' or x = '${all}'", "'${none}' = '' or d >= '${none}'", "${one} = ${two}"]
        conditions += ["${nil} is null or x = ${nil}", "x >= ${two} and x <= ${one}", "x between ${two} and ${one}"]
        conditions += ["x <> ${one} or x <> ${two}", "d > if('${none}' = '', d, date_add('${none}', 1))"]
        conditions += ["x < coalesce(cast('${none}' as int), 9)", "ds = split('${one}', ',')[3]"]
        conditions += ["upper(ds) = '${all}'"]
        conditions += ["if('${none}' = '', true, regexp_extract(ds, '${none}', 1) = 'a')", "x / (${one} - 1) > 0"]
        self.expect("", [], [VARIABLES + WHERE.replace("@", condition) for condition in conditions])

    def test_a_value_of_a_variable_may_be_wrong(self):
        script = "select date_add('${ds}', 1) from typed where d = '${ds}' and split(c, '${by}')[0] = 'a'"
        found = self.findings(script, "-i", "tables.sql", "-d", "ds=20210610", "-d", "by=|")
        self.assertEqual([one["name"] for one in found], ["compact-date", "never-true", "regex-literal"])

    def test_a_placeholder_is_no_wrong_value(self):
        form = "select date_add('@', 1), cast('@' as int), trunc(d, '@'), split(s, '@'), x / @, substr(s, 1, 2) = '@'"
        for spelling in ("${ds}", "{{ ds }}", "$ds", "{ds}", "$[yyyymmdd-1]", "$<ds>", "${ds}-01"):
            with self.subTest(spelling):
                self.assertEqual(self.findings(form.replace("@", spelling), "--syntax-only"), [])

    def test_needs_no_tables(self):
        found = self.findings("select year('20210610'), split(s, '.'), 'a''b', 1 / 0 from ${t}", "--syntax-only")
        self.assertEqual(
            [one["name"] for one in found], ["compact-date", "regex-literal", "doubled-apostrophe", "always-null"]
        )


class ConditionsTest(TrapTest):
    def test_always_true(self):
        traps = ["ds is not null or ds <> ''", "x <> 1 or x <> 2", "k = 1 or trim(ds) != 'a' or trim(ds) != 'b'"]
        traps += ["x > 1 or x < 5", "a.k = a.k", "d >= '2021-01-01' or d <= '2021-12-31'", "lower(ds) <> 'A'"]
        traps += ["x not in (1, 2) or x not in (3)"]
        innocents = ["1 = 1", "true or x = 1", "ds is null or ds = ''", "x < 1 or x > 5", "x <> 1 or k <> 2", "r <> r"]
        innocents += ["x is null or x <> 1", "r < 1 or r > 1", "ds < 'a' or ds > 'a'", "rand() < 0.5 or rand() > 0.4"]
        innocents += ["x is null or x = ''", "ds <= 'a' or ds >= 'b'", "not (x = 1 or x = 2)", "ok or not ok"]
        self.expect("always-true", traps, innocents, WHERE)

    def test_never_true(self):
        traps = ["x = 1 and k = 1 and x = 2", "ds is null and ds = ''", "x between 9 and 1", "x > 1 and x < 2"]
        traps += ["ds between '9' and '10'", "x <> ''", "d = '20210610'", "t >= '2021/06/10'", "x = 'abc'", "k < k"]
        traps += ["case when x > 1 then true when x > 5 then false end", "case x when 1 then ok when 1 then ok end"]
        traps += ["upper(ds) = 'a'", "substr(ds, 1, 7) = '2021-06-10'", "lower(ds) in ('a', 'B')", "ok = 'true'"]
        innocents = ["1 = 0", "x >= 1 and x <= 1", "r > 1 and r < 2", "m > 1 and m < 1.02", "ds > 'a' and ds < 'b'"]
        innocents += ["x = '1'", "d between '2021-06-01' and '2021-06-30'", "t < '2021-06-10'", "x is null and k = 1"]
        innocents += ["case when x > 5 then true when x > 1 then false when x is null then true end", "c = 'a'"]
        innocents += ["upper(ds) = 'A1'", "substr(ds, 1, 2) = '名字'", "x is not null and x <> 0", "ds <> ''"]
        self.expect("never-true", traps, innocents, WHERE)

    def test_agrees_with_trying_every_value(self):
        chance = random.Random(1)
        tests = [f"x {sign} {n}" for sign, n in itertools.product(("=", "<>", "<", "<=", ">", ">="), range(1, 5))]
        tests += ["x in (1, 3)", "x not in (2, 3)", "x between 2 and 3", "x is not null", "not (x > 2)"]
        conditions = [chance.choice((" and ", " or ")).join(chance.sample(tests, 2 + n % 2)) for n in range(200)]
        counts = ", ".join(f"sum(if({condition}, 1, 0))" for condition in conditions)
        [passed] = self.rows(f"select {counts} from (select explode(array(0, 1, 2, 3, 4, 5)) x) s")
        found = self.findings(";\n".join(WHERE.replace("@", one) for one in conditions), "-i", "tables.sql")
        names = {"0": "never-true", "6": "always-true"}
        self.assertEqual(
            [(one["line"], one["name"]) for one in found],
            [(line, names[count]) for line, count in enumerate(passed, 1) if count in names],
        )

    def test_text_against_number(self):
        innocents = ["ds <> '-1'", "ds = 1", "ds > 0", "ds <> 20210610", "x <> -1", "cast(ds as int) <> 1"]
        self.expect("text-against-number", ["ds <> -1", "0 != trim(ds)"], innocents, WHERE)

    def test_count_counts_all(self):
        traps = ["count(x > 1)", "count(if(x > 1, 1, 0))", "count(case when x = 1 then 1 else 0 end) over ()"]
        innocents = ["count(1)", "count(if(x > 1, 1, null))", "count(case when x = 1 then 1 end)", "count(ok)"]
        innocents += ["sum(if(x > 1, 1, 0))", "count(distinct x > 1)", "count(if(x > 1, k, 0))", "count(x > 1 or null)"]
        innocents += ["count(case when x = 1 then null when x = 2 then 1 else 0 end)"]
        self.expect("count-counts-all", traps, innocents, SELECT)


class SpellingTest(TrapTest):
    def test_regex_literal(self):
        traps = [f"split(ds, '{by}')" for by in ("|", ".", "||", "$", "^", "|~|", "#$#", "@|@", "..")]
        traps += ["str_to_map(ds, '|', '=')", "str_to_map(ds, ',', '.')", "ds rlike 'a|b|'", "ds rlike 'a||b'"]
        traps += [f"regexp_replace(ds, '{sign}', '')" for sign in ".|$^"] + ["regexp_replace(ds, '.', '-')"]
        separators = (",", "", r"\\|", "[|]", r"\\.", ",|;", " +", "::", r"\t", "，", "}")
        innocents = [f"split(ds, '{by}')" for by in separators]
        innocents += ["regexp_replace(ds, '^', 'a')", "regexp_replace(ds, '.', '*')", "regexp_replace(ds, '.$', '')"]
        innocents += ["ds rlike '.'", "ds rlike 'a|b'", "ds rlike '^(a|)$'", "replace(ds, '.', '')"]
        innocents += ["ds rlike '[a||b]'"]
        innocents += ["regexp_replace(ds, '^$', 'none')", "concat_ws('|', ds)", "regexp_extract(ds, '.', 0)"]
        innocents += [r"split(ds, '\001')", "str_to_map(ds, '&', '=')", "regexp_replace(ds, '^0+|-', '')"]
        self.expect("regex-literal", traps, innocents, SELECT)

    def test_wrong_wildcard(self):
        traps = ["ds like '[0-9]%'", "ds like 'a.*'", "ds like '^abc'", "ds not like 'abc*'", "ds rlike '%abc%'"]
        traps += ["ds = '%abc%'", r"regexp_replace(ds, '(a)', '\\1')"]
        innocents = ["ds like '%*%'", "ds like '[%]'", "ds like 'a%.csv'", "ds like '^%'", "ds rlike '[0-9]+%$'"]
        innocents += ["ds = '100%'", "ds rlike '%20'", "regexp_replace(ds, '%', '')", "regexp_replace(ds, '(a)', '$1')"]
        self.expect("wrong-wildcard", traps, innocents, SELECT)

    def test_lost_backslash(self):
        traps = [r"regexp_extract(ds, '(\d+)', 1)", r"split(ds, '\|')", r"split(ds, '\.')", r"ds rlike '\bword'"]
        traps += [r"ds = '\N'", r"'C:\data'", r"split(ds, '\x01')", r"ds rlike '[\w]'", r"ds rlike '\\[a\.b'"]
        innocents = [r"ds rlike '\\d+\\.'", r"'a\tb\n\001\u0041\'\\'", r"ds like 'a\_b\%'", r"ds rlike '[\.\|]'"]
        innocents += [r"split(ds, '\;')", r"ds rlike 'a\-b\/c'", r"split(ds, '\\\|')", r"'a\.b'", r"'\\N'"]
        self.expect("lost-backslash", traps, innocents, SELECT)

    def test_doubled_apostrophe(self):
        innocents = ["''", "'a' 'b'", r"'it\'s'", "\"it''s\"", "concat('', '')", "'a'\"'\"", "1 /* it''s */"]
        self.expect("doubled-apostrophe", ["'it''s'", "''''", "'a''b''c'", '"a""b"'], innocents, SELECT)

    def test_quoted_column(self):
        traps = ["""1 from a where "ds" = 'x'""", "x from a order by 'DS'", "max('x') from a"]
        traps += ["rank() over (partition by 'k' order by x) from a", "x + 1 y from a order by 'y' desc"]
        innocents = ["'ds', x from a where ds = 'ds'", "1 from a where 'all' = 'all'", "count('*') from a"]
        innocents += ["max(if(x = 1, 'x', 'k')) from a", "'x' c, 1 from a order by c"]
        innocents += ["'k', sum(x) from a group by 'k'"]
        innocents += ["1 from a where 'x' in (ds, 'k')", "'x' from a order by 1", "'x' x from a order by x"]
        self.expect("quoted-column", traps, innocents, "select @")

    def test_bare_decimal(self):
        traps = ["create table d1 (p decimal)", "create table d2 (p array<numeric>)", "select cast(25.6 as decimal)"]
        traps += ["select cast(r as decimal) from typed", "alter table a add columns (p DECIMAL comment 'x')"]
        innocents = ["create table d3 (p decimal(10,0), dec decimal(10), s struct<dec:decimal(10,0)>)"]
        innocents += ["select cast(x as decimal), cast(null as decimal), cast(1 as decimal) from a"]
        innocents += ["select cast(cast(dec as decimal(9,2)) as decimal(10,0)) from d3"]
        self.expect("bare-decimal", traps, innocents)


class DefinitionsTest(TrapTest):
    def test_delimiter_is_one_byte(self):
        delimited = "row format delimited fields terminated by"
        traps = [f"create table t{n} (s string) {delimited} '{by}'" for n, by in enumerate(("||", "§", r"\\t", "^A"))]
        traps += ["alter table a set serdeproperties ('field.delim' = ', ')"]
        traps += [f"insert overwrite directory '/out' {delimited} '::' select 1"]
        bytes_ = (",", r"\t", r"\001", r"\u0001", "-2", r"\073")
        innocents = [f"create table u{n} (s string) {delimited} '{by}'" for n, by in enumerate(bytes_)]
        serde = "org.apache.hadoop.hive.contrib.serde2.MultiDelimitSerDe"
        innocents += [f"create table m (s string) row format serde '{serde}' with serdeproperties ('field.delim'='||')"]
        self.expect("delimiter-is-one-byte", traps, innocents)

    def test_add_columns_without_cascade(self):
        create = "create table @ (n int) partitioned by (ds string)"
        add = "; alter table @ add columns (m int)"
        traps = ["alter table b add columns (z int)"]
        traps += [f"{create}; insert into @ partition (ds) select 1, 'a'{add}".replace("@", "filled")]
        innocents = ["alter table b add columns (w int) cascade", "alter table a add columns (z int)"]
        innocents += [(create + add).replace("@", "fresh")]
        innocents += [f"{create} stored as orc; alter table @ add partition (ds = 'a'){add}".replace("@", "o")]
        self.expect("add-columns-without-cascade", traps, innocents)

    def test_sample_is_whole_table(self):
        innocents = ["100 percent", "10 rows", "bucket 1 out of 100 on rand()"]
        self.expect("sample-is-whole-table", ["1 percent", "10M"], innocents, "select 1 from a tablesample (@)")
        script = "create table t (a int); select a from t tablesample (1 percent)"
        self.assertIn("every row", self.error(script, "--strict"))

    def test_mistakes_that_only_3_1_lets_pass(self):
        self.expect("ignored-position", ["0", "3"], ["1", "2", "x"], "select k, x from a order by @")
        joined = "select @ from (select a.k, b.k, a.x from a join b on a.k = b.k) s"
        self.expect("shared-name", ["k", "s.k"], ["x"], joined)

    def test_a_key_that_hive_has_not_parsed(self):
        self.write("maps.sql", "create table t (m map<string,int>, k string);\n"
                               "create table o stored as orc as select * from t")
        script = "select m[k] from t;\nselect m[concat(k)], m['k'] from t;\nselect m[k] from o"
        found = self.findings(script, "-i", "maps.sql")
        self.assertEqual([(one["line"], one["name"]) for one in found], [(1, "unparsed-map-key")])

    def test_an_overwrite_that_2_3_takes_for_an_append(self):
        self.write("days.sql", "create table t (n int) partitioned by (ds string)")
        insert = " insert {} table t partition (ds = '{}') select n"
        script = ";\n".join("from t" + insert.format(mode, "a") + insert.format("overwrite", "b")
                            for mode in ("into", "overwrite"))
        found = self.findings(script, "-i", "days.sql", "--hive", "2.3")
        self.assertIn((1, "overwrite-appends"), [(one["line"], one["name"]) for one in found])
        self.assertNotIn((2, "overwrite-appends"), [(one["line"], one["name"]) for one in found])

    def test_a_position_that_2_3_ignores(self):
        self.write("keys.sql", "create table t (k int)")
        script = "select distinct k from t order by 1;\nselect k from t order by 1"
        found = self.findings(script, "-i", "keys.sql", "--hive", "2.3")
        self.assertEqual([(one["line"], one["name"]) for one in found], [(1, "ignored-position")])

    def test_a_tuple_that_2_3_never_matches(self):
        self.write("ids.sql", "create table t (id bigint, x int)")
        script = "".join(f"select 1 from t where (id, x) in (({k}, 1), (2L, 2));\n" for k in ("1", "1L"))
        found = self.findings(script, "-i", "ids.sql", "--hive", "2.3")
        self.assertEqual([(one["line"], one["name"]) for one in found], [(1, "tuple-never-matches")])

    def test_subqueries_that_hive_gets_wrong(self):
        limited = "select 1 from a where exists (select 1 from b where @ limit 1)"
        self.expect("correlated-limit", ["b.k = a.k"], ["b.k = 1"], limited)
        traps = ["count(*) + 1", "coalesce(sum(b.k), 0)"]
        innocents = ["count(*)", "count(*) * 2", "max(b.k) + 1", "sum(b.k) / count(*)"]
        self.expect("unmatched-subquery", traps, innocents, "select (select @ from b where b.k = a.k) from a")

    def test_mistakes_of_the_old_planner(self):
        queries = [
            "select k from a @ order by 1",
            "select k from a @ where a.k not in (select k from b where k is not null)",
        ]
        views = ["lateral view explode(array(1)) e", ""]
        script = ";\n".join(query.replace("@", view) for view in views for query in queries)
        found = [(one["line"], one["name"]) for one in self.findings(script, "-i", "tables.sql", "--hive", "3.1")]
        self.assertEqual(found, [(1, "ignored-position"), (2, "not-in-keeps-null")])

    def test_using_after_an_outer_join(self):
        script = "create temporary table t (k int); select 1 from t a @ t b using (k) join t c using (k)"
        self.assertIn("joins on b.k", self.error(script.replace("@", "left join"), "--strict", "--hive", "4"))
        self.assertEqual(self.skep("--strict", "--hive", "4", "-e", script.replace("@", "join")).status, 0)

    def test_a_comment_silences_each(self):
        script = """
            -- skep: ignore bare-decimal, delimiter-is-one-byte
            create table t (p decimal) row format delimited fields terminated by '||';
            -- skep: ignore sample-is-whole-table, always-fails, never-true
            select if(p = 1 and p = 2, split(p, '*'), null) from t tablesample (1 percent)"""
        self.assertEqual(self.findings(script), [])
