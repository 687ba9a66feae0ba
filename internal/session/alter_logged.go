package session

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/delta"
	"github.com/tenon-sql/tenon/internal/table/lake"
)

// tableOrLoggedPath is table for a name that may also be the path of a table with a log.
func (st *Statement) tableOrLoggedPath(ctx context.Context, name *syntax.Name) (*catalog.Table, error) {
	if len(name.Parts) == 2 && lake.IsFormat(name.Parts[0]) {
		return bind.Table(st.Env(ctx), name)
	}
	return st.table(ctx, name)
}

// redefinition is a change to what a Delta table's log says of it. It is one commit, and leaves the warehouse alone.
type redefinition struct {
	*Statement
	table   *catalog.Table
	version *delta.Snapshot
	// Definition starts as a copy of the version's.
	catalog.Definition
	op catalog.Operation
}

// redefine commits what edit makes of a table's definition, unless that names no operation.
func (st *Statement) redefine(ctx context.Context, t *catalog.Table, edit func(*redefinition) error) error {
	if t.Format == catalog.Iceberg {
		return errWritesIceberg("changing " + nameOrPath(t).String())
	}
	version, err := delta.Open(ctx, st.warehouse().SpecOf(t.Storage), st.Settings())
	if err != nil {
		return err
	}
	r := &redefinition{Statement: st, table: t, version: version, Definition: version.Definition()}
	r.Columns, r.PartitionBy, r.Checks, r.Properties = slices.Clone(r.Columns), slices.Clone(r.PartitionBy), slices.Clone(r.Checks), editable(r.Properties)
	if err := edit(r); err != nil || r.op.Name == "" {
		return err
	}
	defer st.refreshPath(t.Location)
	return r.version.Redefine(ctx, r.Definition, r.op)
}

// record names the change for the table's history, with the names and values of its parameters in turn.
func (r *redefinition) record(operation string, parameters ...string) {
	r.op = catalog.Operation{Name: operation, Parameters: map[string]string{}}
	for pair := range slices.Chunk(parameters, 2) {
		r.op.Parameters[pair[0]] = pair[1]
	}
}

func (a alteration) alterLogged(ctx context.Context) error {
	var edit func(*redefinition) error
	switch action := a.tree.Action.(type) {
	case *syntax.Repair, *syntax.AddPartitions, *syntax.DropPartitions, *syntax.RenamePartition:
		return fmt.Errorf("%s: %w", a.tree.Operation, noPartitionStatements(a.seen))
	case *syntax.SetComment:
		return a.setLoggedProperties(ctx, a.seen, []syntax.Option{{Key: catalog.CommentProperty, Value: action.Text}}, nil)
	case *syntax.AddColumns:
		edit = func(r *redefinition) error { return r.addColumns(ctx, action) }
	case *syntax.AlterColumn:
		edit = func(r *redefinition) error { return r.alterColumn(ctx, action) }
	case *syntax.NeedsOtherCatalog:
		edit = func(r *redefinition) error { return r.change(ctx, action) }
	default:
		edit = func(r *redefinition) error { return r.unsupported(a.tree.Operation) }
	}
	return a.redefine(ctx, a.seen, edit)
}

func (r *redefinition) unsupported(feature string) error {
	return diag.UnsupportedTableOperation.With(diag.Parts(nameOrPath(r.table)), feature).Errorf("%s is not supported for a Delta table", feature)
}

func (r *redefinition) change(ctx context.Context, action *syntax.NeedsOtherCatalog) error {
	switch change := action.Change.(type) {
	case *syntax.AddConstraint:
		return r.addConstraint(ctx, change)
	case *syntax.DropConstraint:
		return r.dropConstraint(change)
	case *syntax.RenameColumn:
		return r.renameColumn(ctx, change)
	case *syntax.DropColumns:
		return r.dropColumns(ctx, change)
	case *syntax.DropNotNull:
		return r.dropNotNull(ctx, change)
	}
	if action.Feature == "ADD CONSTRAINT" {
		return r.unsupported("a constraint that is not a CHECK with a name")
	}
	return r.unsupported(action.Feature)
}

func (st *Statement) setLoggedProperties(ctx context.Context, t *catalog.Table, set, unset []syntax.Option) error {
	return st.redefine(ctx, t, func(r *redefinition) error {
		values, keys := map[string]string{}, []string{}
		for _, property := range slices.Concat(set, unset) {
			lower := strings.ToLower(property.Key)
			if strings.HasPrefix(lower, bind.CheckProperty) {
				return diag.At(property.Pos(), "%s is a constraint: use ALTER TABLE ... ADD CONSTRAINT or DROP CONSTRAINT", property.Key)
			}
			maps.DeleteFunc(r.Properties, func(key, _ string) bool {
				return key == property.Key || strings.HasPrefix(lower, "delta.") && strings.ToLower(key) == lower
			})
			if values[property.Key], keys = property.Value, append(keys, property.Key); property.Key == catalog.CommentProperty {
				r.Comment = property.Value
			}
		}
		if unset != nil {
			r.record("UNSET TBLPROPERTIES", "properties", jsonText(keys), "ifExists", "true")
			return nil
		}
		r.record("SET TBLPROPERTIES", "properties", jsonText(values))
		delete(values, catalog.CommentProperty)
		maps.Copy(r.Properties, values)
		return nil
	})
}

func (r *redefinition) checkNamed(name string) int {
	return slices.IndexFunc(r.Checks, func(c catalog.Check) bool { return strings.EqualFold(c.Name, name) })
}

// addConstraint reads the version that it builds on, so rows that another writer adds meanwhile fail the commit.
func (r *redefinition) addConstraint(ctx context.Context, add *syntax.AddConstraint) error {
	check := catalog.Check{Name: strings.ToLower(add.Name.Name), Condition: add.Condition.Text}
	if at := r.checkNamed(check.Name); at >= 0 {
		old := r.Checks[at].Condition
		return diag.DeltaConstraintExists.With(add.Name.Name, old).At(add.Name.Pos(), "there is a constraint %s already, CHECK (%s): drop it first", add.Name.Name, old)
	}
	query, err := bind.Violations(r.Env(ctx), r.version, check, add.Condition.Expr.Pos())
	if err != nil {
		return err
	}
	broken := 0
	if err := r.RunBound(ctx, query, func(b *vector.Batch) error { broken += b.Len; return nil }); err != nil {
		return err
	} else if name := nameOrPath(r.table); broken > 0 {
		return diag.DeltaNewCheckViolated.With(broken, diag.Parts(name), check.Condition).At(add.Condition.Expr.Pos(), "CHECK (%s) is not true of %d of the rows of %s", check.Condition, broken, name)
	}
	r.Checks = append(r.Checks, check)
	r.record("ADD CONSTRAINT", "name", add.Name.Name, "expr", check.Condition)
	return nil
}

func (r *redefinition) dropConstraint(drop *syntax.DropConstraint) error {
	at := r.checkNamed(drop.Name.Name)
	if name := nameOrPath(r.table); at < 0 && !drop.IfExists {
		return diag.DeltaNoSuchConstraint.With(drop.Name.Name, diag.Parts(name)).At(drop.Name.Pos(), "%s has no constraint %s", name, drop.Name.Name)
	}
	if r.record("DROP CONSTRAINT", "name", drop.Name.Name, "existed", strconv.FormatBool(at >= 0)); at >= 0 {
		r.op.Parameters["expr"], r.Checks = r.Checks[at].Condition, slices.Delete(slices.Clone(r.Checks), at, at+1)
	}
	return nil
}
