package session

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/delta"
	"github.com/tenon-sql/tenon/internal/table/delta/policy"
	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/warehouse"
)

// deltaCreation is a creation USING delta that has been bound.
type deltaCreation struct {
	creation
	bind.NewLogged
	scope *catalog.Scope
	// written has a Target once the statement has committed.
	written *loggedTarget
}

func (c creation) deltaTable(ctx context.Context) error {
	env := c.Env(ctx)
	bound, err := bind.CreateLogged(env, c.tree)
	if err != nil {
		return err
	}
	d := deltaCreation{c, bound, env.Catalog, &loggedTarget{}}
	if c.tree.Like != nil {
		d.fitPropertiesToCopy()
	}
	defer d.refreshPath(d.location)
	if err = d.carryOut(ctx); err == nil && d.written.Target != nil {
		d.reviseGuess(ctx, d.written, catalog.Overwrite)
	}
	return err
}

func (d deltaCreation) carryOut(ctx context.Context) error {
	isNamedAlready := d.old != nil && d.old.Format == catalog.Delta
	if d.kind == catalog.KindManaged && !isNamedAlready {
		return d.start(ctx)
	}
	previous, err := d.deltaAt(ctx, d.location, d.scope)
	switch {
	case errors.Is(err, delta.ErrNoTable) && !isNamedAlready:
		return d.start(ctx)
	case err != nil:
		return err
	case d.name == nil && d.tree.IfNotExists:
		return nil
	case d.name == nil && !d.tree.Replace:
		return alreadyExists(d.tree.Name.Parts, d.tree.Name.Pos())
	case d.tree.Replace && d.Columns == nil:
		return errors.New("replacing a Delta table needs its columns or a query")
	case isNamedAlready:
		return d.commit(ctx, d.location, previous)
	case d.tree.Replace:
		return d.commitAndName(ctx, previous)
	case d.Rows != nil:
		return diag.DeltaLocationNotEmpty.With(diag.Parts(d.tree.Name.Parts), d.location).Errorf(
			"%s is a Delta table already: add OR REPLACE to replace its rows, or leave out the query to keep them", d.location)
	}
	return d.adopt(ctx, previous)
}

// fitPropertiesToCopy leaves out what the model's writers kept about its own files, and allows the defaults that it allowed.
func (d deltaCreation) fitPropertiesToCopy() {
	maps.DeleteFunc(d.Properties, func(key, _ string) bool { return policy.IsKept(key) })
	for _, column := range d.Columns {
		if _, has := column.Metadata.Text(types.CurrentDefaultKey); has {
			d.Properties["delta.feature.allowColumnDefaults"] = "supported"
		}
	}
}

// deltaAt returns the version of the table in a folder on which a statement builds: the one that it has read, or else the latest.
func (st *Statement) deltaAt(ctx context.Context, folder string, scope *catalog.Scope) (*delta.Snapshot, error) {
	for t := range scope.Opened() {
		rows, _ := scope.Open(ctx, t)
		if read, ok := rows.(*delta.Snapshot); ok && !read.Version().Past && read.Version().Key == storage.Canonical(folder) {
			return read, nil
		}
	}
	return delta.Open(ctx, st.warehouse().SpecOf(catalog.Storage{Format: catalog.Delta, Location: folder}), st.Settings())
}

// start makes a table where there is no log.
func (d deltaCreation) start(ctx context.Context) error {
	found := storage.Absent
	if d.kind == catalog.KindExternal {
		var err error
		if found, err = d.warehouse().Store().OccupancyOf(ctx, d.location); err != nil {
			return err
		}
	}
	switch name := diag.Parts(d.tree.Name.Parts); {
	case d.name == nil && d.tree.MustExist:
		return d.nothingToReplace()
	case d.Columns != nil:
	case d.kind == catalog.KindManaged:
		return diag.UnableToInferSchema.With(d.format).Errorf("a table needs columns, a query or a location")
	case found == storage.Occupied:
		return diag.DeltaExternalWithoutLog.With(name, d.location, storage.Join(d.location, storage.DeltaLog)).Errorf("%s holds files, but no Delta table's log", d.location)
	default:
		return diag.DeltaExternalWithoutSchema.With(name, d.location).Errorf("the table lists no columns, and there is no Delta table at %s to take them from", d.location)
	}
	// Only a commit's put-if-absent keeps two makers of one table apart in S3, where a stage cannot move in one step.
	if d.kind == catalog.KindManaged || d.name != nil && found != storage.Occupied && !storage.IsRemote(d.location) {
		return d.stage(ctx)
	}
	if err := d.warehouse().CheckOutput(d.location, catalog.Append); err != nil {
		return err
	}
	err := d.commitAndName(ctx, nil)
	if d.name == nil && d.tree.IfNotExists && diag.Is(err, diag.DeltaProtocolChanged) { // another writer made the table first
		*d.written = loggedTarget{}
		return nil
	}
	return err
}

