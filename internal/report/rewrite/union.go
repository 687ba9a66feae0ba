package rewrite

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// branch yields some of the rows of a site's region.
type branch struct {
	// from is what follows FROM.
	from text
	// alone, if it is set, is the only side that from yields. The other's columns are NULL.
	alone syntax.Node
	// broadcast, if it is set, names a relation.
	broadcast string
}

// union is a subquery that takes the place of a region. It has the columns that the rest of the SELECT uses.
type union struct {
	*site
	name    string
	columns []bind.Reference
	// called has the name of each column in the subquery, which is its own unless two would share one.
	called []string
}

// united returns the edits that put a UNION ALL of branches in the region's place. reread are the parts that several of them read.
func (s *site) united(branches []branch, reread ...syntax.Node) ([]edit, error) {
	span, node := s.region()
	all := s.Relations[node]
	if len(logical.OuterColumns(all.Plan)) > 0 && (s.join == nil || !s.join.Lateral) || s.join != nil && s.join.Lateral {
		return nil, refusal("a union cannot stand in a correlated subquery or a lateral join")
	}
	if err := s.checkRereading(reread...); err != nil {
		return nil, err
	}
	uses := s.uses(s.block, span, all.Columns)
	u := &union{site: s, name: s.names.fresh("joined"), columns: s.used(uses, all.Columns)}
	if err := u.nameColumns(uses, all.Columns); err != nil {
		return nil, err
	}
	edits, err := u.renamings(uses)
	if err != nil {
		return nil, err
	}
	hints, removals := u.movedHints(node)
	line, selects := s.lineAfter(span.Start), make([]text, len(branches))
	for i, b := range branches {
		selects[i] = fill("SELECT ##"+line+"FROM #", hintComment(hints, b), u.selectList(b, i == 0), b.from)
	}
	body := separated(selects, line+"UNION ALL"+line)
	for _, comment := range slices.Backward(s.parsed.Comments) {
		if span.Holds(comment) && !body.copies(comment) {
			body = fill("#"+line+"#", copied(comment), body)
		}
	}
	whole := fill("("+line+"#"+strings.TrimSuffix(line, "  ")+") #", body, words("%s", u.name))
	return slices.Concat(edits, removals, []edit{{span, whole}}), nil
}

// checkRereading refuses relations that may yield other rows each time that they are read.
func (s *site) checkRereading(relations ...syntax.Node) error {
	varies := false
	for _, relation := range relations {
		logical.Visit(s.Relations[relation].Plan, func(n logical.Node) {
			switch n := n.(type) {
			case *logical.Limit:
				varies = true
			case *logical.Window:
				varies = varies || slices.ContainsFunc(n.Calls, func(c logical.WindowCall) bool { return c.Op == logical.RowNumber })
			case *logical.Aggregate:
				varies = varies || slices.ContainsFunc(n.Calls, func(c logical.AggregateCall) bool {
					return !c.Is(logical.IgnoresOrder | logical.Totals | logical.Collects)
				})
			}
			varies = varies || expr.Draws(n, expr.Deterministic)
		})
	}
	if varies {
		return refusal("it relies on a side yielding the same rows each time, which a random value, a LIMIT, row_number() or first() does not promise")
	}
	return nil
}

// nameColumns leaves its name to a column that is used without a qualifier, so that no such use need change.
func (u *union) nameColumns(uses []syntax.Expr, all []bind.Reference) error {
	var unqualified []bind.Reference
	for _, use := range uses {
		if name, ok := use.(*syntax.Name); ok && len(name.Parts) == 1+u.References[use][0].Fields {
			unqualified = append(unqualified, u.References[use][0])
		}
	}
	span, _ := u.region()
	for _, part := range partsOf(u.block.From) {
		join, ok := part.(*syntax.Join)
		if !ok || join == u.join || u.join == nil || !u.Spans[join].Holds(span) {
			continue
		}
		for _, r := range all {
			if !r.Hidden && (join.Natural || slices.ContainsFunc(join.Using, func(key syntax.Ident) bool { return strings.EqualFold(key.Name, r.Name) })) {
				if unqualified = append(unqualified, r); indexOf(u.columns, r.Column) < 0 {
					u.columns = append(u.columns, r)
				}
			}
		}
	}
	holder := map[string]int64{}
	for _, r := range slices.Backward(slices.Concat(unqualified, u.columns)) {
		holder[strings.ToLower(r.Name)] = r.Column.ID
	}
	for _, r := range u.columns {
		name := r.Name
		if declared := r.Column.Declared; declared != nil && declared.Fit == types.Padded {
			return errPadded
		} else if holder[strings.ToLower(name)] != r.Column.ID {
			if indexOf(unqualified, r.Column) >= 0 {
				return refusal("two columns are called " + name + " without a qualifier")
			}
			name = u.names.fresh(r.Table + "_" + name)
		}
		u.called = append(u.called, name)
	}
	return nil
}

