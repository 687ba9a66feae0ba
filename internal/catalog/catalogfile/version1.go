package catalogfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// version1Table has only columns and a size. Its release took fields in any letter case and passed over unknown ones, so this does too.
type version1Table struct {
	Name    string
	Bytes   json.RawMessage
	Columns []struct{ Name, Type string }

	// These are read only to warn of them.
	PartitionedBy                         json.RawMessage `json:"partitioned_by"`
	Rows, Partitions, Buckets, Statistics json.RawMessage
}

func readVersion1(text []byte, warn func(string)) ([]*catalog.Unreachable, error) {
	var f struct{ Tables []version1Table }
	if err := unmarshal(text, &f); err != nil {
		return nil, err
	}
	tables, seen := make([]*catalog.Unreachable, len(f.Tables)), map[catalog.Key]bool{}
	for i, t := range f.Tables {
		name := ParseName(t.Name)
		if t.Name == "" || seen[name.Key()] {
			return nil, fmt.Errorf("table %d needs a name of its own, and has %q", i+1, t.Name)
		}
		seen[name.Key()] = true
		tables[i] = &catalog.Unreachable{Name: name}
		if err := t.fill(tables[i]); err != nil {
			return nil, fmt.Errorf("table %s: %w", t.Name, err)
		}
		if len(t.PartitionedBy)+len(t.Rows)+len(t.Partitions)+len(t.Buckets)+len(t.Statistics) > 0 {
			warn(fmt.Sprintf(`table %s: a catalog file of version 1 has no rows, partitions, buckets or statistics, so they are ignored: set "version" to %d`, t.Name, version))
		}
	}
	return tables, nil
}

func (t version1Table) fill(table *catalog.Unreachable) error {
	size, err := bytesize.Parse(strings.Trim(string(t.Bytes), `"`))
	if err != nil || size < 0 {
		return errors.New(`"bytes" must be ` + aSize)
	}
	if len(t.Columns) == 0 {
		return errors.New(`"columns" must list at least one column`)
	}
	fields := make([]types.Field, len(t.Columns))
	for i, c := range t.Columns {
		if fields[i].Name = c.Name; c.Name == "" {
			return fmt.Errorf("column %d has no name", i+1)
		}
		if fields[i].Type, err = syntax.ParseType(c.Type); err != nil {
			return fmt.Errorf("the type of column %s: %w", c.Name, err)
		}
	}
	table.Columns, table.FileBytes = types.Plain(fields), size
	return nil
}
