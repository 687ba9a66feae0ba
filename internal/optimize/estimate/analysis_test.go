package estimate

import (
	"math"
	"testing"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

func TestHugeLengthDoesNotOverflowTheWidth(t *testing.T) {
	columns := []*logical.Column{logical.NewColumn("s", types.String)}
	analysis := &catalog.Analysis{Columns: map[string]catalog.ColumnAnalysis{"s": {AverageLength: math.MaxInt64}}}
	if got, want := analysed(analysis, columns).width(columns), int64(8+math.MaxInt32+12); got != want {
		t.Errorf("a row has %d bytes, want %d", got, want)
	}
}
