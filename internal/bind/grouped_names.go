package bind

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// After an aggregation, a name that is read as a column of the input is so only on trial. It stays one if it is a key,
// or is inside a key or an aggregate function. Any other is loose, and is looked up again as if the input lacked it:
// among the aliases, the columns of the enclosing query and the variables.

// groupedNames is the state of that trial for one HAVING, or for the keys that order or distribute the groups.
type groupedNames struct {
	selection *selection
	// first has the names that outrank the input's even in the argument of an aggregate function.
	first []slot
	// sealedBy, unless it is empty, is what stands between the clause and the aggregation, so that only plain keys can be reached.
	sealedBy string
	checker  *regrouper
	loose    []looseName
	retried  map[*syntax.Name]looseName
}

type looseName struct {
	name  *syntax.Name
	value logical.Expr
	// placed says that the expression around the name has been seen, and castTo is what that made of a string.
	placed bool
	castTo *types.Type
}

// groupedScope lets a clause after k's aggregation use the layers of names, ahead of the input's.
func (b *binder) groupedScope(clause string, k *selection, layers ...[]slot) *scope {
	s := k.scope(clause)
	s.before, s.after = layers, [][]slot{k.groups.computedSlots()}
	s.grouped = &groupedNames{selection: k, checker: b.newRegrouper(k)}
	return s
}

// computedSlots names what grouping sets compute: their number, and each key that is no column, by its text.
func (g *groups) computedSlots() []slot {
	if g.sets == nil {
		return nil
	}
	columns := []*logical.Column{g.id}
	for _, key := range g.keys {
		if _, plain := key.Expr.(*logical.Column); !plain {
			columns = append(columns, key.Column)
		}
	}
	return slotsOf("", columns)
}

// wholeExpr binds an expression that is not part of another, once more if it has loose names.
func (b *binder) wholeExpr(e syntax.Expr, s *scope) (logical.Expr, error) {
	g := s.grouped
	if g == nil {
		return b.expr(e, s)
	}
	g.loose, g.retried = nil, nil
	value, err := b.expr(e, s)
	if err != nil || len(g.loose) == 0 {
		return value, err
	}
	g.retried = map[*syntax.Name]looseName{}
	for _, loose := range g.loose {
		g.retried[loose.name] = loose
	}
	return b.expr(e, s)
}

func (b *binder) groupedExpr(e syntax.Expr, s *scope) (logical.Expr, error) {
	if name, ok := e.(*syntax.Name); ok {
		if err := b.spendExpressions(e, 1); err != nil {
			return nil, err
		}
		return b.groupedName(name, s)
	}
	g, known := s.grouped, len(s.grouped.loose)
	value, err := b.untracedExpr(e, s)
	if err != nil || len(g.loose) == known {
		return value, err
	}
	if g.sealedBy == "" && g.selection.groups.keyOf(value) >= 0 {
		g.loose = g.loose[:known]
	}
	for i := known; i < len(g.loose); i++ {
		g.loose[i].placeIn(value)
	}
	return value, nil
}

// placeIn notes the cast that a string gets as an operand. Spark has added that by the time it looks the name up
// again, and keeps it.
func (n *looseName) placeIn(parent logical.Expr) {
	if !n.placed && n.value.DataType().Kind == types.KindString {
		for _, operand := range logical.Operands(parent) {
			if cast, ok := logical.AsCall(operand, logical.Cast); ok && cast.Args[0] == n.value {
				n.castTo = &cast.Type
			}
		}
	}
	n.placed = true
}

func (b *binder) groupedName(name *syntax.Name, s *scope) (logical.Expr, error) {
	g := s.grouped
	if loose, ok := g.retried[name]; ok {
		return b.retriedName(loose, s)
	}
	value, err := b.name(name, s)
	if lacksPart(err) && g.first == nil {
		if other, err := b.name(name, s.withoutInput()); err == nil {
			return other, nil
		}
	}
	if err == nil && !g.isGrouped(value, name) {
		g.loose = append(g.loose, looseName{name: name, value: value})
	}
	return value, err
}

func (g *groupedNames) isGrouped(value logical.Expr, at placed) bool {
	if g.sealedBy != "" {
		return g.ungroupedColumn(value) == nil
	}
	g.checker.err = nil
	g.checker.rewrite(value, at)
	return g.checker.err == nil
}

// ungroupedColumn returns a column of the input that the expressions use and that is not a key, or nil.
func (g *groupedNames) ungroupedColumn(exprs ...logical.Expr) *logical.Column {
	for _, e := range exprs {
		for _, column := range columnsUsed(e) {
			if g.checker.isInput(column) && g.selection.groups.keyOf(column) < 0 {
				return column
			}
		}
	}
	return nil
}

func (b *binder) retriedName(loose looseName, s *scope) (logical.Expr, error) {
	value, err := b.name(loose.name, s.withoutInput())
	switch {
	case isUnresolved(err) && s.grouped.sealedBy != "":
		return nil, b.sealedOff(loose.name, loose.name.Parts, s)
	case isUnresolved(err): // to be refused as ungrouped
		return b.name(loose.name, s)
	case err == nil && loose.castTo != nil:
		return b.castTo(value, *loose.castTo, loose.name)
	}
	return value, err
}

func (s *scope) withoutInput() *scope {
	return logical.Edited(s, func(s *scope) { s.before, s.input = [][]slot{s.selection.output()}, nil })
}

func isUnresolved(err error) bool {
	return diag.Is(err, diag.UnresolvedColumn) || diag.Is(err, diag.UnresolvedColumnOfNone)
}

// lacksPart reports whether err says that a column has no such field or element.
func lacksPart(err error) bool {
	return diag.Is(err, diag.InvalidExtractBaseFieldType) || diag.Is(err, diag.FieldNotFound) || diag.Is(err, diag.AmbiguousReferenceToFields)
}

const sealedAdvice = "%s sees only the select list and the columns of GROUP BY when it follows %s: select the value, and use its alias"

func (b *binder) sealedOff(at placed, name []string, s *scope) error {
	c := unresolvedColumn(name, diag.Nearest(name[len(name)-1], slotNames(s.selection.output())))
	return b.raise(at, c, sealedAdvice, s.clause, s.grouped.sealedBy)
}
