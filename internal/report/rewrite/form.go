package rewrite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// form is one text of the statement, parsed and bound.
type form struct {
	*syntax.Layout
	*bind.Trace
	parsed *syntax.Parsed
	bound  *logical.Query
}

func (q *Query) read(sql string) (f *form, err error) {
	source := q.Source
	f, source.Text = &form{Trace: bind.NewTrace()}, sql
	if f.parsed, f.Layout, err = syntax.ParseWithLayout(source); err == nil {
		f.bound, err = q.Bind(f.parsed.Statement, f.Trace)
	}
	return f, err
}

func (f *form) copy(part syntax.Part) text { return copied(f.Spans[part]) }

// source covers a SELECT's FROM and WHERE, and returns the node whose rows they yield.
func (f *form) source(block *syntax.Block) (syntax.Span, syntax.Node) {
	span := f.Spans[block.From]
	if block.Where == nil {
		return span, block.From
	}
	span.End = f.Spans[block.Where.Condition].End
	return span, block.Where
}

// around lists the SELECTs that hold a span, from the inside out.
func (f *form) around(span syntax.Span) []*syntax.Block {
	return slices.DeleteFunc(slices.Clone(f.Blocks), func(block *syntax.Block) bool { return !block.Span.Holds(span) })
}

// uses lists, as they are written, the names and stars of a SELECT that lie outside a span and reach some of the columns.
func (f *form) uses(block *syntax.Block, outside syntax.Span, columns []bind.Reference) (uses []syntax.Expr) {
	among := func(r bind.Reference) bool { return indexOf(columns, r.Column) >= 0 }
	for e, references := range f.References {
		if block.Span.HoldsPos(e.Pos()) && !outside.HoldsPos(e.Pos()) && slices.ContainsFunc(references, among) {
			uses = append(uses, e)
		}
	}
	slices.SortFunc(uses, func(a, b syntax.Expr) int { return cmp.Compare(a.Pos(), b.Pos()) })
	return uses
}

// used returns those of the columns that uses reach, in the order in which they first do.
func (f *form) used(uses []syntax.Expr, columns []bind.Reference) (used []bind.Reference) {
	for _, use := range uses {
		for _, r := range f.References[use] {
			if i := indexOf(columns, r.Column); i >= 0 && indexOf(used, r.Column) < 0 {
				used = append(used, columns[i])
			}
		}
	}
	return used
}

// indexOf goes by ID, which a column keeps under an alias.
func indexOf(columns []bind.Reference, column *logical.Column) int {
	return slices.IndexFunc(columns, func(r bind.Reference) bool { return column != nil && r.Column.ID == column.ID })
}

// local returns what an expression was bound to, with the columns of an enclosing query as plain ones.
func (f *form) local(e syntax.Expr) logical.Expr {
	return logical.RewriteExpr(f.Exprs[e], func(part logical.Expr) logical.Expr {
		if outer, ok := part.(*logical.Outer); ok {
			return outer.Column
		}
		return part
	})
}

// yields reports whether a value uses some columns of a relation, and no others.
func (f *form) yields(relation syntax.Node, value logical.Expr) bool {
	columns := f.Relations[relation].Columns
	return logical.UsesColumns(value) && !logical.Uses(value, func(c *logical.Column) bool { return indexOf(columns, c) < 0 })
}

// names are those in use, in lower case.
type names map[string]bool

func namesIn(f *form) names {
	taken := names{}
	for _, mention := range syntax.Mentions(f.parsed.Source) {
		for _, part := range mention.Parts {
			taken[strings.ToLower(part)] = true
		}
	}
	for _, relation := range f.Relations {
		for _, column := range relation.Columns {
			taken[strings.ToLower(column.Name)] = true
		}
	}
	return taken
}

// fresh takes a name that is not in use.
func (n names) fresh(wanted string) string {
	name := wanted
	for i := 2; n[strings.ToLower(name)]; i++ {
		name = fmt.Sprint(wanted, i)
	}
	n[strings.ToLower(name)] = true
	return name
}

var plainName = lazyregexp.New(`^[A-Za-z_][A-Za-z0-9_]*$`)

var keywords = sync.OnceValue(syntax.Keywords)

func quoted(name string) string {
	if _, isKeyword := slices.BinarySearch(keywords(), strings.ToUpper(name)); plainName().MatchString(name) && !isKeyword {
		return name
	}
	return syntax.QuoteName(name)
}

func spelled(r bind.Reference) string {
	if r.Table == "" {
		return quoted(r.Name)
	}
	return quoted(r.Table) + "." + quoted(r.Name)
}

// nameOf returns what a relation of a FROM is called, which may be nothing.
func nameOf(relation syntax.Node) string {
	switch relation := relation.(type) {
	case *syntax.Alias:
		return relation.Name.Name
	case *syntax.Table:
		return relation.Name.Last()
	case *syntax.Sample:
		return nameOf(relation.Input)
	}
	return ""
}
