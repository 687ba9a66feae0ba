package delta

import (
	"fmt"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
)

// spellPartition turns the values of a sink.ListedFile into those of an action.
func (l layout) spellPartition(texts []string) (txlog.PartitionValues, error) {
	values := make(txlog.PartitionValues, len(texts))
	for i, text := range texts {
		column := l.declared[l.partitions[i]]
		switch {
		case text == catalog.NullPartition && column.NotNull:
			return nil, diag.DeltaNotNullViolated.With(column.Name).Errorf("partition column `%s` is NOT NULL, and an empty value there is NULL", column.Name)
		case text == catalog.NullPartition:
			text = ""
		case !utf8.ValidString(text):
			return nil, fmt.Errorf("the value %.40q of partition column `%s` is not UTF-8, which a log cannot hold", text, column.Name)
		case column.Type.Kind == types.KindTimestamp:
			day, clock, _ := strings.Cut(text, " ")
			micros, _ := spell.ParseTimestamp(text, time.UTC)
			text = fmt.Sprintf("%sT%.8s.%06dZ", day, clock, time.UnixMicro(micros).Nanosecond()/1000)
		}
		if _, ok := parseValue(text, column.Type, time.UTC); !ok && text != "" {
			return nil, fmt.Errorf("the value %s of partition column `%s` could not be read back from a log", text, column.Name)
		}
		values[l.physical[l.partitions[i]].Name] = text
	}
	return values, nil
}

// partitionOf returns the values that a file has for the partition columns.
func (s *Snapshot) partitionOf(file int) []types.Value {
	values := make([]types.Value, len(s.partitions))
	for i, column := range s.partitions {
		values[i], _ = s.version.Constant(file, column)
	}
	return values
}

// partitionKey is the same for the files of one partition, however their writers spelled it.
func (s *Snapshot) partitionKey(file int) string {
	var key []byte
	for _, v := range s.partitionOf(file) {
		key = fmt.Appendf(key, "%t %d %d %d %q,", v.Null, v.Int, v.High, math.Float64bits(v.Float), v.Str)
	}
	return string(key)
}

// withFiles returns the table as if it had only some files, which need not be its own.
func (s *Snapshot) withFiles(files []*txlog.Add) (*Snapshot, error) {
	state := *s.state
	state.Files = files
	return newSnapshot(s.spec, s.log, &state)
}

// replacePartitions removes the old files of each partition that has got new ones.
func (t *transaction) replacePartitions() error {
	added, err := t.base.withFiles(t.adds)
	if err != nil {
		return err
	}
	t.readPartitions = map[string]bool{}
	for file := range t.adds {
		t.readPartitions[added.partitionKey(file)] = true
	}
	for file := range t.base.state.Files {
		if t.readPartitions[t.base.partitionKey(file)] {
			t.removeWhole(file)
		}
	}
	return nil
}

func (t *transaction) replaceAll() {
	t.readAll = true
	for file := range t.base.state.Files {
		t.removeWhole(file)
	}
}
