package delta

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/delta/filestats"
	"github.com/tenon-sql/tenon/internal/table/delta/policy"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
)

// target is an operation on a table, found to be one that can be done.
type target struct {
	// base is the version that the operation builds on. It is nil for a new table.
	base *Snapshot
	// next has the protocol and the metadata that the operation leaves. It is base unless the operation defines the table.
	next *Snapshot
	op   catalog.Operation
	writeOptions
	stats filestats.Columns
}

// Target implements catalog.Editable.
func (s *Snapshot) Target(op catalog.Operation) (catalog.Target, error) {
	err := s.checkWritable()
	if err == nil && (op.Name == "DELETE" || op.Name == "UPDATE") {
		err = s.checkRemovable()
	}
	if err != nil {
		return nil, refusal(s.log, err)
	}
	return newTarget(s, s, op)
}

func newTarget(base, next *Snapshot, op catalog.Operation) (_ catalog.Target, err error) {
	t := &target{base: base, next: next, op: op}
	if t.writeOptions, err = next.readOptions(op.Options); err == nil {
		err = t.files.CheckWriting(next.storedColumns())
	}
	if err != nil {
		return nil, refusal(next.log, err)
	}
	t.stats = next.columnsWithStats()
	return t, nil
}

func refusal(log *txlog.Log, cause error) error {
	return fmt.Errorf("cannot write the Delta table %s: %w", log.Table, cause)
}

func (s *Snapshot) config() policy.Config { return policy.Config(s.state.Metadata.Configuration) }

func (s *Snapshot) checkWritable() error {
	if s.Version().Past {
		return fmt.Errorf("version %d was reached by time travel, and can only be read", s.state.Version)
	}
	return cmp.Or(checkNoVoid(s.declared), policy.Table{Config: s.config(), Columns: s.declared}.CheckWritable(s.state.Protocol))
}

func checkNoVoid(columns []types.Field) error {
	for _, column := range columns {
		if column.Type.Holds(func(t types.Type) bool { return t.Kind == types.KindNull }) {
			return fmt.Errorf("column `%s` has the type %s, and writing void is not supported: cast NULL to a type", column.Name, column.Type)
		}
	}
	return nil
}

func (s *Snapshot) checkRemovable() error {
	if !s.config().Bool(policy.AppendOnly, false) {
		return nil
	}
	return diag.DeltaAppendOnly.With(s.log.Table, policy.AppendOnly).Errorf("%s is true, so no row can be changed or removed", policy.AppendOnly)
}

// storedColumns are the table's as a file's writer takes them.
func (l layout) storedColumns() []types.Field { return types.Plain(l.physical) }

// dataColumns returns the positions of the columns that files hold.
func (l layout) dataColumns() (columns []int) {
	for column := range l.declared {
		if !slices.Contains(l.partitions, column) {
			columns = append(columns, column)
		}
	}
	return columns
}

func fieldsAt(fields []types.Field, positions []int) []types.Field {
	picked := make([]types.Field, len(positions))
	for i, at := range positions {
		picked[i] = fields[at]
	}
	return picked
}

func (s *Snapshot) columnsWithStats() filestats.Columns {
	data := s.dataColumns()
	return filestats.Choose(s.config(), fieldsAt(s.declared, data), fieldsAt(s.storedColumns(), data))
}

// Begin implements catalog.Target.
func (t *target) Begin(ctx context.Context, write catalog.Write) (catalog.Writer, error) {
	if t.next != t.base {
		write.Mode = catalog.Overwrite
	}
	if err := t.checkWrite(write); err != nil {
		return nil, refusal(t.next.log, err)
	}
	txn, err := t.beginTransaction(ctx)
	if err != nil {
		return nil, err
	}
	if done, err := txn.wasDone(ctx); err != nil {
		return nil, err
	} else if done {
		return repeatedWrite{}, nil
	}
	return newWriter(ctx, txn, write)
}

func (t *target) checkWrite(write catalog.Write) error {
	wanted := t.next.storedColumns()
	if t.op.Edits {
		wanted = append(wanted, catalog.EditFields...)
	}
	if !slices.EqualFunc(types.Plain(write.Fields), wanted, func(a, b types.Field) bool { return a.Type.SameShape(b.Type) }) {
		return fmt.Errorf("the rows are of %s, and it takes %s", types.Struct(write.Fields...), types.Struct(wanted...))
	}
	switch {
	case write.Mode == catalog.ErrorIfExists:
		return diag.PathAlreadyExists.With(t.next.log.Table).Errorf("it exists already")
	case write.Mode == "" || write.Mode == catalog.Append || t.base == nil:
		return nil
	case t.op.Edits:
		return errors.New("an edit cannot overwrite it too")
	}
	return t.base.checkRemovable()
}
