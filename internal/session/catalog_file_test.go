package session_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/session"
)

func TestACatalogFilesDottedNamesAreOfferedForCompletion(t *testing.T) {
	s := newSession(t, session.Options{})
	const file = `{"version": 1, "tables": [{"name": "a.b", "bytes": 1, "columns": [{"name": "k", "type": "int"}]}]}`
	if err := s.AddCatalog(strings.NewReader(file)); err != nil {
		t.Fatal(err)
	}
	if got := append(s.Tables(), s.Columns(t.Context(), "a.b")...); !slices.Equal(got, []string{"a.b", "k"}) {
		t.Errorf("got the tables and columns %v", got)
	}
}
