// As much of Jinja, and of Python's dates, as scripts use to name a day:
//
//     expression = term {("+" | "-") period} {"|" filter}
//     term       = primary {"." method | "[" number ":" number "]"}
//     primary    = string | name | "(" expression ")" | "macros.ds_add(" ... ")" | "macros.ds_format(" ... ")"
#include <ctype.h>
#include <stdlib.h>
#include <time.h>

#include "common/min_max.h"
#include "common/word_set.h"
#include "lexer/date_macros.h"
#include "values/number_text.h"
#include "values/time/calendar.h"
#include "values/time/timestamp.h"

#define DS "%Y-%m-%d"
#define DS_NODASH "%Y%m%d"
#define TS "%Y-%m-%dT%H:%M:%S+00:00"

enum { LONGEST_RESULT = 256, LARGEST_COUNT = 100 * 1000 };

typedef struct Template {
    Arena *arena;
    Variables variables;
    Text rest;
    bool is_unknown; // it has something that is not understood, so the result counts for nothing
} Template;

typedef struct Operand {
    const char *text; // NULL for a time
    int64_t time;
} Operand;

typedef struct DateName {
    const char *name;
    const char *format; // NULL for a time
    int days;           // after ds
} DateName;

// These are filters too.
static const DateName formats[] = {
    {"ds", DS, 0},
    {"ds_nodash", DS_NODASH, 0},
    {"ts", TS, 0},
    {"ts_nodash", "%Y%m%dT%H%M%S", 0},
    {"ts_nodash_with_tz", "%Y%m%dT%H%M%S+0000", 0},
    {0},
};

static const DateName other_names[] = {
    {"yesterday_ds", DS, -1},
    {"yesterday_ds_nodash", DS_NODASH, -1},
    {"prev_ds", DS, -1},
    {"prev_ds_nodash", DS_NODASH, -1},
    {"tomorrow_ds", DS, 1},
    {"tomorrow_ds_nodash", DS_NODASH, 1},
    {"next_ds", DS, 1},
    {"next_ds_nodash", DS_NODASH, 1},
    {"logical_date", NULL, 0},
    {"execution_date", NULL, 0},
    {"prev_execution_date", NULL, -1},
    {"next_execution_date", NULL, 1},
    {"data_interval_start", NULL, 0},
    {"data_interval_end", NULL, 1},
    {0},
};

static const DateName attributes[] = {
    {"year", "%Y", 0}, {"month", "%-m", 0},         {"day", "%-d", 0},      {"hour", "%-H", 0},
    {"date()", DS, 0}, {"to_date_string()", DS, 0}, {"isoformat()", TS, 0}, {0},
};

static const DateName *find_name(const DateName *names, const char *name) {
    while (names->name && !string_equal(names->name, name))
        names++;
    return names->name ? names : NULL;
}

static bool accept(Template *self, const char *token) {
    self->rest = text_trim(self->rest);
    bool is_next = !self->is_unknown && text_starts_with(self->rest, text_of(token));
    if (is_next)
        self->rest = text_from(self->rest, strlen(token));
    return is_next;
}

static void expect(Template *self, const char *token) {
    self->is_unknown |= !accept(self, token);
}

static const char *read_word(Template *self) {
    Text rest = text_trim(self->rest);
    size_t length = 0;
    while (length < rest.length && (isalnum((unsigned char)rest.data[length]) || rest.data[length] == '_'))
        length++;
    self->rest = text_from(rest, length);
    return text_to_string(self->arena, text_slice(rest, 0, length));
}

static int64_t read_count(Template *self) {
    int64_t count = 0, sign = !accept(self, "+") && accept(self, "-") ? -1 : 1;
    self->is_unknown |= !number_parse_integer(text_of(read_word(self)), &count) || count > LARGEST_COUNT;
    return self->is_unknown ? 0 : sign * count;
}

