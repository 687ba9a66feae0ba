package source_test

import (
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/table/source"
)

func TestASampleIsNoReadThatAWriterCouldConflictWith(t *testing.T) {
	table := source.NewLogged(source.Spec{}, source.Version{}, new(conf.Default()))
	for _, sample := range []bool{true, false} {
		scan, err := table.WithRowIDs().Scan(t.Context(), reading.Request{BatchRows: 1, Workers: 1, Sample: sample})
		if err != nil || scan.Close() != nil || table.WasRead() == sample {
			t.Errorf("with Sample %v, WasRead is %v: %v", sample, table.WasRead(), err)
		}
	}
}
