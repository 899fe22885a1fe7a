// Hive's types. A type is immutable and passed by pointer; compare two with type_equal.
#pragma once

#include "common/buffer.h"
#include "common/list.h"

// The numbers are listed from narrow to wide.
typedef enum TypeKind {
    TYPE_VOID, // of a bare NULL
    TYPE_BOOLEAN,
    TYPE_TINYINT,
    TYPE_SMALLINT,
    TYPE_INT,
    TYPE_BIGINT,
    TYPE_DECIMAL,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_STRING,
    TYPE_VARCHAR,
    TYPE_CHAR,
    TYPE_BINARY,
    TYPE_DATE,
    TYPE_TIMESTAMP,
    TYPE_INSTANT, // TIMESTAMP WITH LOCAL TIME ZONE
    TYPE_INTERVAL_YEAR_MONTH,
    TYPE_INTERVAL_DAY_TIME,
    TYPE_ARRAY,
    TYPE_MAP,
    TYPE_STRUCT,
    TYPE_UNION,
} TypeKind;

// How values of a type are held. Code that only moves, hashes or compares values needs no more than this.
typedef enum Layout {
    LAYOUT_INTEGER, // void, boolean (0 or 1), tinyint to bigint, date (days from 1970), interval in months
    LAYOUT_REAL,    // double, and float (a double that a float can hold)
    LAYOUT_WIDE,    // decimal (unscaled), and in nanoseconds: timestamp (on a wall clock), instant, interval
    LAYOUT_TEXT,    // string, varchar, binary, char (without its padding)
    LAYOUT_NESTED,  // array, map (key, value, key, value...), struct, union (the tag, then the value)
} Layout;

typedef struct Type Type;
typedef struct TimeZone TimeZone;

// A named, typed slot: a member of a struct, or a column of a table or result.
typedef struct Field {
    const char *name;
    const Type *type;
    const char *comment;  // may be NULL
    const char *spelling; // of a member whose name was not declared in lower case; otherwise NULL
} Field;

typedef LIST(Field) FieldList;

static inline const char *field_spelling(const Field *field) {
    return field->spelling ? field->spelling : field->name;
}

struct Type {
    TypeKind kind;
    Layout layout;
    int precision, scale; // decimal
    int length;           // char, varchar
    const TimeZone *zone; // instant: see type_in_zone
    const Type *key;      // map
    const Type *element;  // array, and a map's values
    FieldList fields;     // struct; union, whose fields are named by their tags
    int depth;            // how many nested types hold the innermost member
    int member_count;     // at all levels
};

enum { DECIMAL_MAX_PRECISION = 38, CHAR_MAX_LENGTH = 255, VARCHAR_MAX_LENGTH = 65535 };

extern const Type type_void, type_boolean, type_tinyint, type_smallint, type_int, type_bigint, type_float, type_double,
    type_string, type_binary, type_date, type_timestamp, type_instant, type_interval_year_month, type_interval_day_time;

// These fail on parameters that Hive refuses, and past LIMIT_TYPE_NESTING or LIMIT_TYPE_SIZE.
const Type *type_decimal(Arena *arena, int precision, int scale);
const Type *type_varchar(Arena *arena, int length);
const Type *type_char(Arena *arena, int length);
const Type *type_array(Arena *arena, const Type *element);
const Type *type_map(Arena *arena, const Type *key, const Type *element);
const Type *type_struct(Arena *arena, FieldList fields);
const Type *type_union(Arena *arena, FieldList alternatives);

// The one type of a kind that takes no parameters. NULL for the other kinds.
const Type *type_of_kind(TypeKind kind);

// "decimal", "array".
const char *type_kind_name(TypeKind kind);

// Whether it, or a member at any level, is of this kind.
bool type_holds(const Type *type, TypeKind kind);
bool fields_hold(FieldList fields, TypeKind kind);

// An equal type whose instants are printed in this zone, and read in it from text that names none. Any other type,
// even a copy of this one, has UTC for that, so what is stored does not depend on the zone.
const Type *type_in_zone(Arena *arena, const Type *type, const TimeZone *zone);
FieldList fields_in_zone(Arena *arena, FieldList fields, const TimeZone *zone);

const Type *type_copy(Arena *arena, const Type *type);
bool type_equal(const Type *a, const Type *b);

// The same names and types, in the same order.
bool fields_equal(FieldList a, FieldList b);

// As Hive writes it: "decimal(10,2)", "array<struct<a:int>>".
const char *type_name(Arena *arena, const Type *type);

// The same, with the members of structs in the case that they were declared in.
const char *type_declared_name(Arena *arena, const Type *type);

// An equal type that has no spellings: its members are named by them if `as_declared`, and else in lower case.
const Type *type_respelled(Arena *arena, const Type *type, bool as_declared);
FieldList fields_respelled(Arena *arena, FieldList fields, bool as_declared);

// A member of a struct, from its name as it was declared.
Field type_member(Arena *arena, const char *declared, const Type *type);

// The reverse of either name. NULL if the text is not a type.
const Type *type_parse(Arena *arena, Text name);

static inline bool type_is_integer(const Type *type) {
    return type->kind >= TYPE_TINYINT && type->kind <= TYPE_BIGINT;
}

static inline bool type_is_numeric(const Type *type) {
    return type->kind >= TYPE_TINYINT && type->kind <= TYPE_DOUBLE;
}

// STRING, VARCHAR or CHAR.
static inline bool type_is_string(const Type *type) {
    return type->kind >= TYPE_STRING && type->kind <= TYPE_CHAR;
}

static inline bool type_is_nested(const Type *type) {
    return type->layout == LAYOUT_NESTED;
}

// DATE or TIMESTAMP.
static inline bool type_is_datetime(const Type *type) {
    return type->kind == TYPE_DATE || type->kind == TYPE_TIMESTAMP;
}

// With a time zone or without.
static inline bool type_is_timestamp(const Type *type) {
    return type->kind == TYPE_TIMESTAMP || type->kind == TYPE_INSTANT;
}

// DATE, or either timestamp.
static inline bool type_has_date(const Type *type) {
    return type->kind >= TYPE_DATE && type->kind <= TYPE_INSTANT;
}

static inline bool type_is_interval(const Type *type) {
    return type->kind == TYPE_INTERVAL_YEAR_MONTH || type->kind == TYPE_INTERVAL_DAY_TIME;
}

// Keeps the low bits that an integer type has room for, as Java does. An integer that it leaves alone fits the type.
static inline int64_t type_wrap_integer(const Type *type, int64_t integer) {
    switch (type->kind) {
    case TYPE_TINYINT: return (int8_t)integer;
    case TYPE_SMALLINT: return (int16_t)integer;
    case TYPE_INT: return (int32_t)integer;
    default: return integer;
    }
}
