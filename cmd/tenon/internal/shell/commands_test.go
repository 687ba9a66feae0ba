package shell

import (
	"slices"
	"testing"
)

func TestParse(t *testing.T) {
	for _, c := range []struct {
		script string
		want   []Command
		open   bool
	}{
		{"-- a\nSELECT 1; SELECT 'source a.sql;';", []Command{{Run, "-- a\nSELECT 1; SELECT 'source a.sql;';"}}, false},
		{"SELECT a,\nsource\nFROM t", []Command{{Run, "SELECT a,\nsource\nFROM t"}}, true},
		{"-- nothing", nil, false},
		{"SOURCE my jobs/a.sql ;", []Command{{Source, "my jobs/a.sql"}}, false},
		{"source it's--here.sql -- why\r\nsource 'a;b'\nTABLE t;", []Command{{Source, "it's--here.sql"}, {Source, "a;b"}, {Run, "\n\nTABLE t;"}}, false},
		{"TABLE é; maxrows 5; TABLE u", []Command{{Run, "TABLE é; "}, {MaxRows, "5"}, {Run, "                    TABLE u"}}, true},
		{"source\nmaxrows\nhelp\nquit\nTABLE t;", []Command{{Source, ""}, {MaxRows, ""}, {Help, ""}, {Quit, ""}, {Run, "\n\n\n\nTABLE t;"}}, false},
		{"advise a.sql\nadvise -f job;advise \"a b\"", []Command{{AdviseFile, "a.sql"}, {AdviseFile, "job"}, {AdviseFile, "a b"}}, false},
		{"advise SELECT", []Command{{Advise, "       SELECT"}}, true},
		{"advise\nTABLE a.b; -- tenon: ignore skew\nhelp", []Command{{Advise, "      \nTABLE a.b; -- tenon: ignore skew"}, {Help, ""}}, false},
		{"advised;", []Command{{Run, "advised;"}}, false},
	} {
		if got, complete := Parse(c.script); !slices.Equal(got, c.want) || complete == c.open {
			t.Errorf("%q gives %+v, and complete = %t", c.script, got, complete)
		}
	}
}
