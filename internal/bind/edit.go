package bind

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// pendingChange is kept by a binder whose statement will be carried out, and not only reported on.
type pendingChange struct{ target *editTarget }

// Edit binds a DELETE, an UPDATE or a MERGE.
func Edit(env Env, edit syntax.Edit) (*Change, error) {
	b := newBinder(env)
	b.change = &pendingChange{}
	r, err := b.query(syntax.QueryIn(edit), enclosing{})
	if err != nil {
		return nil, err
	}
	t, rows, operation := b.change.target, r.node, operationOf(edit)
	var deleted logical.Expr
	switch edit := edit.(type) {
	case *syntax.Delete:
		if edit.Where == nil {
			return b.emptying(t, operation), nil
		}
		return b.changeOf(t, rows, operation, catalog.Append), nil
	case *syntax.Merge:
		if mergeClauses(edit.Clauses).does("DELETE") {
			deleted = logical.Test(logical.Equal, r.slots[len(r.slots)-1].column, actionLiteral(catalog.DeleteRow))
		}
	}
	if rows, err = b.constrained(edit, rows, t.Definition, deleted); err != nil {
		return nil, err
	}
	return b.changeOf(t, rows, operation, catalog.Append), nil
}

// Truncate binds TRUNCATE TABLE of a table that keeps a log.
func Truncate(env Env, name *syntax.Name, truncate *syntax.Truncate) (*Change, error) {
	b := newBinder(env)
	b.change = &pendingChange{}
	t, err := b.editTarget(name, "TRUNCATE TABLE")
	if err != nil {
		return nil, err
	} else if truncate.Partition != nil {
		return nil, b.errorf(truncate.Partition, "TRUNCATE TABLE of a Delta table takes no PARTITION clause: use DELETE with a condition")
	}
	return b.emptying(t, catalog.Operation{Name: "TRUNCATE"}), nil
}

// emptying removes all of a table's files, and reads none.
func (b *binder) emptying(t *editTarget, operation catalog.Operation) *Change {
	return b.changeOf(t, t.projected(&logical.Values{}, t.nulls()...), operation, catalog.Overwrite)
}

var editOperations = map[string]string{"DELETE": "DELETE", "UPDATE": "UPDATE TABLE", "MERGE": "MERGE INTO TABLE"}

// edit binds the rows that a statement changes, with the catalog.EditFields unless it only inserts.
func (b *binder) edit(edit syntax.Edit, in enclosing) (*relation, error) {
	head := edit.Head()
	operation := editOperations[head.Verb]
	if name := head.Table; len(name.Parts) == 1 && b.findCTE(name.Last(), in.with) != nil {
		return nil, b.raise(name, diag.ExpectTableNotView.With(operation, diag.Parts(name.Parts)), "%s is a query of WITH, and %s needs a Delta table", name, operation)
	}
	if b.env.Review != nil && b.change == nil && b.lacks(head.Table) {
		return b.withoutTarget(edit, in)
	}
	t, err := b.editTarget(head.Table, operation)
	if err != nil {
		return nil, err
	} else if b.change != nil {
		b.change.target = t
	}
	r, id, err := b.targetRows(t, head.Alias)
	if err != nil {
		return nil, err
	}
	var rows logical.Node
	switch edit := edit.(type) {
	case *syntax.Delete:
		rows, err = b.deleted(t, r, id, edit.Where, in)
	case *syntax.Update:
		rows, err = b.updated(t, r, id, edit, in)
	case *syntax.Merge:
		rows, err = b.merged(t, r, id, edit, in)
	}
	if err != nil {
		return nil, err
	}
	return relationOf(rows), nil
}

func (b *binder) deleted(t *editTarget, r *relation, id *logical.Column, where *syntax.Written, in enclosing) (logical.Node, error) {
	r, err := b.picked(r, where, in)
	if err != nil {
		return nil, err
	}
	return t.edited(r.node, t.nulls(), id, catalog.DeleteRow), nil
}

func (b *binder) updated(t *editTarget, r *relation, id *logical.Column, update *syntax.Update, in enclosing) (logical.Node, error) {
	r, err := b.picked(r, update.Where, in)
	if err != nil {
		return nil, err
	}
	values, err := b.updatedValues(t, r.slots, update.Set, r.scopeWithDropped("SET", in))
	if err != nil {
		return nil, err
	}
	return t.edited(r.node, values, id, catalog.UpdateRow), nil
}

// picked keeps the rows of a target that a condition, unless it is nil, is true of.
func (b *binder) picked(r *relation, where *syntax.Written, in enclosing) (*relation, error) {
	if where == nil {
		return r, nil
	}
	r, err := b.filtered(r, where.Expr, in)
	if err == nil && !expr.Deterministic(r.node.(*logical.Filter).Condition) {
		err = b.raise(where.Expr, diag.InvalidNonDeterministicExpressions.With(where.Text), "the condition of a change to a table cannot use a random value")
	}
	return r, err
}
