package bind

import (
	"cmp"
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/javaregex"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// named is an expression with the names that it would have as a column.
type named struct {
	table qualifier
	name  string
	value logical.Expr
}

// star lists what a * stands for.
func (b *binder) star(star *syntax.Star, s *scope) (columns []named, err error) {
	defer func() { b.env.Trace.star(star, columns) }()
	if star.Of != 0 {
		return b.planStar(star, s)
	}
	if star.Pattern != "" {
		return b.matchingColumns(star, s)
	}
	if star.Qualifier == nil {
		return b.except(star, visible(s.input), false)
	}
	if slots := b.tableSlots(star.Qualifier, s.input); slots != nil {
		return b.except(star, slots, false)
	}
	name := &syntax.Name{Place: star.Place, Parts: star.Qualifier}
	if _, local, _ := b.find(name, s); !local && s.outer != nil {
		if slots := b.tableSlots(star.Qualifier, s.outer.input); slots != nil {
			return b.except(star, slots, true)
		}
	}
	return b.structStar(star, name, s)
}

// matchingColumns lists the columns whose whole names fit a regular expression.
func (b *binder) matchingColumns(star *syntax.Star, s *scope) (matching []named, err error) {
	flags, slots := "(?i)", visible(s.input)
	if b.settings.CaseSensitive {
		flags = ""
	}
	if star.Qualifier != nil {
		slots = b.tableSlots(star.Qualifier, slots)
	}
	regex, err := javaregex.Compile(flags + `\A(?:` + star.Pattern + `)\z`)
	for i := 0; err == nil && i < len(slots); i++ {
		err = regex.Each(cmp.Or(b.settings.Context, context.Background()), slots[i].name, func(*javaregex.Match) bool {
			matching = append(matching, named{slots[i].table, slots[i].name, b.use(slots[i])})
			return false
		})
	}
	if err != nil {
		return nil, b.errorf(star, "the regular expression %.60q is invalid: %w", star.Pattern, err)
	}
	return matching, nil
}

func (b *binder) tableSlots(table []string, slots []slot) []slot {
	var found []slot
	for _, s := range slots {
		if b.answersTo(s.table, table) {
			found = append(found, s)
		}
	}
	return found
}

// exclusion is what is left of a name in an EXCEPT list, below the column or field that it starts with.
type exclusion struct {
	fields []string
	at     *syntax.Name
}

// except returns the slots that the star's EXCEPT list leaves.
func (b *binder) except(star *syntax.Star, slots []slot, outer bool) ([]named, error) {
	excluded := map[*logical.Column][]exclusion{}
	listed := enclosing{}.within("EXCEPT", slots)
	for _, name := range star.Except {
		found, ok, err := b.find(name, listed)
		if err != nil {
			return nil, err
		} else if !ok {
			return nil, b.unresolved(name, listed)
		}
		excluded[found.slot.column] = append(excluded[found.slot.column], exclusion{found.fields, name})
	}
	var kept []named
	for _, s := range slots {
		n := named{s.table, s.name, b.use(s)}
		if outer {
			n = named{name: s.name, value: &logical.Outer{Column: s.column}}
		}
		var err error
		if n.value, err = b.without(n.value, excluded[s.column]); err != nil {
			return nil, err
		} else if n.value != nil {
			kept = append(kept, n)
		}
	}
	return kept, nil
}

// without rebuilds a struct without some of its fields. It returns nil if the whole value is excluded.
func (b *binder) without(value logical.Expr, excluded []exclusion) (logical.Expr, error) {
	switch {
	case excluded == nil:
		return value, nil
	case len(excluded) == 1 && len(excluded[0].fields) == 0:
		return nil, nil
	case slices.ContainsFunc(excluded, func(x exclusion) bool { return len(x.fields) == 0 }):
		c := diag.ExceptOverlappingColumns.With([]*syntax.Name{excluded[0].at, excluded[1].at})
		return nil, b.raise(excluded[1].at, c, "%s overlaps %s", excluded[1].at, excluded[0].at)
	}
	fields, err := b.fieldsWithout(value, excluded, excluded[0].at)
	if err != nil {
		return nil, err
	}
	var args []logical.Expr
	for _, field := range fields {
		args = append(args, expr.StringLiteral(field.name), field.value)
	}
	return b.apply(excluded[0].at, "named_struct", args...)
}

// fieldsWithout lists the fields of a struct that the exclusions leave.
func (b *binder) fieldsWithout(value logical.Expr, excluded []exclusion, at placed) (kept []named, err error) {
	if t := value.DataType(); t.Kind != types.KindStruct {
		return nil, b.raise(at, diag.InvalidExtractBaseFieldType.With(expr.Excerpt(value), t), "only a struct has fields, but this is %s", t)
	}
	for _, x := range excluded {
		if _, err := b.fields(value, x.fields[:1], x.at); err != nil {
			return nil, err
		}
	}
	for _, f := range value.DataType().Fields {
		var below []exclusion
		for _, x := range excluded {
			if b.sameName(x.fields[0], f.Name) {
				below = append(below, exclusion{x.fields[1:], x.at})
			}
		}
		field, err := b.fields(value, []string{f.Name}, at)
		if err == nil {
			field, err = b.without(field, below)
		}
		if err != nil {
			return nil, err
		} else if field != nil {
			kept = append(kept, named{name: f.Name, value: field})
		}
	}
	return kept, nil
}

// structStar lists the fields of a struct column.
func (b *binder) structStar(star *syntax.Star, name *syntax.Name, s *scope) ([]named, error) {
	value, err := b.name(name, s)
	if err != nil {
		var tables []string
		for _, known := range s.input {
			if known.table.name != "" {
				tables = append(tables, known.table.name)
			}
		}
		c := diag.CannotResolveStarExpand.With(diag.Parts(name.Parts), slotNames(s.input))
		return nil, b.raise(star, c, "there is no table or struct %s%s", name, diag.Suggest(name.String(), tables))
	}
	var excluded []exclusion
	for _, name := range star.Except {
		excluded = append(excluded, exclusion{name.Parts, name})
	}
	return b.fieldsWithout(value, excluded, star)
}
