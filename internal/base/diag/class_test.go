package diag

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"testing"
)

type sqlType string

func (t sqlType) SQL() string { return string(t) }

func TestParametersAreSpelledAsInSpark(t *testing.T) {
	for _, c := range []struct {
		spelling spelling
		value    any
		want     string
	}{
		{plain, int64(-1), "-1"},
		{name, "t.k`", "`t`.`k```"},
		{name, Parts{"t", "a.b"}, "`t`.`a.b`"},
		{name, []string{"a", "t.b"}, "`a`, `t`.`b`"},
		{name, "", ""},
		{names, []string{"a", "b"}, "[`a`, `b`]"},
		{quoted, "k + 1", `"k + 1"`},
		{text, "it's", `'it\'s'`},
		{dataType, sqlType("INT"), `"INT"`},
		{dataType, "a number", "a number"},
		{anyType, []sqlType{"INT", "DATE"}, `("INT" or "DATE")`},
		{ordinal, 2, "second"},
		{ordinal, 4, "4th"},
	} {
		if got := c.spelling.all(c.value); got != c.want {
			t.Errorf("%v: got %s, want %s", c.value, got, c.want)
		}
	}
}

func TestAClassSurvivesWrapping(t *testing.T) {
	class := &Class{"SOME.CLASS", "42000", parameters{{"config", ansiKey}, {"column", name}}}
	cause := class.With("k").Errorf("no %s: %w", "k", fs.ErrNotExist)
	err := InScript(At(3, "in a view: %w", fmt.Errorf("in a file: %w", cause)), "a b")

	if want := "line 1, column 3: in a view: in a file: [SOME.CLASS] no k: file does not exist\n  a b\n    ^"; err.Error() != want {
		t.Errorf("got %q, want %q", err, want)
	}
	classified, _ := errors.AsType[*Classified](err)
	if classified.SQLState != "42000" || !maps.Equal(classified.Parameters, map[string]string{"config": `"spark.sql.ansi.enabled"`, "column": "`k`"}) {
		t.Errorf("got %#v", classified)
	}
	if !Is(err, class) || Is(err, DivideByZero) || !errors.Is(err, fs.ErrNotExist) {
		t.Error("the class or the cause is lost")
	}
	if got := Unclassified(err).Error(); got != "no k: file does not exist" {
		t.Errorf("without its class it is %q", got)
	}
}
