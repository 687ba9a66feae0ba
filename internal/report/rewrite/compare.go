package rewrite

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/expr/opaque"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// mostRows bounds those that a form may yield.
const mostRows = 50_000_000

// rows are what a SELECT works on: the rows of its FROM and WHERE, in the columns that the rest of it reads.
// Its result follows from those, but might differ from run to run by itself, as a sum of doubles or a LIMIT does.
type rows struct {
	plan    logical.Node
	columns []bind.Reference
}

func (f *form) rowsOf(block *syntax.Block) rows {
	span, node := f.source(block)
	all := f.Relations[node]
	return rows{all.Plan, f.used(f.uses(block, span, all.Columns), all.Columns)}
}

// comparedBlock returns the innermost SELECT that has a span in its FROM or WHERE, and can be run by itself.
func (f *form) comparedBlock(span syntax.Span) (*syntax.Block, error) {
	for _, block := range f.around(span) {
		source, node := f.source(block)
		if plan := f.Relations[node].Plan; plan != nil && source.Holds(span) && checkRunsAlone(plan) == nil {
			if expr.Volatile(plan) {
				return nil, refusal("the rows depend on a random value, so the forms cannot be compared")
			}
			return block, nil
		}
	}
	return nil, errNotAlone
}

const errNotAlone = refusal("it is not in a FROM or a WHERE that can be run by itself, so the forms cannot be compared")

// checkRunsAlone refuses a plan that uses the columns of an enclosing query, or the last level of a recursion around it.
func checkRunsAlone(plan logical.Node) error {
	defined := logical.ColumnSet{}
	var outer []*logical.Column
	logical.Visit(plan, func(n logical.Node) {
		defined.Add(n.Output()...)
		outer = append(outer, logical.OutersIn(logical.Exprs(n)...)...)
	})
	if logical.OpenLevels(plan) != nil || slices.ContainsFunc(outer, func(c *logical.Column) bool { return !defined[c] }) {
		return errNotAlone
	}
	return nil
}

// exposing makes a plan yield a column that one of its projections drops, as that of a USING join does.
func exposing(n logical.Node, column *logical.Column) logical.Node {
	if logical.Yields(n, column) {
		return n
	}
	n = logical.MapInputs(n, func(input logical.Node) logical.Node { return exposing(input, column) })
	if project, ok := n.(*logical.Project); ok && logical.Yields(project.Input, column) {
		return &logical.Project{Input: project.Input, Items: append(slices.Clip(project.Items), logical.Item{Column: column, Expr: column})}
	}
	return n
}

// compare groups the rows of both forms together, which is exact and keeps within the limit on memory.
func (r *rewriter) compare(before, after rows) (*finding.Difference, error) {
	sameType := func(a, b bind.Reference) bool { return a.Column.Type.Nullable().Equal(b.Column.Type.Nullable()) }
	if !slices.EqualFunc(before.columns, after.columns, sameType) {
		return nil, errOtherColumns
	}
	both := &logical.Union{}
	for i, form := range []rows{before, after} {
		input, err := r.tagged(form, int64(i))
		if err != nil {
			return nil, err
		}
		both.Inputs = append(both.Inputs, input)
	}
	groups, keys := &logical.Aggregate{Input: both}, len(before.columns)
	for i, column := range both.Inputs[0].Output() {
		own := column.Fresh()
		if both.Columns = append(both.Columns, own); i < keys {
			groups.Keys = append(groups.Keys, logical.Item{Column: own, Expr: own})
		} else {
			groups.Calls = append(groups.Calls, logical.AggregateCall{Function: builtin.Registry().Function(logical.Sum), Column: own.Fresh(), Args: []logical.Expr{own}})
		}
	}
	d := &finding.Difference{Columns: []string{}}
	for _, column := range before.columns {
		d.Columns = append(d.Columns, column.Name)
	}
	err := r.run(groups, func(b *vector.Batch) error {
		for row := range b.Len {
			was, is := b.Cols[keys].Value(row).Int, b.Cols[keys+1].Value(row).Int
			if d.Before, d.After = d.Before+was, d.After+is; was > is {
				d.OnlyBefore, d.ExamplesBefore = d.OnlyBefore+was-is, withExample(d.ExamplesBefore, b.Cols[:keys], row)
			} else if is > was {
				d.OnlyAfter, d.ExamplesAfter = d.OnlyAfter+is-was, withExample(d.ExamplesAfter, b.Cols[:keys], row)
			}
		}
		return nil
	})
	if err == nil && max(d.Before, d.After) > mostRows {
		err = refusal("it yields over " + observed.Spell(int64(mostRows)) + " rows, which are too many to compare")
	}
	return d, err
}

// tagged yields a form's columns, and then a 1 in the place of that form.
func (r *rewriter) tagged(form rows, place int64) (logical.Node, error) {
	project := &logical.Project{Input: form.plan}
	add := func(e logical.Expr) {
		project.Items = append(project.Items, logical.Item{Column: logical.NewColumn("compared", e.DataType()), Expr: e})
	}
	for _, reference := range form.columns {
		var value logical.Expr = reference.Column
		if project.Input = exposing(project.Input, reference.Column); !value.DataType().Orderable() {
			var err error
			if value, err = expr.Cast(value, types.String, 0, r.q.Settings); err != nil {
				return nil, err
			}
		}
		add(value)
	}
	add(logical.Int(types.Int64, 1-place))
	add(logical.Int(types.Int64, place))
	known, err := blanked(project)
	return &logical.Limit{Input: known, Count: mostRows + 1}, err
}

// blanked has NULL for what an unknown function computes. It fails if the rows themselves depend on one.
func blanked(plan logical.Node) (logical.Node, error) { return opaque.ReachIn(plan).Blanked(plan) }

// withExample keeps the shortest few, so that they do not depend on the order of the rows.
func withExample(examples []string, columns []*vector.Vector, row int) []string {
	const mostExamples, longestValue = 3, 40
	values := make([]string, len(columns))
	for i, v := range columns {
		value := []rune(strings.ToValidUTF8(spell.Literal(v.Type, v.Value(row)), "?"))
		if values[i] = string(value); len(value) > longestValue {
			values[i] = string(value[:longestValue]) + "..."
		}
	}
	examples = append(examples, "("+strings.Join(values, ", ")+")")
	slices.SortFunc(examples, func(a, b string) int {
		if len(a) != len(b) {
			return len(a) - len(b)
		}
		return strings.Compare(a, b)
	})
	return examples[:min(len(examples), mostExamples)]
}