static Operand formatted(Template *self, Operand operand, const char *format) {
    struct tm parts;
    char *text = arena_zeroed(self->arena, LONGEST_RESULT, 1);
    time_t time = (time_t)operand.time; // which may have 32 bits
    self->is_unknown |=
        operand.text || time != operand.time || !strftime(text, LONGEST_RESULT, format, gmtime_r(&time, &parts));
    return (Operand){.text = self->is_unknown ? "" : text};
}

static Operand parsed(Template *self, const char *text, const char *format) {
    struct tm parts = {.tm_mday = 1};
    const char *end = strptime(text, format, &parts);
    self->is_unknown |= !end || *end;
    int64_t date = date_from_civil((CivilDate){parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday});
    return (Operand){.time = date * SECONDS_PER_DAY + ((int64_t)parts.tm_hour * 60 + parts.tm_min) * 60 + parts.tm_sec};
}

// Airflow's `ds` has dashes, however ours is written.
static Operand read_name(Template *self) {
    const char *name = read_word(self);
    while (word_set_has("params var var.value dag_run dag_run.conf", text_of(name)) && accept(self, "."))
        name = string_format(self->arena, "%s.%s", name, read_word(self));
    const char *defined = string_equal(name, "ds") ? NULL : self->variables.look_up(self->variables.context, name);
    const DateName *known = find_name(formats, name) ? find_name(formats, name) : find_name(other_names, name);
    int64_t date;
    if (!defined && known && date_macro_day(self->variables, &date)) {
        Operand time = {.time = (date + known->days) * SECONDS_PER_DAY};
        return known->format ? formatted(self, time, known->format) : time;
    }
    self->is_unknown |= !defined;
    return (Operand){.text = defined};
}

static Operand read_expression(Template *self);

// With the comma or the bracket that follows it.
static const char *read_text(Template *self, const char *follower) {
    const char *text = read_expression(self).text;
    expect(self, follower);
    self->is_unknown |= !text;
    return text ? text : "";
}

static Operand read_primary(Template *self) {
    if (accept(self, "'") || accept(self, "\"")) {
        Text text = text_cut(&self->rest, self->rest.data[-1]);
        self->is_unknown |= !self->rest.data;
        self->rest = self->rest.data ? self->rest : TEXT("");
        return (Operand){.text = text_to_string(self->arena, text)};
    }
    if (accept(self, "(")) {
        Operand inner = read_expression(self);
        expect(self, ")");
        return inner;
    }
    if (accept(self, "macros.ds_add(")) {
        Operand day = parsed(self, read_text(self, ","), DS);
        if (accept(self, "days"))
            expect(self, "=");
        day.time += read_count(self) * SECONDS_PER_DAY;
        expect(self, ")");
        return formatted(self, day, DS);
    }
    if (accept(self, "macros.ds_format(")) {
        const char *text = read_text(self, ",");
        Operand day = parsed(self, text, read_text(self, ","));
        return formatted(self, day, read_text(self, ")"));
    }
    return read_name(self);
}

// Reads such as "days=1)". Python's timedelta takes a bare number as days, and has no months.
static Operand moved(Template *self, Operand operand, int sign, bool is_timedelta) {
    static const struct {
        const char *name;
        int months, seconds;
    } units[] = {{"days", 0, SECONDS_PER_DAY},
                 {"weeks", 0, DAYS_PER_WEEK * SECONDS_PER_DAY},
                 {"hours", 0, SECONDS_PER_HOUR},
                 {"minutes", 0, SECONDS_PER_MINUTE},
                 {"seconds", 0, 1},
                 {"months", 1, 0},
                 {"years", MONTHS_PER_YEAR, 0}};
    size_t unit = 0;
    while (unit < COUNT_OF(units) && !accept(self, units[unit].name))
        unit++;
    if (unit < COUNT_OF(units) || !is_timedelta)
        expect(self, "=");
    unit %= COUNT_OF(units);
    int64_t count = sign * read_count(self), date = floor_divide(operand.time, SECONDS_PER_DAY);
    expect(self, ")");
    self->is_unknown |= operand.text || (is_timedelta && units[unit].months);
    int64_t days = date_add_months(date, count * units[unit].months) - date;
    return (Operand){.time = operand.time + days * SECONDS_PER_DAY + count * units[unit].seconds};
}

