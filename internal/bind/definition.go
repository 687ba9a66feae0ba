package bind

import (
	"maps"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// NewLogged is a bound CREATE TABLE in a format that keeps a log.
type NewLogged struct {
	// Definition has no columns if the statement leaves them to a log that is there.
	catalog.Definition
	// Rows are held to the Definition, and Options say how they are written. Both are nil without a query.
	Rows    *logical.Query
	Options map[string]string
}

// CheckProperty starts the name of the property in which Delta keeps a CHECK constraint.
const CheckProperty = "delta.constraints."

// CreateLogged binds a CREATE TABLE whose columns keep their places.
func CreateLogged(env Env, create *syntax.CreateTable) (t NewLogged, err error) {
	b := newBinder(env)
	var r *relation
	switch {
	case create.Buckets != nil:
		return t, b.refuseBuckets(create.Buckets)
	case !create.Collation.IsBinary():
		return t, b.errorf(create, "DEFAULT COLLATION is not supported for a Delta table")
	case create.ClusterBy != nil:
		return t, b.errorf(create.ClusterBy[0], "CLUSTER BY is not supported for a Delta table: use PARTITIONED BY, or neither")
	case create.Like != nil:
		t.Definition, err = b.loggedLike(create)
	case create.Query != nil:
		if r, err = b.query(create.Query, enclosing{}); err == nil {
			t.Columns = TableColumns(b.result(r), b.settings)
		}
	case create.Schema == nil && create.PartitionedBy != nil:
		return t, b.raise(create, diag.PartitionsWithoutColumns.With(), "a table with PARTITIONED BY must list its columns; or leave both to be found")
	default:
		t.Columns, err = declaredColumns(env, create)
	}
	if err == nil {
		err = b.addClauses(&t, create)
	}
	if err != nil || t.Columns == nil {
		return t, err
	} else if r == nil {
		return t, CheckDefinition(env, t.Definition, create.Pos())
	}
	t.Rows, err = Constrained(env, b.result(r), t.Definition, create.Pos())
	return t, err
}

// CheckDefinition refuses a constraint that cannot be computed from a table's columns.
func CheckDefinition(env Env, table catalog.Definition, pos diag.Pos) error {
	_, err := Constrained(env, AllRows(&catalog.Unreachable{Columns: table.Columns}), table, pos)
	return err
}

// Violations returns the query of a table's rows that break a constraint.
func Violations(env Env, table catalog.Logged, check catalog.Check, pos diag.Pos) (*logical.Query, error) {
	b, at := newBinder(env), syntax.Place{At: pos}
	r, err := b.asDeclared(at, relationOf(AllRows(table).Root), table.Definition().Columns)
	if err != nil {
		return nil, err
	}
	condition, err := b.checkCondition(at, check, r.slots)
	if err != nil {
		return nil, b.locate(at, err)
	}
	broken := &logical.Filter{Input: r.node, Condition: unless(condition, logical.Bool(false), logical.Bool(true))}
	mark := logical.Item{Column: logical.NewColumn("broken", types.Bool), Expr: logical.Bool(true)}
	return &logical.Query{Root: &logical.Project{Input: broken, Items: []logical.Item{mark}}, Names: []string{"broken"}}, nil
}

func (b *binder) refuseBuckets(at placed) error {
	return b.raise(at, diag.DeltaOperationNotAllowed.With("Bucketing"), "a Delta table cannot have buckets, here or in Spark")
}

func (b *binder) addClauses(t *NewLogged, create *syntax.CreateTable) error {
	// Delta never tells names apart by letter case.
	caseless := *b.settings
	caseless.CaseSensitive = false
	if err := CheckColumns(t.Columns, &caseless); err != nil {
		return b.locate(create, err)
	}
	partitions, err := b.listedColumns(create, t.Columns, create.PartitionedBy, "partition")
	if err != nil {
		return err
	}
	where, err := b.tableStorage(create)
	if err != nil {
		return err
	}
	t.PartitionBy = slices.Concat(t.PartitionBy, types.Names(inOrder(t.Columns, partitions)))
	t.Properties, t.Checks = maps.Collect(maps.All(t.Properties)), slices.Clone(t.Checks)
	if create.Query != nil {
		t.Options = map[string]string{}
	}
	for _, key := range slices.Sorted(maps.Keys(where.Options)) {
		if create.Query == nil || strings.HasPrefix(strings.ToLower(key), "delta.") {
			t.setProperty(key, where.Options[key])
		} else {
			t.Options[key] = where.Options[key]
		}
	}
	for _, property := range create.Properties {
		t.setProperty(property.Key, property.Value)
	}
	if create.Comment != "" {
		t.Comment = create.Comment
	}
	return nil
}

func (t *NewLogged) setProperty(key, value string) {
	if name, isCheck := strings.CutPrefix(strings.ToLower(key), CheckProperty); isCheck {
		t.Checks = slices.DeleteFunc(t.Checks, func(c catalog.Check) bool { return c.Name == name })
		t.Checks = append(t.Checks, catalog.Check{Name: name, Condition: value})
	} else if key != catalog.CommentProperty {
		t.Properties[key] = value
	}
}

func (b *binder) loggedLike(create *syntax.CreateTable) (catalog.Definition, error) {
	model, err := b.lookup(create.Like, enclosing{})
	if err != nil {
		return catalog.Definition{}, err
	} else if model.Buckets != nil {
		return catalog.Definition{}, b.refuseBuckets(create.Like)
	}
	return b.definitionLike(create, model)
}

// definitionLike returns all that a table says of itself, and of anything else the columns.
func (b *binder) definitionLike(create *syntax.CreateTable, model *catalog.Table) (like catalog.Definition, err error) {
	if model.ID != "" && model.IsLastingTable() && !model.KeepsLog() {
		return catalog.Definition{Columns: model.Columns, PartitionBy: types.Names(model.PartitionFields())}, nil
	}
	r, err := b.query(syntax.QueryOfTable(create.Like), enclosing{})
	if err != nil {
		return like, err
	}
	if model.Kind != catalog.KindView {
		rows, _ := b.env.Catalog.Open(b.ctx, model) // the query has opened it
		if table, ok := rows.(catalog.Editable); ok {
			return table.Definition(), nil
		}
	}
	return catalog.Definition{Columns: TableColumns(b.result(r), b.settings)}, nil
}
