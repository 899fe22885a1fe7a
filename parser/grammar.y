// HiveQL's grammar. This file has the declarations and the statement; rules.mk appends the chapters in grammar/, and a
// token for each word of lexer/keywords.def. Actions only build nodes, with the helpers of build.h.
//
// The grammar treats every keyword as reserved. parser.c hands over a word that is not reserved as an IDENTIFIER
// wherever the keyword does not fit, which it learns from grammar_expects.

%require "3.7"
%expect 0
%define api.pure full
%define api.push-pull push
%define api.prefix {grammar_}
%define api.token.prefix {TOKEN_}
%define api.token.raw
%define api.value.type union
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%define lr.default-reduction accepting
%locations
%parse-param {Arena *arena} {Parser *parser}

%code requires {
#include "parser/build.h"

typedef struct Parser Parser;

enum { TOKEN_COUNT = 400 }; // or more than there are
}

%code provides {
// Which tokens may come next.
typedef struct TokenSet {
    bool has[TOKEN_COUNT];
} TokenSet;

TokenSet grammar_expects(grammar_pstate *state);

// As an error message names it.
const char *grammar_token_name(grammar_token_kind_t token);
}

%code {
#include "common/diagnostic.h"
#include "common/limits.h"
#include "parser/tokens.h"

// A level of nesting takes a few places on the stack.
#define YYMAXDEPTH (16 * LIMIT_NESTING)
#define YYLLOC_DEFAULT(whole, parts, count) ((whole) = ast_span(&(parts)[1], (count)))

// Bison calls this only when its stack is full.
#define grammar_error(place, arena, parser, message) ast_fail_nesting(*(place))

#define START(list, ...)                         \
    do {                                         \
        (list) = (__typeof__(list)){0};          \
        LIST_PUSH(arena, (list), __VA_ARGS__);   \
    } while (0)

// For a list that is the rule's first part, and so already its value.
#define APPEND(list, ...) LIST_PUSH(arena, (list), __VA_ARGS__)

#define NOTHING(value) memset(&(value), 0, sizeof(value))
#define STATEMENT(name, ...) MAKE(arena, AstStatement, .kind = AST_STATEMENT_##name, __VA_ARGS__)
#define NO_EFFECT_ON(target) STATEMENT(NO_EFFECT, .table.name = (target))
#define NO_EFFECT() STATEMENT(NO_EFFECT)

// Syntax that not every version has.
#define NEEDS(feature, span) parser_require(parser, BEHAVIOUR_##feature, span)

// The parse goes on, with any node that fits, so that the rest of the syntax is checked.
#define UNSUPPORTED(span, feature, remedy) (parser->unsupported = (AstUnsupported){feature, remedy, span})
}

%token YYEOF 0 "the end of the statement"
%token START_STATEMENT START_QUERY START_EXPRESSION
%token IDENTIFIER "a name" STRING_LITERAL "a string" NUMBER "a number"
%token TYPED_NUMBER "a typed number" BYTE_LENGTH "a size"
%token OPEN "(" CLOSE ")" OPEN_BRACKET "[" CLOSE_BRACKET "]" COMMA "," DOT "." COLON ":"
%token PLUS "+" DASH "-" STAR "*" SLASH "/" MODULO "%" AMPERSAND "&" BAR "|" BARS "||" CARET "^" TILDE "~"
%token EQUAL "=" NOT_EQUAL "<>" SAFE_EQUAL "<=>" BELOW "<" AT_MOST "<=" ABOVE ">" AT_LEAST ">="

// Phrases that one token of look-ahead could not tell from their first word.
%token IS_DISTINCT "IS DISTINCT" IS_NOT_DISTINCT "IS NOT DISTINCT" STORED_AS_DIRECTORIES "STORED AS DIRECTORIES"
%token COMMA_LATERAL ", LATERAL" NOT_BEFORE_ENFORCED "NOT ENFORCED" ARGUMENT "arg1"

