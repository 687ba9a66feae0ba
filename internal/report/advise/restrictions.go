package advise

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/scanfilter"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

// mostListed is how many values a restriction lists. More become a range.
const mostListed = 20

// restrictions tries the source's values of each key by which files can be skipped, partition columns first. If none of those is a key,
// it also tries the partitions that the matches are in.
func (t *mergeTarget) restrictions() (all []observed.Restriction) {
	source, hasKey := t.input(t.side.Other()), false
	_, skips := t.scan.Table.(catalog.Skipping)
	for _, key := range t.Keys {
		column, _ := onSide(t.side, key.Left, key.Right).(*logical.Column)
		partitions := slices.Contains(t.partitions, column)
		if !partitions && (!skips || !slices.Contains(t.scan.Columns, column)) {
			continue
		}
		r := t.restrictionTo(column, source, onSide(t.side, key.Right, key.Left), key.NullSafe)
		if r.Implied = true; partitions {
			all, hasKey = slices.Insert(all, 0, r), true
		} else if r.Left.IsKnown() {
			all = append(all, r)
		}
	}
	if hasKey {
		return all
	}
	var matched logical.Node
	if t.measured.affordable(t.Join) && logical.Evaluable(t.Condition, t.scan, source) {
		matched = &logical.Join{Left: t.scan, Right: source, Type: joinselect.LeftSemi, Condition: t.Condition}
	}
	for _, column := range t.partitions {
		all = append(all, t.restrictionTo(column, matched, column, true))
	}
	return all
}

// restrictionTo bounds a column by the values that an expression has in some rows, which may be nil.
func (t *mergeTarget) restrictionTo(column *logical.Column, rows logical.Node, of logical.Expr, withNull bool) observed.Restriction {
	r := observed.Restriction{Column: catalog.Identifier{t.alias, column.Name}.String()}
	if rows == nil || !t.canRunUnder(t.side.Other()) {
		return r
	}
	seen, ok := t.valuesOf(rows, of)
	if !ok || len(seen.listed) == 0 {
		return r
	}
	literal := func(v types.Value) logical.Expr { return &logical.Literal{Type: column.Type, Value: v} }
	var alternatives []logical.Expr
	var spelled []string
	for _, value := range seen.listed {
		alternatives, spelled = append(alternatives, logical.Test(logical.Equal, column, literal(value))), append(spelled, spell.Literal(column.Type, value))
	}
	if r.Predicate = fmt.Sprintf("%s IN (%s)", r.Column, strings.Join(spelled, ", ")); len(seen.listed) > mostListed {
		alternatives = []logical.Expr{logical.AllOf(logical.Test(logical.GreaterEqual, column, literal(seen.least)), logical.Test(logical.LessEqual, column, literal(seen.greatest)))}
		r.Predicate = fmt.Sprintf("%s BETWEEN %s AND %s", r.Column, spell.Literal(column.Type, seen.least), spell.Literal(column.Type, seen.greatest))
	}
	if seen.null && withNull {
		alternatives, r.Predicate = append(alternatives, logical.Test(logical.IsNull, column)), fmt.Sprintf("(%s OR %s IS NULL)", r.Predicate, r.Column)
	}
	r.Left = t.shareLeftBy(logical.AnyOf(alternatives...))
	return r
}

// seenValues are those of an expression. The list stops at one more than mostListed.
type seenValues struct {
	listed          []types.Value
	least, greatest types.Value
	null            bool
}

func (t *mergeTarget) valuesOf(rows logical.Node, of logical.Expr) (seen seenValues, ok bool) {
	kind := of.DataType()
	distinct := &logical.Aggregate{Input: rows, Keys: []logical.Item{{Column: logical.NewColumn("value", kind), Expr: of}}}
	if kind.Kind == types.KindArray || kind.Kind == types.KindMap || kind.Kind == types.KindStruct || kind.HasCollation() {
		return seen, false
	}
	err := t.q.Run(distinct, nil, func(b *vector.Batch) error {
		for row := range b.Len {
			value := b.Cols[0].Value(row)
			if value.Null {
				seen.null = true
				continue
			}
			value.Str = strings.Clone(value.Str)
			if len(seen.listed) == 0 || kind.Compare(value, seen.least) < 0 {
				seen.least = value
			}
			if len(seen.listed) == 0 || kind.Compare(value, seen.greatest) > 0 {
				seen.greatest = value
			}
			if len(seen.listed) <= mostListed {
				seen.listed = append(seen.listed, value)
			}
		}
		return nil
	})
	slices.SortFunc(seen.listed, kind.Compare)
	return seen, err == nil
}

// shareLeftBy weighs the files or the partitions that a condition keeps, and failing that its rows.
func (t *mergeTarget) shareLeftBy(condition logical.Expr) observed.Amount {
	filter, table := scanfilter.New(condition, t.scan.Columns, t.q.Settings), t.scan.Table
	var kept catalog.Snapshot
	var err error
	described, isDescribed := table.(*catalog.Unreachable)
	if skipping, ok := table.(catalog.Skipping); ok {
		kept, err = skipping.Keep(t.q.Context, filter)
	} else if isDescribed && described.ListsPartitions() {
		kept, err = described.Unpicked().Pick(t.q.Context, filter)
	}
	if kept != nil && err == nil {
		return observed.Count(float64(kept.Bytes()) / float64(max(1, table.Bytes())))
	}
	rows := &logical.Project{Input: &logical.Filter{Input: t.scan, Condition: condition}}
	if derive.MissingRows(rows) != nil {
		return observed.Amount{}
	}
	left, _ := t.count(rows, t.Join)
	all, _ := t.count(t.scan, t.Join)
	if left == all && catalog.IsSampled(table) { // the sample may be of just those days
		return observed.Amount{}
	}
	return observed.Amount{N: float64(left) / float64(max(1, all)), Basis: t.scaleOf(t.scan).Basis}
}
