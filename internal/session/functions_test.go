package session

import (
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// sessionWith returns a session in which each of the names is a function that gives 10a + b.
func sessionWith(t *testing.T, names ...string) *Session {
	t.Helper()
	s, err := New(Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	for _, name := range names {
		s.functions.Define(expr.Scalar{
			Usage: name + "(a, b)", Summary: "Two digits.", Traits: logical.Safe,
			Resolve: expr.Returns(types.Int64, param.Bigint, param.Bigint),
			Kernel:  expr.Ints(func(r *expr.Row) (int64, error) { return 10*r.Int(0) + r.Int(1), nil }),
		}.Entry())
	}
	return s
}

// answer returns the values of a statement's rows, separated by spaces, or its error.
func answer(t *testing.T, s *Session, sql string) string {
	t.Helper()
	var values []string
	for st := range s.Statements(sql) {
		result, err := st.Run(t.Context())
		if err == nil {
			err = result.Read(t.Context(), func(b *vector.Batch) error {
				for row := range b.Len {
					for _, column := range b.Cols {
						values = append(values, string(spell.AppendCast(nil, column, row, nil)))
					}
				}
				return nil
			})
		}
		if err != nil {
			return err.Error()
		}
	}
	return strings.Join(values, " ")
}

func TestSessionFunctionsRun(t *testing.T) {
	s := sessionWith(t, "digits", "coalesce", "and", "+", "=", "sum", "named_struct")
	for _, c := range []struct{ name, sql, want string }{
		{"on rows", "SELECT DIGITS(id, '2') FROM range(1, 3) ORDER BY 1", "12 22"},
		{"in a join's keys", "SELECT b.id FROM range(1, 2) a JOIN range(20) b ON digits(a.id, a.id) = b.id", "11"},
		{"in a lambda", "SELECT transform(array(1, 2), x -> digits(x, 3))", "[13, 23]"},
		{"hides a built-in", "SELECT coalesce(id, 2) FROM range(1, 2)", "12"},
		{"hides an aggregate", "SELECT sum(id, 2) FROM range(1, 2)", "12"},
		{"leaves what is spelled with the built-in", "SELECT coalesce(nullif(id, 1), 2) IS NULL, nvl(nullif(id, 1), 2) FROM range(1, 2)", "true 2"},
		{"leaves the operator", "SELECT `and`(id, id), id = 1 AND id < 2, `+`(id, 2), id + 2 FROM range(1, 2)", "11 true 12 3"},
		{"leaves the syntax", "SELECT (id, 2), named_struct(id, 2) FROM range(1, 2)", "{1, 2} 12"},
		{"is not the built-in's equal", "SELECT count(*) FROM range(1, 2) WHERE `+`(id, 2L) > 5 AND id + 2L > 5", "0"},
		{"does not commute", "SELECT `+`(id, 2L), `+`(2L, id) FROM range(1, 2) GROUP BY `+`(id, 2L), `+`(2L, id)", "12 21"},
		{"is no comparison", "SELECT `=`(id, id) FROM range(1, 2)", "11"},
		{"is described", "DESCRIBE FUNCTION coalesce", "Function: coalesce Usage: coalesce(a, b) - Two digits."},
		{"is listed", "SHOW FUNCTIONS LIKE 'digi*'", "digits"},
	} {
		if got := answer(t, s, c.sql); got != c.want {
			t.Errorf("%s: %s gives %q, want %q", c.name, c.sql, got, c.want)
		}
	}
	if got := answer(t, s, "SELECT digit(1, 2)"); !strings.Contains(got, "digits") {
		t.Errorf("a near miss does not suggest the function: %s", got)
	}
}

func TestSessionFunctionsAreOptimised(t *testing.T) {
	s := sessionWith(t, "digits")
	plan := answer(t, s, "EXPLAIN SELECT * FROM range(9) a JOIN range(9) b ON a.id = b.id WHERE digits(a.id, 1) > digits(4, 2)")
	for _, side := range []string{"a", "b"} {
		if want := "digits(" + side + ".id, 1) > 42"; !strings.Contains(plan, want) {
			t.Errorf("the constant call is not folded, or the filter is not inferred: no %q in\n%s", want, plan)
		}
	}
}

func TestSessionFunctionsAreUnknownElsewhere(t *testing.T) {
	sessionWith(t, "digits", "coalesce")
	other := sessionWith(t)
	if got := answer(t, other, "SELECT digits(1, 2)"); !strings.Contains(got, "UNRESOLVED_ROUTINE") {
		t.Errorf("another session's function gives %s", got)
	}
	if got := answer(t, other, "SELECT coalesce(1, 2)"); got != "1" {
		t.Errorf("a built-in that another session hides gives %s", got)
	}
	if slices.Contains(other.Functions(), "digits") {
		t.Error("another session's function is listed")
	}
}