// A rule marked LONGEST gives way to a longer reading of the same words.
%precedence LONGEST
%precedence ")" "," TO MAP IGNORE RESPECT

%left "|"
%left "&"
%left "||"
%left "+" "-"
%left "*" "/" "%" DIV
%left "^"

%%

input
    : START_STATEMENT statement  { parser->statement = $2; $2->span = @2; }
    | START_QUERY query          { parser->query = $2; }
    | START_EXPRESSION expr      { parser->expr = $2; }
    ;

%nterm <AstStatement *> statement plain_statement;

statement
    : plain_statement
    | EXPLAIN explain_options plain_statement
        { $3->span = @3; $$ = STATEMENT(EXPLAIN, .explain = {$3, $2 & AST_EXPLAIN_ANALYZE, $2}); }
    ;

plain_statement
    : query       { $$ = STATEMENT(QUERY, .query = $1); }
    | from_first  { $$ = STATEMENT(QUERY, .query = $1); }
    | from_with_selects
        { UNSUPPORTED(@1, "a bare SELECT among several after one FROM", "make it a statement of its own");
          $$ = NO_EFFECT(); }
    | write_statement
    | definition_statement
    | alter_statement
    | show_statement
    | cluster_statement
    ;

%nterm <unsigned> explain_options;

explain_options
    : %empty                         { $$ = 0; }
    | explain_options ANALYZE        { $$ = $1 | AST_EXPLAIN_ANALYZE; }
    | explain_options DEPENDENCY     { $$ = $1 | AST_EXPLAIN_DEPENDENCY; }
    | explain_options FORMATTED      { $$ = $1 | AST_EXPLAIN_FORMATTED; }
    | explain_options explain_report { $$ = $1 | AST_EXPLAIN_OTHER_REPORT; }
    | explain_options explain_option
    ;

explain_report: AUTHORIZATION | LOCKS | AST | DDL | REWRITE;

explain_option
    : EXTENDED | LOGICAL | REOPTIMIZATION | DEBUG | CBO | COST | JOINCOST | VECTORIZATION | ONLY | SUMMARY | OPERATOR
    | EXPRESSION | DETAIL
    ;

// Small parts that every chapter uses.

%nterm <AstName> name;
%nterm <AstNameList> names column_list opt_column_list;
%nterm <AstTableName> table_name;
%nterm <const char *> string opt_comment opt_location;
%nterm <int64_t> count;
%nterm <bool> if_exists if_not_exists;
%nterm <Properties> properties property_list;
%nterm <Property> property;

name: IDENTIFIER  { $$ = ast_name(arena, @1); };

names
    : name            { START($$, $1); }
    | names "," name  { APPEND($$, $3); }
    ;

column_list: "(" names ")"  { $$ = $2; };
opt_column_list: %empty { NOTHING($$); } | column_list;

table_name
    : name           { $$ = ast_table_name(arena, $1); if ($$.database.text) NEEDS(DOTS_IN_TABLE_NAMES, @1); }
    | name "." name  { $$ = (AstTableName){$1, $3, @$}; }
    ;

string: STRING_LITERAL  { $$ = lexeme_string(arena, @1).data; };
count: NUMBER           { $$ = ast_count(@1); };

opt_comment: %empty { $$ = NULL; } | COMMENT string { $$ = $2; };
opt_location: %empty { $$ = NULL; } | LOCATION string { $$ = $2; };
if_exists: %empty { $$ = false; } | IF EXISTS { $$ = true; };
if_not_exists: %empty { $$ = false; } | IF NOT EXISTS { $$ = true; };
opt_as: %empty | AS;
opt_table: %empty | TABLE;

properties: "(" property_list ")"  { $$ = $2; };

property_list
    : property                    { START($$, $1); }
    | property_list "," property  { APPEND($$, $3); }
    ;

property
    : string             { $$ = (Property){$1, ""}; }
    | string "=" string  { $$ = (Property){$1, $3}; }
    ;
