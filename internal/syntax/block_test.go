package syntax

import (
	"errors"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
)

// checkRefused takes a text with a ^ at the place of its fault.
func checkRefused(t *testing.T, dialect Dialect, marked, class string) {
	t.Helper()
	_, err := Parse(Source{Text: strings.Replace(marked, "^", "", 1), Dialect: dialect})
	classified, _ := errors.AsType[*diag.Classified](err)
	placed, _ := errors.AsType[*diag.Error](err)
	if classified == nil || !strings.HasSuffix(classified.Class, class) || int(placed.Pos) != strings.Index(marked, "^")+1 {
		t.Errorf("%s: got %v, want %s", marked, diag.InScript(err, marked), class)
	}
}

// The classes are those that Spark 4.1.2 gives.
func TestFaultsOfBlocks(t *testing.T) {
	const handler = "DECLARE EXIT HANDLER FOR "
	for body, class := range map[string]string{
		"IF false THEN ^SELEC 1; END IF": "PARSE_SYNTAX_ERROR",
		"SELECT 1; ^":                    "PARSE_SYNTAX_ERROR",
		"IF true THEN ^END IF":           "PARSE_SYNTAX_ERROR",
		"SET ^VAR x = 1":                 "PARSE_SYNTAX_ERROR",
		"^RESET":                         "PARSE_SYNTAX_ERROR",
		"FOR r AS ^SHOW TABLES DO SELECT 1; END FOR": "PARSE_SYNTAX_ERROR",
		"a: BEGIN END ^b":                                               "LABELS_MISMATCH",
		"LOOP SELECT 1; END LOOP ^b":                                    "END_LABEL_WITHOUT_BEGIN_LABEL",
		"a: FOR ^A AS SELECT 1 DO SELECT 1; END FOR":                    "ALREADY_EXISTS",
		"^system2: BEGIN END":                                           "NAME_FORBIDDEN",
		"a: BEGIN END; LEAVE ^a":                                        "DOES_NOT_EXIST",
		"FOR r AS SELECT 1 DO LEAVE ^r; END FOR":                        "DOES_NOT_EXIST",
		"a: BEGIN ITERATE ^a; END":                                      "ITERATE_IN_COMPOUND",
		"SELECT 1; ^DECLARE x INT":                                      "ONLY_AT_BEGINNING",
		"LOOP ^DECLARE x INT; END LOOP":                                 "NOT_ALLOWED_IN_SCOPE",
		"SELECT 1; ^DECLARE c CONDITION":                                "NOT_AT_START_OF_COMPOUND_STATEMENT",
		"DECLARE c CONDITION; BEGIN DECLARE ^C CONDITION; END":          "DUPLICATE_CONDITION_IN_SCOPE",
		"DECLARE ^`a b` CONDITION":                                      "SPECIAL_CHARACTER_FOUND",
		"DECLARE c CONDITION FOR SQLSTATE ^'01000'":                     "INVALID_SQLSTATE",
		"SELECT 1; ^" + handler + "NOT FOUND SELECT 1":                  "WRONG_PLACE_OF_DECLARATION",
		handler + "^UNRESOLVED_COLUMN.WITH SELECT 1":                    "CONDITION_NOT_FOUND",
		handler + "^DIVIDE_BY SELECT 1":                                 "CONDITION_NOT_FOUND",
		handler + "NOT FOUND, ^NOT FOUND SELECT 1":                      "DUPLICATE_CONDITION_IN_HANDLER_DECLARATION",
		handler + "SQLSTATE '22012', ^SQLSTATE '22012' SELECT 1":        "DUPLICATE_SQLSTATE_IN_HANDLER_DECLARATION",
		"^" + handler + "SQLEXCEPTION, DIVIDE_BY_ZERO SELECT 1":         "INVALID_CONDITION_COMBINATION",
		handler + "NOT FOUND BEGIN END;" + handler + "^NOT FOUND USE a": "DUPLICATE_EXCEPTION_HANDLER.CONDITION",
		"^DECLARE CONTINUE HANDLER FOR NOT FOUND SELECT 1":              "CONTINUE_EXCEPTION_HANDLER",
	} {
		checkRefused(t, Dialect{}, "BEGIN "+body+"; END", class)
	}
	checkRefused(t, Dialect{}, "^a: BEGIN END", "PARSE_SYNTAX_ERROR")
	checkRefused(t, Dialect{}, "EXPLAIN ^BEGIN END", "PARSE_SYNTAX_ERROR")
	checkRefused(t, Dialect{Parsing: conf.Parsing{NoScripting: true}}, "^BEGIN END", "SQL_SCRIPTING")
}

func TestKeywordsOfBlocksAreNamesToo(t *testing.T) {
	text := "BEGIN `a b`: FOR SELECT do, 1 AS do FROM t do DO SELECT begin, end FROM t; END FOR; CASE :a WHEN :b THEN SELECT :c; WHEN :d THEN USE e; END CASE; END"
	sources := Split(text + "; SELECT 1")
	parsed, err := Parse(sources[0])
	if err != nil || len(sources) != 2 {
		t.Fatalf("%d statements: %v", len(sources), err)
	}
	var inner []string
	for _, source := range parsed.Inner {
		inner = append(inner, text[source.Offset:][:len(source.Text)])
	}
	if got, want := strings.Join(inner, "|"), "SELECT do, 1 AS do FROM t do|SELECT begin, end FROM t|:a|:b|SELECT :c|:d|USE e"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFaultsOfPipes(t *testing.T) {
	for operator, class := range map[string]string{
		"SELECT a ^FROM t":                     "PARSE_SYNTAX_ERROR",
		"SELECT a LIMIT 1 ^|> LIMIT 1":         "PARSE_SYNTAX_ERROR",
		"DROP t^.a":                            "PARSE_SYNTAX_ERROR",
		"JOIN u ON a = b ^JOIN v":              "PARSE_SYNTAX_ERROR",
		"EXTEND ^*":                            "INVALID_USAGE_OF_STAR_OR_REGEX",
		"WHERE a ^WINDOW w AS ()":              "WINDOW_CLAUSE",
		"^WINDOW w AS ()":                      "CLAUSE_WITH_PIPE_OPERATORS",
		"ORDER BY a ^LIMIT 1":                  "MULTIPLE_QUERY_RESULT_CLAUSES_WITH_PIPE_OPERATORS",
		"ORDER BY a ^SORT BY a":                "COMBINATION_QUERY_RESULT_CLAUSES",
		"AGGREGATE max(a) GROUP BY ^ALL":       "AGGREGATE_UNSUPPORTED_CASE",
		"AGGREGATE max(a) GROUP BY ^CUBE(b)":   "AGGREGATE_UNSUPPORTED_CASE",
		"AGGREGATE GROUP BY b AS c ^WITH CUBE": "AGGREGATE_UNSUPPORTED_CASE",
	} {
		checkRefused(t, Dialect{}, "FROM t |> "+operator, class)
	}
	if _, err := (Dialect{Parsing: conf.Parsing{NoPipes: true}}).ParseQuery("FROM t |> LIMIT 1"); err == nil {
		t.Error("a pipe is taken though the setting is off")
	}
}
