package exchange

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// term is a key as Spark hashes and sorts it. Spark wraps some keys, and a wrapped key matches no bare one.
type term struct {
	logical.Expr
	form form
}

type form uint8

const (
	bare form = iota
	// normalized floats have one zero and one NaN.
	normalized
	// A key of <=> is two: its value with a default for NULL, and whether it is NULL.
	withDefault
	isNull
)

func bareTerm(e logical.Expr) term { return term{Expr: e} }

func normalizedTerm(e logical.Expr) term {
	if hasFloats(e.DataType()) {
		return term{e, normalized}
	}
	return term{Expr: e}
}

// isCollated reports whether a term is one that Spark cannot bucket by, and can group by only by sorting.
func isCollated(t term) bool { return t.DataType().HasCollation() }

func hasFloats(t types.Type) bool {
	return t.Layout() == types.LayoutFloat || slices.ContainsFunc(t.Fields, func(field types.Field) bool { return hasFloats(field.Type) })
}

func joinTerms(keys []logical.JoinKey) (sides [2][]term) {
	for _, key := range keys {
		for i, e := range []logical.Expr{key.Left, key.Right} {
			if key.NullSafe {
				sides[i] = append(sides[i], term{e, withDefault}, term{e, isNull})
			} else {
				sides[i] = append(sides[i], normalizedTerm(e))
			}
		}
	}
	return sides
}

func (t term) is(other term) bool {
	return t.form == other.form && logical.SameExpr(t.Expr, other.Expr)
}

// spell lists terms as a sentence does.
func spell(terms []term) string {
	var words []string
	for _, t := range terms {
		if t.form != isNull {
			words = append(words, expr.Format(t.Expr))
		}
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

// synonyms are terms with the same value in each row.
type synonyms []term

func alone(t term) synonyms { return synonyms{t} }

func (s synonyms) has(t term) bool { return slices.ContainsFunc(s, t.is) }

func (s synonyms) with(others ...term) synonyms {
	s = slices.Clip(s)
	for _, t := range others {
		if !s.has(t) {
			s = append(s, t)
		}
	}
	return s
}

// after returns the terms for the same value among the columns that items compute.
func (s synonyms) after(items []logical.Item) (kept synonyms) {
	for _, t := range s {
		for _, item := range items {
			if logical.SameExpr(item.Expr, t.Expr) {
				kept = kept.with(term{item.Column, t.form})
			}
		}
		if _, isColumn := t.Expr.(*logical.Column); !isColumn {
			if e := fromOperands(t.Expr, items); e != nil {
				kept = kept.with(term{e, t.form})
			}
		}
	}
	return kept
}

// fromOperands returns e with the columns of items for its operands, or nil if those do not suffice.
func fromOperands(e logical.Expr, items []logical.Item) logical.Expr {
	_, lacking := e.(*logical.Column)
	e = logical.MapOperands(e, func(operand logical.Expr) logical.Expr {
		if at := slices.IndexFunc(items, func(item logical.Item) bool { return logical.SameExpr(item.Expr, operand) }); at >= 0 {
			return items[at].Column
		}
		if rebuilt := fromOperands(operand, items); rebuilt != nil {
			return rebuilt
		}
		lacking = true
		return operand
	})
	if lacking {
		return nil
	}
	return e
}

// orderKey is one term of an order. The zero direction is Spark's for keys: ascending, with NULL first.
type orderKey struct {
	synonyms
	descending, nullsLast bool
}

func ascending(t term) orderKey { return orderKey{synonyms: alone(t)} }

func sortOrder(keys []logical.SortKey) []orderKey {
	return mapped(keys, func(key logical.SortKey) orderKey {
		return orderKey{alone(bareTerm(key.Expr)), key.Descending, !key.NullsFirst}
	})
}

// startsWith reports whether rows in one order are in the wanted one too.
func startsWith(order, wanted []orderKey) bool {
	return len(order) >= len(wanted) && slices.EqualFunc(order[:len(wanted)], wanted, func(has, wants orderKey) bool {
		return has.descending == wants.descending && has.nullsLast == wants.nullsLast && has.has(wants.synonyms[0])
	})
}
