package shell

import (
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/session"
)

func TestComplete(t *testing.T) {
	s, err := session.New(session.Options{TempDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	const file = `{"version": 1, "tables": [{"name": "far.stores", "bytes": 1, "columns": [{"name": "zip", "type": "int"}]}]}`
	if err := s.AddCatalog(strings.NewReader(file)); err != nil {
		t.Fatal(err)
	}
	for st := range s.Statements("CREATE TEMP VIEW orders AS SELECT 1 quantity, 2 `größe`; CREATE TEMP VIEW `order lines` AS SELECT 1 k;" +
		`CREATE TABLE prices (quotation INT); CREATE DATABASE dwh; CREATE TABLE dwh.facts (amount INT, day INT);
		CREATE FUNCTION dwh.gross(n INT) RETURN n; CREATE FUNCTION netto(n INT) RETURN n; DECLARE run_day = 1;
		CREATE GLOBAL TEMP VIEW shared AS SELECT 1`) {
		if err := st.Exec(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	names := session.Completion{Session: s}
	for _, c := range []struct{ earlier, line, want string }{
		{"", "sele|", "select"},
		{"", "SELE|", "SELECT"},
		{"", "TABLE ORDE|", "`order lines`,ORDER,orders"},
		{"", "SELECT quota|", "quotation"},
		{"", "SELECT quota| FROM orders", ""},
		{"", "USE dw|", "dwh"},
		{"", "TABLE DWH.|", "facts,gross"},
		{"", "TABLE spark_catalog.|", "default,dwh,far,global_temp"},
		{"", "TABLE spark_catalog.`dwh`.f|", "facts"},
		{"", "TABLE far.|", "stores"},
		{"", "TABLE global_temp.|", "shared"},
		{"", "SELECT dwh.facts.| FROM dwh.facts JOIN orders", "amount,day"},
		{"", "SELECT f.| FROM dwh.facts f JOIN far.stores", "amount,day,zip"},
		{"", "SELECT nett|", "netto"},
		{"", "SELECT run_|", "run_day"},
		{"", "MSC|", "MSCK"},
		{"", "SELECT 'é', o.| FROM orders o", "größe,quantity"},
		{"SELECT * FROM orders", "WHERE grö|", "größe"},
		{"", "SELECT quar|", "quarter"},
		{"", "|SELECT", "  "},
		{"", "advi|", "advise"},
		{"", "SELECT advi|", ""},
		{"", "advise TABLE dwh.f|", "facts"},
		{"", "source comm|", "commands.go,commands_test.go"},
		{"", "advise ../she|", "shell/"},
	} {
		before, after, _ := strings.Cut(c.line, "|")
		head, words, tail := complete(t.Context(), names, c.earlier, before+after, len([]rune(before)))
		if got := strings.Join(words, ","); got != c.want || tail != after || !strings.HasPrefix(before, head) {
			t.Errorf("%s: got %q between %q and %q, want %q", c.line, got, head, tail, c.want)
		}
	}
}

func TestHistoryKeepsLineBreaksThatMatter(t *testing.T) {
	for typed, want := range map[string][]string{
		"":                        nil,
		"SELECT 1,\n  2\n;":       {"SELECT 1, 2 ;"},
		"SELECT 1 -- one\n+ 2;":   {"SELECT 1 -- one", "+ 2;"},
		"-- note\nSELECT 1;":      {"-- note", "SELECT 1;"},
		"SELECT 'a\n b'\nFROM t;": {"SELECT 'a", " b' FROM t;"},
	} {
		if got := historyEntries(strings.Split(typed, "\n")); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}
