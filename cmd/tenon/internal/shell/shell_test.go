package shell

import (
	"context"
	"slices"
	"strings"
	"testing"
)

type tables map[string][]string

func (t tables) Tables() []string                                 { return []string{"orders", "order lines", "prices"} }
func (t tables) Columns(_ context.Context, table string) []string { return t[table] }
func (t tables) Functions() []string                              { return []string{"quarter"} }

func TestComplete(t *testing.T) {
	names := tables{"orders": {"quantity", "größe"}, "prices": {"quote"}}
	for _, c := range []struct{ earlier, line, want string }{
		{"", "sele|", "select"},
		{"", "SELE|", "SELECT"},
		{"", "TABLE ORDE|", "`order lines`,ORDER,orders"},
		{"", "SELECT quo|", "quote"},
		{"", "SELECT quo| FROM orders", ""},
		{"", "SELECT 'é', o.| FROM orders o", "größe,quantity"},
		{"SELECT * FROM orders", "WHERE grö|", "größe"},
		{"", "SELECT quar|", "quarter"},
		{"", "|SELECT", "  "},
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
