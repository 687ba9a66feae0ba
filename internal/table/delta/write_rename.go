package delta

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/delta/filestats"
	"github.com/tenon-sql/tenon/internal/table/delta/policy"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
)

// Redefine knows columns by their names. So these return the version as it would be with other ones, for that to commit.

// RenamingColumn gives a column another name. It keeps the one that its files have.
func (s *Snapshot) RenamingColumn(name, to string) (*Snapshot, error) {
	return s.changingColumn(name, func(at int, columns []types.Field, partitions txlog.Names) ([]types.Field, error) {
		if other := slices.IndexFunc(columns, func(f types.Field) bool { return strings.EqualFold(f.Name, to) }); other >= 0 && other != at {
			return nil, diag.ColumnAlreadyExists.With(to).Errorf("it has a column `%s` already", columns[other].Name)
		}
		if partition := slices.Index(s.partitions, at); partition >= 0 {
			partitions[partition] = to
		}
		columns[at].Name = to
		return columns, nil
	})
}

// DroppingColumn leaves a column out. Its files keep the values, under a name that no later column gets.
func (s *Snapshot) DroppingColumn(name string) (*Snapshot, error) {
	return s.changingColumn(name, func(at int, columns []types.Field, _ txlog.Names) ([]types.Field, error) {
		if slices.Contains(s.partitions, at) {
			return nil, fmt.Errorf("`%s` is a partition column, which cannot be dropped", name)
		}
		return slices.Delete(columns, at, at+1), nil
	})
}

func (s *Snapshot) changingColumn(name string, change func(at int, columns []types.Field, partitions txlog.Names) ([]types.Field, error)) (*Snapshot, error) {
	at := slices.Index(types.Names(s.declared), name)
	switch err := s.checkWritable(); {
	case err != nil:
		return nil, refusal(s.log, err)
	case at < 0:
		return nil, refusal(s.log, fmt.Errorf("it has no column `%s`", name))
	case s.mapping == unmapped:
		return nil, refusal(s.log, fmt.Errorf("`%s` can be renamed or dropped only with column mapping: set the property '%s' = 'name'", name, policy.MappingMode))
	}
	state := *s.state
	state.Metadata.PartitionColumns = slices.Clone(state.Metadata.PartitionColumns)
	columns, err := change(at, slices.Clone(s.declared), state.Metadata.PartitionColumns)
	if err == nil {
		state.Metadata.SchemaString, err = txlog.FormatSchema(columns)
	}
	if err != nil {
		return nil, refusal(s.log, err)
	}
	changed, err := newSnapshot(s.spec, s.log, &state)
	if err != nil {
		return nil, err
	}
	if err := filestats.CheckNames(s.config(), fieldsAt(changed.declared, changed.dataColumns())); err != nil {
		return nil, refusal(s.log, err)
	}
	return changed, nil
}
