package syntax

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

var update = flag.Bool("update", false, "rewrite the expected results in testdata")

const casesFile = "testdata/statements.txt"

// readCases returns the statements of the file, where a line "----" parts each from its tree or error.
func readCases(tb testing.TB) (statements, wants []string) {
	data, err := os.ReadFile(casesFile)
	if err != nil {
		tb.Fatal(err)
	}
	for record := range strings.SplitSeq(strings.TrimSpace(string(data)), "\n\n") {
		statement, want, _ := strings.Cut(record, "\n----\n")
		statements, wants = append(statements, statement), append(wants, want)
	}
	return statements, wants
}

func TestStatements(t *testing.T) {
	statements, wants := readCases(t)
	var records []string
	for i, statement := range statements {
		var got string
		if parsed, err := Parse(Source{Text: statement}); err != nil {
			got = diag.InScript(err, statement).Error()
		} else {
			got = dump(reflect.ValueOf(parsed.Statement))
		}
		records = append(records, statement+"\n----\n"+got)
		if got != wants[i] && !*update {
			t.Errorf("%s\n got %s\nwant %s", statement, got, wants[i])
		}
	}
	if *update {
		if err := os.WriteFile(casesFile, []byte(strings.Join(records, "\n\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

var positions = []reflect.Type{reflect.TypeFor[Place](), reflect.TypeFor[Tag](), reflect.TypeFor[Span]()}

// dump prints a tree without its positions and zero fields.
func dump(v reflect.Value) string {
	switch node := v.Interface().(type) {
	case *Literal:
		return [...]string{"NULL", "", "", "str:", "bin:", "date:", "ts:", "ltz:", "ntz:"}[node.Kind] + strings.Trim(fmt.Sprintf("%q", node.Text), `"`)
	case *Binary:
		return fmt.Sprintf("(%s %s %s)", dump(reflect.ValueOf(node.Left)), node.Op, dump(reflect.ValueOf(node.Right)))
	case Ident:
		return node.Name
	case SelectItem:
		if node.Aliases == nil {
			return dump(reflect.ValueOf(node.Expr))
		}
	case fmt.Stringer:
		return node.String()
	}
	var parts []string
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return dump(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, dump(v.Index(i)))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); !field.IsZero() && !slices.Contains(positions, field.Type()) &&
				(v.Type() != reflect.TypeFor[Query]() || field.Kind() != reflect.String) {
				parts = append(parts, v.Type().Field(i).Name+"="+dump(field))
			}
		}
		return v.Type().Name() + "{" + strings.Join(parts, " ") + "}"
	}
	return fmt.Sprint(v.Interface())
}

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		script   string
		want     []string
		complete bool
	}{
		{"", nil, true},
		{" -- a;\n/* b; /* c; */ ; */ ;;", nil, true},
		{"select 1; select 2", []string{"select 1", "select 2"}, false},
		{"select ';', `;`, \";\" -- ;\n; -- end", []string{"select ';', `;`, \";\""}, true},
		{`select '\';', r'\'; select 2;`, []string{`select '\';', r'\'`, "select 2"}, true},
		{"select 1; select 'open;", []string{"select 1", "select 'open;"}, false},
		{"select 1; /* open;", []string{"select 1", "/* open;"}, false},
		{"\ufeffselect /*+ a(b) */ 2*/* c */3;\r\n", []string{"select /*+ a(b) */ 2*/* c */3"}, true},
	} {
		var got []string
		for _, source := range Split(c.script) {
			got = append(got, c.script[source.Offset:source.Offset+len(source.Text)])
		}
		if !slices.Equal(got, c.want) || IsComplete(c.script) != c.complete {
			t.Errorf("%q: got %q, complete %v", c.script, got, IsComplete(c.script))
		}
	}
}

func TestSpansCountIntoTheScript(t *testing.T) {
	const script = "select 1;\nSelect /* why */ /*+ MERGE(a, `b c`), BROADCAST(d) */ * from db . `t`"
	parsed, err := Parse(Split(script)[1])
	if err != nil {
		t.Fatal(err)
	}
	sel := parsed.Selects[0]
	hints := sel.Hints[0].Hints
	for want, span := range map[string]Span{
		"Select": sel.Keyword, "/* why */": parsed.Comments[0], "/*+ MERGE(a, `b c`), BROADCAST(d) */": sel.Hints[0].Span,
		"`b c`": hints[0].Args[1].Span, "BROADCAST(d)": hints[1].Span, "db . `t`": parsed.Tables[0].Span,
	} {
		if got := script[span.Start:span.End]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	repeat := strings.Repeat
	for _, c := range []struct{ sql, want string }{
		{"select a in (" + repeat("1,", 100_000) + "1)", ""},
		{"select 1" + repeat(" or a = 1", MaxChain/2), ""},
		{"select " + repeat("(", 100) + "1" + repeat(")", 100), ""},
		{"select " + repeat("(", 100_000), "nested more than"},
		{"select " + repeat("not ", 100_000) + "a", "nested more than"},
		{"select * from " + repeat("(", 100_000), "nested more than"},
		{"select cast(1 as " + repeat("array<", 100_000), "nested more than"},
		{"select 1 group by " + repeat("grouping sets(", 100_000), "nested more than"},
		{repeat("explain ", 100_000), "nested more than"},
		{"select 1" + repeat("+1", MaxChain+1), "chains more than"},
		{"select a" + repeat("[0]", MaxChain+1), "chains more than"},
		{"select 1" + repeat(" union select 1", MaxChain+1), "chains more than"},
		{"select * from t" + repeat(",t", MaxJoins+1), "more than 1000 joins"},
		{"select '" + repeat("x", MaxLength) + "'", "over the limit"},
	} {
		_, err := Parse(Source{Text: c.sql})
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40s: got %v, want %q", c.sql, err, c.want)
		}
	}
}

func TestSchemas(t *testing.T) {
	for _, text := range []string{"a INT NOT NULL, `b c` map<string,array<dec(5,2)>> COMMENT 'x'", "struct<a:int,`b c`:map<string,array<decimal(5,2)>>>"} {
		fields, err := ParseSchema(text)
		if got, want := QuoteSchema(fields), "`a` int, `b c` map<string, array<decimal(5,2)>>"; err != nil || got != want {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
	if _, err := ParseType("int int"); err == nil {
		t.Error("text after a type was accepted")
	}
}

func FuzzQuoting(f *testing.F) {
	for _, seed := range []string{"a", "it's", `\`, `\%`, "`", "a\nb", `\u0041`, "'; drop table t; --"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		escaped := strings.NewReplacer(`\`, `\\`, "'", `\'`).Replace(text)
		parsed, err := Parse(Source{Text: "select '" + escaped + "' as " + QuoteName(text)})
		if err != nil {
			t.Fatal(err)
		}
		if item := parsed.Statement.(*Query).Root.(*Project).Items[0]; item.Expr.(*Literal).Text != text || item.Aliases[0].Name != text {
			t.Errorf("%q came back as %s", text, dump(reflect.ValueOf(item)))
		}
	})
}

func FuzzParse(f *testing.F) {
	statements, _ := readCases(f)
	for _, statement := range statements {
		f.Add(statement)
	}
	f.Fuzz(func(t *testing.T, script string) {
		for _, source := range Split(script) {
			_, err := Parse(source)
			if placed := (*diag.Error)(nil); err != nil && (!errors.As(err, &placed) || placed.Pos < 1 || int(placed.Pos) > len(script)+1) {
				t.Errorf("the error has no place in the script: %v", err)
			}
		}
	})
}