// stage makes the table out of sight. One change of the warehouse then gives it its place and its name.
func (d deltaCreation) stage(ctx context.Context) error {
	// A refusal is to name the table's own folder.
	if _, err := d.target(d.location, nil); err != nil {
		return err
	}
	stage, err := d.warehouse().NewStage(ctx, d.location)
	if err != nil {
		return err
	}
	defer stage.Discard()
	staged := stage.Path("table")
	if err := d.commit(ctx, staged, nil); err != nil {
		return err
	}
	d.fills = true
	return d.warehouse().Change(ctx, func(change *warehouse.Change) error {
		if err := d.checkNoChangeIsLost(change.Contents, d.scope); err != nil {
			return err
		}
		if t, err := d.put(ctx, change, d.described()); t == nil {
			return err
		}
		return change.MoveIn(ctx, staged, d.location)
	})
}

func (d deltaCreation) described() *catalog.Table {
	return d.placed(catalog.Table{Storage: catalog.Storage{Format: catalog.Delta}})
}

func (d deltaCreation) commitAndName(ctx context.Context, previous *delta.Snapshot) error {
	if err := d.commit(ctx, d.location, previous); err != nil {
		return err
	}
	if err := d.giveName(ctx, d.described()); err != nil {
		return fmt.Errorf("the Delta table in %s is written, but has not been named: %w", d.location, err)
	}
	return nil
}

// giveName adds to the warehouse a table whose files are in place, unless it goes only by its path.
func (c creation) giveName(ctx context.Context, t *catalog.Table) error {
	if c.name == nil {
		return nil
	}
	return c.warehouse().Change(ctx, func(change *warehouse.Change) error {
		_, err := c.put(ctx, change, t)
		return err
	})
}

func (d deltaCreation) target(folder string, previous *delta.Snapshot) (catalog.Target, error) {
	return delta.Create(d.warehouse().SpecOf(catalog.Storage{Format: catalog.Delta, Location: folder}), d.Settings(), d.Definition, previous, d.operation())
}

// commit makes the version that the statement describes. The previous one may be nil.
func (d deltaCreation) commit(ctx context.Context, folder string, previous *delta.Snapshot) error {
	target, err := d.target(folder, previous)
	if err != nil {
		return err
	}
	*d.written = loggedTarget{Target: target, table: d.described()}
	if d.Rows != nil {
		return d.write(ctx, bind.Write(d.Rows, d.written, catalog.Overwrite, d.tree.Pos(), d.Settings()))
	}
	return commitNoRows(ctx, target, catalog.Write{Fields: types.Plain(d.Columns), Mode: catalog.Overwrite})
}

// operation is the statement as Delta's history spells it.
func (d deltaCreation) operation() catalog.Operation {
	op := catalog.Operation{Name: "CREATE TABLE", Options: d.Options, Parameters: map[string]string{
		"isManaged": strconv.FormatBool(d.kind == catalog.KindManaged), "partitionBy": jsonText(append([]string{}, d.PartitionBy...)),
		"properties": jsonText(d.Properties),
	}}
	if d.tree.MustExist {
		op.Name = "REPLACE TABLE"
	} else if d.tree.Replace {
		op.Name = "CREATE OR REPLACE TABLE"
	}
	if d.Rows != nil {
		op.Name += " AS SELECT"
	}
	if d.Comment != "" {
		op.Parameters["description"] = d.Comment
	}
	return op
}

func jsonText[T []string | map[string]string](value T) string {
	text, _ := json.Marshal(value) // strings cannot fail
	return string(text)
}