func (u *union) selectList(b branch, named bool) text {
	items := make([]string, len(u.columns))
	for i, r := range u.columns {
		items[i] = spelled(r)
		// The key of a full join with USING is of neither side, and has the name of each one's.
		if b.alone != nil && indexOf(u.Relations[b.alone].Columns, r.Column) < 0 && indexOf(u.Relations[u.otherSide(b.alone)].Columns, r.Column) >= 0 {
			items[i] = "NULL"
		}
		if named && (u.called[i] != r.Name || items[i] == "NULL") {
			items[i] += " AS " + quoted(u.called[i])
		}
	}
	if len(items) == 0 {
		return words("1")
	}
	return words("%s", strings.Join(items, ", "))
}

func (s *site) otherSide(side syntax.Node) syntax.Node {
	if side == s.join.Left {
		return s.join.Right
	}
	return s.join.Left
}

// renamings points the rest of the SELECT at the subquery, and keeps the names of its result.
func (u *union) renamings(uses []syntax.Expr) (edits []edit, err error) {
	mentions := map[int]syntax.Mention{}
	for _, m := range syntax.Mentions(u.parsed.Source) {
		mentions[m.Starts[0]] = m
	}
	var renamed []syntax.Expr
	for _, use := range uses {
		if star, ok := use.(*syntax.Star); ok {
			isItem := slices.ContainsFunc(u.block.Items, func(item syntax.SelectItem) bool { return item.Expr == use })
			written, err := u.starOver(star, isItem)
			if err != nil {
				return nil, err
			}
			edits = append(edits, written...)
			continue
		}
		r, m := u.References[use][0], mentions[int(use.Pos())-1]
		own := len(use.(*syntax.Name).Parts) - r.Fields - 1
		if own == 0 || own >= len(m.Starts) {
			continue
		}
		name := u.called[indexOf(u.columns, r.Column)]
		if name == r.Name {
			edits = append(edits, edit{syntax.Span{Start: m.Starts[0], End: m.Starts[own]}, words("%s.", u.name)})
			continue
		}
		with := words("%s.%s", u.name, quoted(name))
		if r.Fields > 0 {
			with = fill("#.#", with, copied(syntax.Span{Start: m.Starts[own+1], End: m.End}))
		}
		edits, renamed = append(edits, edit{syntax.Span{Start: m.Starts[0], End: m.End}, with}), append(renamed, use)
	}
	for _, item := range u.block.Items {
		span := u.Spans[item.Expr]
		if name, ok := u.ItemNames[item.Expr]; ok && slices.ContainsFunc(renamed, func(use syntax.Expr) bool { return span.HoldsPos(use.Pos()) }) {
			edits = append(edits, insertion(span.End, words(" AS %s", quoted(name))))
		}
	}
	return edits, nil
}

// starOver leaves a * as it is if it stands for the same columns over the subquery.
func (u *union) starOver(star *syntax.Star, isItem bool) ([]edit, error) {
	var called []string
	var changes bool
	written, err := u.writtenOut(star, func(r bind.Reference) string {
		i := indexOf(u.columns, r.Column)
		if i < 0 {
			return spelled(r)
		}
		column := u.name + "." + quoted(u.called[i])
		if called = append(called, u.called[i]); u.called[i] != r.Name {
			column, changes = column+" AS "+quoted(r.Name), true
		}
		return column
	})
	switch {
	case changes && !isItem:
		return nil, refusal("a * in a call has two columns of one name")
	case !changes && star.Qualifier == nil && star.Except == nil && slices.Equal(called, u.called):
		return nil, err
	}
	return []edit{written}, err
}
