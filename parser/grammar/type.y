// Types.

%nterm <const Type *> type primitive_type;
%nterm <FieldList> members alternatives;
%nterm <Field> member;

type
    : primitive_type
    | ARRAY "<" type ">"                    { $$ = type_array(arena, $3); }
    | MAP "<" primitive_type "," type ">"   { $$ = type_map(arena, $3, $5); }
    | STRUCT "<" members ">"                { $$ = type_struct(arena, $3); }
    | UNIONTYPE "<" alternatives ">"        { $$ = type_union(arena, $3); }
    ;

primitive_type
    : BOOLEAN                           { $$ = &type_boolean; }
    | TINYINT                           { $$ = &type_tinyint; }
    | SMALLINT                          { $$ = &type_smallint; }
    | INT                               { $$ = &type_int; }
    | INTEGER                           { $$ = &type_int; }
    | BIGINT                            { $$ = &type_bigint; }
    | FLOAT                             { $$ = &type_float; }
    | REAL                              { NEEDS(REAL_TYPE, @1); $$ = &type_float; }
    | DOUBLE                            { $$ = &type_double; }
    | DOUBLE PRECISION                  { $$ = &type_double; }
    | decimal                           { $$ = type_decimal(arena, DEFAULT_DECIMAL_PRECISION, 0); }
    | decimal "(" count ")"             { $$ = type_decimal(arena, (int)$3, 0); }
    | decimal "(" count "," count ")"   { $$ = type_decimal(arena, (int)$3, (int)$5); }
    | STRING                            { $$ = &type_string; }
    | VARCHAR "(" count ")"             { $$ = type_varchar(arena, (int)$3); }
    | CHAR "(" count ")"                { $$ = type_char(arena, (int)$3); }
    | BINARY                            { $$ = &type_binary; }
    | DATE                              { $$ = &type_date; }
    | TIMESTAMP                         { $$ = &type_timestamp; }
    | local_timestamp                   { NEEDS(INSTANT_TYPE, @$); $$ = &type_instant; }
    ;

decimal: DECIMAL | DEC { NEEDS(NUMERIC_TYPE, @1); } | NUMERIC { NEEDS(NUMERIC_TYPE, @1); };
local_timestamp: TIMESTAMPLOCALTZ | TIMESTAMP WITH LOCAL TIME ZONE;

members
    : member              { START($$, $1); }
    | members "," member
        {
            LIST_EACH (earlier, $1)
                if (string_equal(earlier->name, $3.name))
                    NEEDS(REPEATED_MEMBERS, @3);
            APPEND($$, $3);
        }
    ;

member: name ":" type opt_comment  { $$ = type_member(arena, $1.written, $3); };

alternatives
    : type                   { START($$, (Field){.name = "0", .type = $1}); }
    | alternatives "," type  { APPEND($$, (Field){.name = string_format(arena, "%zu", $1.count), .type = $3}); }
    ;
