#include "engine/state/settings.h"

#include "common/diagnostic.h"
#include "common/word_set.h"
#include "values/number_text.h"
#include "versions/setting_names.h"

#define FILE_FORMATS "textfile,sequencefile,rcfile,orc,parquet"

// The defaults are Hive's. That of a setting which switches a behaviour is in versions/behaviours.def.
static const Setting known_settings[] = {
    {"hive.autogen.columnalias.prefix.includefuncname", SETTING_FIXED, "false", NULL},
    {"hive.autogen.columnalias.prefix.label", SETTING_TEXT, "_c", NULL},
    {"hive.cbo.enable", SETTING_FLAG, "true", NULL},
    {"hive.cli.errors.ignore", SETTING_FLAG, "false", NULL},
    {"hive.cli.print.escape.crlf", SETTING_FIXED, "false", NULL},
    {"hive.cli.print.header", SETTING_FLAG, "false", NULL},
    {"hive.compat", SETTING_TEXT, "0.12", NULL},
    {"hive.conf.validation", SETTING_FLAG, NULL, NULL},
    {"hive.datetime.formatter", SETTING_CHOICE, NULL, "datetime,simple"},
    {"hive.datetime.formatter.resolver.style", SETTING_FIXED, "SMART", NULL},
    {"hive.ddl.output.format", SETTING_FIXED, "text", NULL},
    {"hive.default.fileformat", SETTING_CHOICE, "TextFile", FILE_FORMATS},
    {"hive.default.fileformat.managed", SETTING_CHOICE, "none", "none," FILE_FORMATS},
    {"hive.default.nulls.last", SETTING_FLAG, NULL, NULL},
    {"hive.display.partition.cols.separately", SETTING_FLAG, "true", NULL},
    {"hive.error.on.empty.partition", SETTING_FLAG, "false", NULL},
    {"hive.exec.default.partition.name", SETTING_TEXT, "__HIVE_DEFAULT_PARTITION__", NULL},
    {"hive.exec.drop.ignorenonexistent", SETTING_FLAG, "true", NULL},
    {"hive.exec.dynamic.partition", SETTING_FLAG, "true", NULL},
    {"hive.exec.dynamic.partition.mode", SETTING_TEXT, NULL, NULL},
    {"hive.exec.max.dynamic.partitions", SETTING_NUMBER, "1000", NULL},
    {"hive.exec.max.dynamic.partitions.pernode", SETTING_NUMBER, "100", NULL},
    {"hive.exec.schema.evolution", SETTING_FLAG, "true", NULL},
    {"hive.external.table.purge.default", SETTING_FLAG, "false", NULL},
    {"hive.fetch.output.serde", SETTING_FIXED, "org.apache.hadoop.hive.serde2.DelimitedJSONSerDe", NULL},
    {"hive.fetch.task.conversion", SETTING_CHOICE, "more", "none,minimal,more"},
    {"hive.groupby.orderby.position.alias", SETTING_FLAG, "false", NULL},
    {"hive.groupby.position.alias", SETTING_FLAG, "false", NULL},
    {"hive.groupby.skewindata", SETTING_FLAG, "false", NULL},
    {"hive.insert.into.external.tables", SETTING_FLAG, "true", NULL},
    {"hive.int.timestamp.conversion.in.seconds", SETTING_FLAG, "false", NULL},
    {"hive.lazysimple.extended_boolean_literal", SETTING_FLAG, "false", NULL},
    {"hive.local.time.zone", SETTING_TEXT, "LOCAL", NULL},
    {"hive.map.aggr", SETTING_FLAG, "true", NULL},
    {"hive.mapred.mode", SETTING_TEXT, NULL, NULL},
    {"hive.masking.algo", SETTING_FIXED, NULL, NULL},
    {"hive.merge.nway.joins", SETTING_FLAG, NULL, NULL},
    {"hive.metastore.disallow.incompatible.col.type.changes", SETTING_FLAG, "true", NULL},
    {"hive.msck.path.validation", SETTING_CHOICE, "throw", "throw,skip,ignore"},
    {"hive.multigroupby.singlereducer", SETTING_FLAG, NULL, NULL},
    {"hive.new.job.grouping.set.cardinality", SETTING_NUMBER, "30", NULL},
    {"hive.orderby.position.alias", SETTING_FLAG, "true", NULL},
    {"hive.parquet.date.proleptic.gregorian.default", SETTING_FIXED, "false", NULL},
    {"hive.parquet.timestamp.legacy.conversion.enabled", SETTING_FIXED, "true", NULL},
    {"hive.parquet.timestamp.skip.conversion", SETTING_FLAG, NULL, NULL},
    {"hive.remove.orderby.in.subquery", SETTING_FLAG, NULL, NULL},
    {"hive.resultset.use.unique.column.names", SETTING_FLAG, "true", NULL},
    {"hive.strict.checks.bucketing", SETTING_FLAG, "true", NULL},
    {"hive.strict.checks.cartesian.product", SETTING_FLAG, NULL, NULL},
    {"hive.strict.checks.large.query", SETTING_FLAG, "false", NULL},
    {"hive.strict.checks.no.partition.filter", SETTING_FLAG, "false", NULL},
    {"hive.strict.checks.offset.no.orderby", SETTING_FLAG, "false", NULL},
    {"hive.strict.checks.orderby.no.limit", SETTING_FLAG, "false", NULL},
    {"hive.strict.checks.type.safety", SETTING_FLAG, NULL, NULL},
    {"hive.strict.timestamp.conversion", SETTING_FLAG, NULL, NULL},
    {"hive.support.quoted.identifiers", SETTING_CHOICE, "column", "none,column"},
    {"hive.test.currenttimestamp", SETTING_TEXT, NULL, NULL},
    {"hive.transform.escape.input", SETTING_FIXED, "false", NULL},
    {"hive.variable.substitute", SETTING_FLAG, "true", NULL},
    {"orc.force.positional.evolution", SETTING_FLAG, NULL, NULL},
    {"orc.schema.evolution.case.sensitive", SETTING_FLAG, "true", NULL},
    {"parquet.column.index.access", SETTING_FLAG, NULL, NULL},
    {"textinputformat.record.delimiter", SETTING_TEXT, NULL, NULL},
};