// Reads "old, new)".
static Operand replaced(Template *self, Operand operand) {
    Text old = text_of(read_text(self, ",")), rest = text_of(operand.text ? operand.text : "");
    const char *replacement = read_text(self, ")");
    self->is_unknown |= !operand.text || old.length == 0;
    Buffer out = {.arena = self->arena};
    for (size_t found; !self->is_unknown && (found = text_find(rest, old)) != TEXT_NOT_FOUND;) {
        buffer_format(&out, "%.*s%s", (int)found, rest.data, replacement);
        rest = text_from(rest, found + old.length);
        self->is_unknown |= out.length > LONGEST_RESULT;
    }
    buffer_add(&out, rest);
    return (Operand){.text = buffer_string(&out)};
}

// Reads "start:end]".
static Operand sliced(Template *self, Operand operand) {
    Text text = text_of(operand.text ? operand.text : "");
    size_t bounds[] = {0, text.length};
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        if (accept(self, i ? "]" : ":"))
            continue;
        int64_t count = read_count(self);
        size_t distance = size_min(size_clamp((uint64_t)llabs(count)), text.length);
        bounds[i] = count < 0 ? text.length - distance : distance;
        expect(self, i ? "]" : ":");
    }
    self->is_unknown |= !operand.text;
    return (Operand){.text = text_to_string(self->arena, text_slice(text, size_min(bounds[0], bounds[1]), bounds[1]))};
}

static Operand read_method(Template *self, Operand operand) {
    if (accept(self, "strftime("))
        return formatted(self, operand, read_text(self, ")"));
    if (accept(self, "add("))
        return moved(self, operand, 1, false);
    if (accept(self, "subtract("))
        return moved(self, operand, -1, false);
    if (!operand.text && accept(self, "replace(day=1)")) {
        int day = date_to_civil(floor_divide(operand.time, SECONDS_PER_DAY)).day;
        return (Operand){.time = operand.time - (int64_t)(day - 1) * SECONDS_PER_DAY};
    }
    if (accept(self, "replace("))
        return replaced(self, operand);
    const char *name = read_word(self);
    const DateName *known = find_name(attributes, accept(self, "()") ? string_format(self->arena, "%s()", name) : name);
    self->is_unknown |= !known;
    return formatted(self, operand, known ? known->format : DS);
}

static Operand read_filter(Template *self, Operand operand) {
    if (accept(self, "replace("))
        return replaced(self, operand);
    const DateName *known = find_name(formats, read_word(self));
    self->is_unknown |= !known;
    return formatted(self, operand, known ? known->format : DS);
}

static Operand read_expression(Template *self) {
    Operand operand = read_primary(self);
    for (bool is_method; (is_method = accept(self, ".")) || accept(self, "[");)
        operand = is_method ? read_method(self, operand) : sliced(self, operand);
    bool is_sum = false;
    for (bool adds; (adds = accept(self, "+")) || accept(self, "-"); is_sum = true) {
        bool is_timedelta = accept(self, "macros.timedelta(");
        if (!is_timedelta)
            expect(self, "macros.dateutil.relativedelta.relativedelta(");
        operand = moved(self, operand, adds ? 1 : -1, is_timedelta);
    }
    while (!is_sum && accept(self, "|")) // Jinja would give the filter only the last part of a sum
        operand = read_filter(self, operand);
    return operand;
}

// A time that stands alone is left: how it prints depends on Airflow's version.
const char *date_macro_airflow(Arena *arena, Text expression, Variables variables) {
    Template self = {arena, variables, .rest = expression};
    const char *text = read_expression(&self).text;
    return self.is_unknown || text_trim(self.rest).length ? NULL : text;
}
