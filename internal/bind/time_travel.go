package bind

import (
	"time"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// AsOf evaluates a clause of time travel.
func AsOf(env Env, clause *syntax.AsOf) (catalog.AsOf, error) { return newBinder(env).asOf(clause) }

func (b *binder) asOf(clause *syntax.AsOf) (catalog.AsOf, error) {
	at := clause.Timestamp
	if at == nil {
		return catalog.AsOf{Version: clause.Version}, nil
	}
	given, err := b.constantIfAny(at, "TIMESTAMP AS OF")
	if err != nil {
		return catalog.AsOf{}, err
	} else if given == nil {
		return catalog.AsOf{}, b.raise(at, diag.TimeTravelUnevaluable.With(b.columnName(at)), "TIMESTAMP AS OF must be a constant")
	}
	var moment *logical.Literal
	cast, err := expr.TryCast(given, types.Timestamp, b.pos(at), b.settings)
	if err == nil {
		moment, err = b.fold(cast)
	}
	if err != nil || moment.Value.Null {
		return catalog.AsOf{}, b.raise(at, diag.TimeTravelInput.With(b.columnName(at)), "TIMESTAMP AS OF needs a time, such as '2024-01-31 08:00:00'")
	}
	return catalog.AsOf{Time: time.UnixMicro(moment.Value.Int)}, nil
}

// pastRows binds an earlier version of a table. Its scan is Of no table, so no cache stands in for it.
func (b *binder) pastRows(table *catalog.Table, node *syntax.Table) (*relation, error) {
	name := node.Name
	when, err := b.asOf(node.AsOf)
	if err != nil {
		return nil, err
	}
	latest, err := b.logged(table, name)
	if latest == nil && err == nil {
		if r, err := b.uncachedRows(table, name); err == nil && isSampleWithLog(r.node) {
			return b.asDeclared(name, r, table.Columns)
		}
		err = b.noTimeTravel(node)
	}
	if err != nil {
		return nil, err
	}
	past, err := b.env.Catalog.OpenAsOf(b.ctx, latest, when)
	if err != nil {
		return nil, b.locate(node.AsOf, err)
	}
	return b.asDeclared(name, relationOf(scan(name.Last(), nil, past)), past.Definition().Columns)
}

// isSampleWithLog reports whether a node scans the sample of a table that has versions. It stands for any of them.
func isSampleWithLog(n logical.Node) (keepsLog bool) {
	if scan, ok := n.(*logical.Scan); ok && catalog.IsSampled(scan.Table) {
		_, keepsLog = catalog.SampleOf(scan.Table).Files.(catalog.Logged)
	}
	return keepsLog
}

func (b *binder) noTimeTravel(node *syntax.Table) error {
	return b.raise(node.AsOf, diag.TimeTravel.With(diag.Parts(node.Name.Parts)), "time travel needs a Delta or Iceberg table, and %s is neither", node.Name)
}

// logged opens a table, and returns nil if it keeps no log.
func (b *binder) logged(table *catalog.Table, name *syntax.Name) (catalog.Logged, error) {
	if table.Kind == catalog.KindView {
		return nil, nil
	}
	rows, err := b.env.Catalog.Open(b.ctx, table)
	latest, _ := rows.(catalog.Logged)
	return latest, b.locate(name, err)
}

// History binds DESCRIBE HISTORY as a query.
func History(env Env, tree *syntax.DescribeHistory) (*logical.Query, error) {
	b, name := newBinder(env), tree.Table
	table, err := b.lookup(name, enclosing{})
	if err != nil {
		return nil, err
	}
	latest, err := b.logged(table, name)
	if err != nil {
		return nil, err
	} else if latest == nil {
		return nil, b.errorf(name, "DESCRIBE HISTORY needs a Delta or Iceberg table, and %s is neither", name)
	}
	limit := int64(-1)
	if tree.Limit != nil {
		if limit, err = b.rowCount("LIMIT", tree.Limit); err != nil {
			return nil, err
		}
	}
	rows, err := latest.History(b.ctx, int(limit))
	if err != nil {
		return nil, b.locate(name, err)
	}
	return b.result(relationOf(scan(name.Last(), nil, rows))), nil
}