SettingList settings_known(void) {
    return (SettingList){.items = known_settings, .count = COUNT_OF(known_settings)};
}

const Setting *setting_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(known_settings); i++)
        if (string_equal(known_settings[i].name, name))
            return &known_settings[i];
    return NULL;
}

static bool is_one_of(const char *value, const char *choices) {
    for (Text rest = text_of(choices); rest.data;)
        if (text_equal_folded(text_cut(&rest, ','), text_of(value)))
            return true;
    return false;
}

void setting_validate(const Setting *setting, const char *value) {
    int64_t number;
    switch (setting->kind) {
    case SETTING_TEXT:
    case SETTING_FLAG: break; // Hive takes any word, and reads all but true and false as the default
    case SETTING_NUMBER:
        if (!number_parse_integer(text_of(value), &number) || number != (int32_t)number)
            fail(ERROR_INVALID, "%s cannot be '%s'" HINT "give a whole number", setting->name, value);
        break;
    case SETTING_FIXED:
        if (!setting->default_value || !text_equal_folded(text_of(value), text_of(setting->default_value)))
            fail(ERROR_UNSUPPORTED, "skep cannot honour %s=%s, which changes answers" HINT "leave this SET out",
                 setting->name, value);
        break;
    case SETTING_CHOICE:
        if (!is_one_of(value, setting->choices))
            fail(ERROR_INVALID, "%s cannot be '%s'" HINT "give one of %s", setting->name, value, setting->choices);
        break;
    }
}

static bool is_of_kind(SettingValue kind, Text value) {
    int64_t integer;
    double real;
    switch (kind) {
    case TAKES_INT: return number_parse_integer(value, &integer) && integer == (int32_t)integer;
    case TAKES_LONG: return number_parse_integer(value, &integer);
    case TAKES_FLOAT: return number_parse_double(value, &real);
    case TAKES_TEXT: break;
    }
    return true;
}

static void check_rule(const Behaviours *behaviours, const SettingRule *rule, const char *value) {
    double number;
    bool is_kept = rule->choices
                       ? is_one_of(value, rule->choices)
                       : number_parse_double(text_of(value), &number) && number >= rule->least && number <= rule->most;
    if (is_kept || behaves(behaviours, BEHAVIOUR_UNKNOWN_SETTINGS) || !behaves(behaviours, rule->row))
        return;
    if (rule->choices)
        fail(ERROR_INVALID, "%s cannot be '%s'" HINT "give one of %s", rule->name, value, rule->choices);
    fail(ERROR_INVALID, "%s cannot be '%s'" HINT "give a number from %.10g to %.10g", rule->name, value, rule->least,
         rule->most);
}

void setting_validate_as_hive(const Behaviours *behaviours, const char *name, const char *value) {
    static const char *const wanted[] = {[TAKES_INT] = "a whole number of 32 bits",
                                         [TAKES_LONG] = "a whole number, in digits alone",
                                         [TAKES_FLOAT] = "a number"};
    if (string_equal(name, "hive.execution.engine") && word_is(value, "spark"))
        behaviour_require(behaviours, BEHAVIOUR_SPARK_ENGINE, (Span){0});
    SettingRules rules = setting_rules();
    LIST_EACH (rule, rules)
        if (string_equal(rule->name, name))
            check_rule(behaviours, rule, value);
    const SettingName *setting = setting_name_find(text_of(name));
    bool is_valid =
        setting ? is_of_kind(setting->value, text_of(value)) : !text_starts_with(text_of(name), TEXT("hive."));
    if (is_valid || behaves(behaviours, BEHAVIOUR_UNKNOWN_SETTINGS))
        return;
    if (setting)
        fail(ERROR_INVALID, "%s cannot be '%s'" HINT "give %s", name, value, wanted[setting->value]);
    fail(ERROR_INVALID,
         "no version of Hive has a setting named %s" HINT
         "check its spelling; if your cluster has it, first SET hive.conf.validation=false",
         name);
}
