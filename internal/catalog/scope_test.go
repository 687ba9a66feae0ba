package catalog

import (
	"context"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
)

// busy is a table that gets a new version each time it is opened.
type busy struct {
	Logged
	version Version
}

func (b busy) Version() Version { return b.version }

func (b *busy) Open(context.Context, *conf.Settings) (Snapshot, error) {
	b.version.ID++
	return *b, nil
}

func TestAllNamesOfALoggedTableSeeOneVersion(t *testing.T) {
	scope, one, other := NewScope(nil, nil, nil), &busy{version: Version{Key: "one"}}, &busy{version: Version{Key: "other", ID: 10}}
	past := &busy{version: Version{Key: "one", ID: -1, Past: true}}
	for _, c := range []struct {
		source Source
		want   int64
	}{{past, 0}, {one, 1}, {other, 11}, {one, 1}} {
		rows, err := scope.Open(t.Context(), &Table{Source: c.source})
		if err != nil || rows.(Logged).Version().ID != c.want {
			t.Errorf("got %+v, want version %d: %v", rows, c.want, err)
		}
	}
}
