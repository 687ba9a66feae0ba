package advise

import (
	"iter"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/joinselect"
)

// relation is a part of a FROM clause that a hint can name.
type relation struct {
	sel  *syntax.SelectText
	name string
	// table is the name that an alias hides, or name itself.
	table string
}

func relationsOf(sel *syntax.SelectText) []relation { return relationsIn(sel, sel.From) }

func relationsIn(sel *syntax.SelectText, from syntax.Node) []relation {
	switch from := from.(type) {
	case *syntax.Join:
		return append(relationsIn(sel, from.Left), relationsIn(sel, from.Right)...)
	case *syntax.LateralView:
		return relationsIn(sel, from.Input)
	case *syntax.Piped:
		return relationsIn(sel, from.Source())
	case *syntax.Sample:
		return relationsIn(sel, from.Input)
	case *syntax.Table:
		return []relation{{sel, from.Name.Last(), from.Name.Last()}}
	case *syntax.Alias:
		r := relation{sel, from.Name.Name, from.Name.Name}
		if hidden := relationsIn(sel, from.Input); len(hidden) == 1 {
			r.table = hidden[0].table
		}
		if r.name != "" {
			return []relation{r}
		}
	}
	return nil
}

// meantRelations yields the relations that a name in a hint may stand for, in groups of those that are equally likely, the likeliest first.
func (f *fixer) meantRelations(site hintSite) iter.Seq[[]relation] {
	typed := lastName(site.arg.Expr)
	own, others := relationsOf(site.sel), []relation(nil)
	for _, sel := range f.q.Parsed.Selects {
		if sel != site.sel && sel.Around == nil {
			others = append(others, relationsOf(sel)...)
		}
	}
	table := typed
	if i := slices.IndexFunc(own, func(r relation) bool { return strings.EqualFold(r.name, typed) }); i >= 0 {
		table = own[i].table
	}
	isRead := slices.ContainsFunc(tablesUnder(f.q.Plan.Optimized.Root), func(name string) bool { return isTable(name, table) })
	isCalled := func(r relation) bool { return strings.EqualFold(r.name, typed) }
	isAliased := func(r relation) bool { return strings.EqualFold(r.table, typed) }
	isMisspelt := func(r relation) bool { return diag.Misspells(typed, r.name) || diag.Misspells(typed, r.table) }
	wraps := func(r relation) bool { return isRead && f.readsOnly(r, table) }
	return func(yield func([]relation) bool) {
		for _, group := range []struct {
			among []relation
			test  func(relation) bool
		}{{own, isCalled}, {own, isAliased}, {own, wraps}, {others, isCalled}, {others, isAliased}, {others, wraps}, {own, isMisspelt}} {
			found := slices.DeleteFunc(slices.Clone(group.among), func(r relation) bool { return !group.test(r) })
			if len(found) > 0 && !yield(found) {
				return
			}
		}
	}
}

// readsOnly reports whether a relation, such as a subquery, a WITH query or a view, is a side of a join that reads one table and no other.
func (f *fixer) readsOnly(r relation, table string) bool {
	for i, join := range f.joinsWith(addedHint{r.sel, joinselect.Merge.String() + "(" + asName(r.name) + ")"}) {
		if side := sideThatGained(f.original[i], join); side != joinselect.NoSide {
			tables := tablesUnder(onSide(side, join.LogicalJoin().Left, join.LogicalJoin().Right))
			return len(tables) == 1 && isTable(tables[0], table)
		}
	}
	return false
}

func isTable(qualified, name string) bool {
	return strings.EqualFold(qualified[strings.LastIndexByte(qualified, '.')+1:], name)
}

// lastName returns a hint's argument without its qualifiers.
func lastName(arg syntax.Expr) string {
	switch arg := arg.(type) {
	case *syntax.Name:
		return arg.Last()
	case *syntax.Literal:
		return arg.Text[strings.LastIndexByte(arg.Text, '.')+1:]
	}
	return ""
}

var plainName = lazyregexp.New(`^[A-Za-z_][A-Za-z0-9_]*$`)

func asName(name string) string {
	if plainName().MatchString(name) {
		return name
	}
	return syntax.QuoteName(name)
}
