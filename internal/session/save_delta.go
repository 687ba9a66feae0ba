package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/table/delta"
	"github.com/tenon-sql/tenon/internal/table/lake"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// savesDelta reports whether the options name that format, or name none and the path is such a table.
func (r *Result) savesDelta(ctx context.Context, path string, options sink.Options) bool {
	if options.NamesDelta(path) {
		return true
	}
	// A new folder that a cluster writes may be out of this machine's reach.
	if options.Format != "" || r.SaveInPlace != nil && cmp.Or(options.Mode, catalog.ErrorIfExists) == catalog.ErrorIfExists {
		return false
	}
	format, err := lake.FormatAt(ctx, options.Store, path)
	return format == catalog.Delta && err == nil // the write will meet the same error
}

// deltaSave is a result on its way into a Delta table, by the rules of Spark's DataFrameWriter.
type deltaSave struct {
	*Statement
	folder  string
	rows    *logical.Query
	options sink.Options
	// previous is nil if there is no table yet.
	previous                     *delta.Snapshot
	overwriteSchema, mergeSchema bool
	// replaceWhere is a condition, or empty.
	replaceWhere string
}

func (r *Result) saveDelta(ctx context.Context, path string, options sink.Options) (err error) {
	s := deltaSave{Statement: r.statement, rows: r.query, options: options}
	if s.folder, err = storage.Locate(storage.Absolute("."), path); err != nil {
		return fmt.Errorf("cannot write the Delta table %s: %w", path, err)
	}
	if s.previous, err = s.deltaAt(ctx, s.folder, cmp.Or(r.scope, s.newScope())); errors.Is(err, delta.ErrNoTable) {
		err = s.warehouse().CheckOutput(s.folder, catalog.Append)
	}
	if err := cmp.Or(err, s.readOptions()); err != nil {
		return err
	}
	if s.previous != nil && s.options.Mode == catalog.ErrorIfExists {
		return diag.DeltaPathExists.With(path).Errorf("cannot write %s: it is a Delta table already: %s", path, storage.ModeChoices)
	}
	if s.rows == nil { // a cluster's rows, a listing, or some that were held
		held, err := s.session.space.NewTable(r.Fields, func(emit func(*vector.Batch) error) error { return r.Read(ctx, emit) })
		if err != nil {
			return err
		}
		defer held.Drop()
		s.rows = bind.AllRows(held)
	}
	defer s.refreshPath(s.folder)
	return s.commit(ctx)
}

// readOptions settles the mode, and leaves the options that are the writer's.
func (s *deltaSave) readOptions() error {
	o := &s.options
	overwriteSchema, err := o.Settings.Bool("overwriteSchema", false)
	mergeSchema, other := o.Settings.Bool("mergeSchema", false)
	replaceWhere, third := replaceWhereOption(o.Settings)
	if err := cmp.Or(err, other, third); err != nil {
		return err
	}
	o.Settings = o.Settings.Without("overwriteSchema", "mergeSchema", "replaceWhere")
	if o.PartitionBy == nil && s.previous != nil && o.Mode != "" && !overwriteSchema {
		o.PartitionBy = s.previous.Definition().PartitionBy
	}
	s.overwriteSchema, s.mergeSchema, s.replaceWhere = overwriteSchema, mergeSchema, replaceWhere
	switch *o, err = o.WithMode(s.settings.DynamicOverwrite, catalog.ErrorIfExists); {
	case err != nil:
		return err
	case overwriteSchema && replaceWhere != "":
		return errors.New("option replaceWhere keeps the other rows, and overwriteSchema replaces them all: give one")
	case overwriteSchema && o.Mode != catalog.Overwrite:
		return fmt.Errorf("option overwriteSchema needs --mode %s, and the mode is %s", catalog.Overwrite, o.Mode)
	case replaceWhere != "" && o.Mode != catalog.Overwrite:
		return fmt.Errorf("option replaceWhere needs --mode %s, and the mode is %s", catalog.Overwrite, o.Mode)
	}
	return nil
}

func (s deltaSave) commit(ctx context.Context) error {
	definition, err := s.definition()
	if err != nil {
		return err
	}
	rows, err := bind.Saved(s.Env(ctx), s.rows, definition)
	if errors.Is(err, bind.ErrWiderRows) && s.mergeSchema {
		return fmt.Errorf("option mergeSchema is not supported, and %w: change the table with ALTER TABLE first", err)
	} else if err != nil {
		return fmt.Errorf("cannot write %s: %w", s.folder, err)
	}
	op := catalog.Operation{Name: "WRITE", Options: s.options.Settings, Parameters: map[string]string{
		"mode": saveModes[s.options.Mode], "partitionBy": jsonText(append([]string{}, definition.PartitionBy...)),
	}}
	var target catalog.Target
	mode := s.options.Mode
	if s.replaceWhere != "" {
		var version catalog.Editable
		if op.Parameters["predicate"] = s.replaceWhere; s.previous != nil {
			version, op.Edits, mode = s.previous, true, catalog.Append
		}
		if rows, err = bind.SavedWhere(s.Env(ctx), rows, definition, version, s.replaceWhere, s.Tree().Pos()); err != nil {
			return fmt.Errorf("cannot write %s with the option replaceWhere: %w", s.folder, err)
		}
	}
	if s.previous == nil || s.overwriteSchema {
		mode = catalog.Overwrite
		target, err = delta.Create(s.warehouse().SpecOf(catalog.Storage{Format: catalog.Delta, Location: s.folder}), s.Settings(), definition, s.previous, op)
	} else {
		target, err = s.previous.Target(op)
	}
	if err != nil {
		return err
	}
	write := bind.Write(rows, target, mode, 0, s.Settings())
	plan, err := s.plan(ctx, write, forRun)
	if err != nil {
		return err
	}
	return s.resultOfPlan(write, plan).read(ctx, discard)
}

// saveModes are as Delta's history spells them.
var saveModes = map[catalog.WriteMode]string{
	catalog.ErrorIfExists: "ErrorIfExists", catalog.Append: "Append", catalog.Overwrite: "Overwrite", catalog.OverwritePartitions: "Overwrite",
}

// definition returns what the table's log says after the write.
func (s deltaSave) definition() (d catalog.Definition, err error) {
	if s.previous != nil {
		d = s.previous.Definition()
	}
	isNew := s.previous == nil || s.overwriteSchema
	if isNew {
		d.Columns = bind.TableColumns(s.rows, s.Settings())
	}
	partitionBy := make([]string, len(s.options.PartitionBy))
	for i, name := range s.options.PartitionBy {
		at := bind.LoggedColumn(d.Columns, name)
		if at < 0 {
			return d, fmt.Errorf("cannot write %s: there is no column %s to partition by", s.folder, name)
		}
		partitionBy[i] = d.Columns[at].Name
	}
	if !isNew && !slices.Equal(partitionBy, d.PartitionBy) {
		return d, fmt.Errorf("cannot write %s: the table is partitioned by (%s), and not by (%s): leave out --partition-by, or overwrite it with the option overwriteSchema",
			s.folder, strings.Join(d.PartitionBy, ", "), strings.Join(partitionBy, ", "))
	}
	d.PartitionBy = partitionBy
	return d, nil
}
