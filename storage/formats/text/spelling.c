#include "storage/formats/text/spelling.h"

#include "values/base64.h"
#include "values/number_scan.h"
#include "values/time/timestamp.h"
#include "values/value_text.h"

enum { YEARS_PER_ERA = 400, NEAR_ERA = 2000, FAR_YEAR_DIGITS = 9, YEAR_DIGITS = 4 };

bool spelling_is_null_word(Text text) {
    return text_equal(text, TEXT("\\N")) || text_equal_folded(text, TEXT("NULL"));
}

Value spelling_boolean(Text text) {
    if (text_equal_folded(text, TEXT("true")))
        return value_boolean(true);
    return text_equal_folded(text, TEXT("false")) ? value_boolean(false) : value_null();
}

// Arithmetic reaches years that CAST cannot read, as with the day after 9999-12-31. The calendar repeats itself, so
// such a date is read in a year that it can, and moved.
static Value read_far_time(Arena *arena, const Type *type, Text text) {
    Text rest = text;
    bool is_negative = !scan_char(&rest, '+') && scan_char(&rest, '-');
    Text digits = scan_digits(&rest);
    int64_t year;
    if (digits.length < YEAR_DIGITS || digits.length > FAR_YEAR_DIGITS || !number_parse_integer(digits, &year))
        return value_null();
    year = is_negative ? -year : year;
    int near_year = NEAR_ERA + (int)floor_remainder(year, YEARS_PER_ERA);
    Value value = value_parse(arena, type, text_of(string_format(arena, "%d%.*s", near_year, TEXT_ARGS(rest))));
    if (value.is_null)
        return value;
    int64_t days = date_from_civil((CivilDate){(int)year, 1, 1}) - date_from_civil((CivilDate){near_year, 1, 1});
    return type->kind == TYPE_DATE ? value_integer(value.integer + days)
                                   : value_wide(value.wide + timestamp_from_date(days));
}

Value spelling_read(Arena *arena, const Type *type, Text text) {
    if (type->kind == TYPE_BINARY)
        return value_text(base64_is_valid(text) ? base64_parse(arena, text) : text);
    if (type->kind == TYPE_BOOLEAN)
        return spelling_boolean(text);
    Value value = value_parse(arena, type, text);
    return value.is_null && type_is_datetime(type) ? read_far_time(arena, type, text) : value;
}
