package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/joinselect"
)

var joinTypes = [...]joinselect.JoinType{
	syntax.InnerJoin: joinselect.Inner, syntax.CrossJoin: joinselect.Cross,
	syntax.LeftJoin: joinselect.LeftOuter, syntax.RightJoin: joinselect.RightOuter, syntax.FullJoin: joinselect.FullOuter,
	syntax.SemiJoin: joinselect.LeftSemi, syntax.AntiJoin: joinselect.LeftAnti,
}

func (b *binder) join(join *syntax.Join, in enclosing) (*relation, error) {
	if join.Natural && (join.Kind == syntax.CrossJoin || join.Kind == syntax.SemiJoin || join.Kind == syntax.AntiJoin) {
		return nil, b.raise(join, diag.IncompatibleJoinTypes.With("NATURAL", joinTypes[join.Kind]), "a cross, semi or anti join cannot be NATURAL")
	}
	left, err := b.relation(join.Left, in)
	if err != nil {
		return nil, err
	}
	if join.Lateral {
		return b.lateralJoin(join, left, in)
	}
	right, err := b.relation(join.Right, in)
	if err != nil {
		return nil, err
	}
	if join.Natural || join.Using != nil {
		return b.usingJoin(join, left, right)
	}
	node, slots, err := b.joinOn(join, left, right, in)
	return &relation{node: node, slots: slots}, err
}

func (b *binder) newJoin(join *syntax.Join, left, right *relation) *logical.Join {
	return &logical.Join{Left: left.node, Right: right.node, Type: joinTypes[join.Kind], Origin: logical.Origin{Pos: b.pos(join)}}
}

func (b *binder) joinOn(join *syntax.Join, left, right *relation, in enclosing) (node *logical.Join, slots []slot, err error) {
	slots = slices.Concat(left.slots, right.slots)
	condition, err := b.condition(join.On, in.within("ON", slots))
	if err == nil && !expr.Deterministic(condition) {
		err = b.raise(join.On, diag.InvalidNonDeterministicExpressions.With(b.columnName(join.On)), "a join's condition cannot use a random value; compute it in a subquery")
	}
	b.supply(right)
	b.supply(left)
	node = b.newJoin(join, left, right)
	node.Condition = condition
	if !node.YieldsRight() {
		slots = left.slots
	}
	return node, slots, err
}

func (b *binder) lateralJoin(join *syntax.Join, left *relation, in enclosing) (*relation, error) {
	if join.Natural || join.Using != nil || join.Kind > syntax.LeftJoin {
		c := diag.InvalidLateralJoinType.With(joinTypes[join.Kind])
		if join.Natural {
			c = diag.IncompatibleJoinTypes.With("LATERAL", "NATURAL")
		} else if join.Using != nil {
			c = diag.LateralJoinUsing.With()
		}
		return nil, b.raise(join, c, "LATERAL needs an inner, cross or left join, without NATURAL or USING")
	}
	right, err := b.relation(join.Right, in.within("LATERAL", left.slots).inner())
	if err != nil {
		return nil, err
	}
	node, slots, err := b.joinOn(join, left, right, in)
	if err != nil {
		return nil, err
	}
	node.Lateral, node.Origin.Construct = isCorrelated(right.node), "LATERAL"
	if generated, ok := lateralGenerator(node); ok {
		return &relation{node: generated, slots: slots}, nil
	}
	return &relation{node: node, slots: slots}, nil
}

// usingJoin binds USING and NATURAL. The key columns come first, once each.
func (b *binder) usingJoin(join *syntax.Join, left, right *relation) (*relation, error) {
	node := b.newJoin(join, left, right)
	var keys, hidden []slot
	merged := map[*logical.Column]logical.Expr{}
	used := logical.ColumnSet{}
	for _, name := range b.keyNames(join, left, right) {
		l, r, equal, err := b.usingKey(name, left, right)
		if err != nil {
			return nil, err
		}
		node.Condition = logical.AllOf(node.Condition, equal)
		used.Add(l.column, r.column)
		switch node.Type {
		case joinselect.LeftSemi, joinselect.LeftAnti:
			keys = append(keys, l)
		case joinselect.RightOuter:
			keys, hidden = append(keys, r), append(hidden, l)
		case joinselect.FullOuter:
			either, err := b.apply(name, "coalesce", l.column, r.column)
			if err != nil {
				return nil, err
			}
			key := slot{name: l.name, column: logical.NewColumn(l.name, either.DataType())}
			keys, hidden, merged[key.column] = append(keys, key), append(hidden, l, r), either
		default:
			keys, hidden = append(keys, l), append(hidden, r)
		}
	}
	rest := left.slots
	if node.YieldsRight() {
		rest = slices.Concat(left.slots, right.slots)
	}
	for _, s := range rest {
		if s.hidden {
			hidden = append(hidden, s)
		} else if !used[s.column] {
			keys = append(keys, s)
		}
	}
	return usingOutput(node, keys, hidden, merged), nil
}

// usingOutput makes the projection above a USING join. Hidden columns lead, which is their place in t.*.
func usingOutput(join *logical.Join, shown, hidden []slot, merged map[*logical.Column]logical.Expr) *relation {
	output := &logical.Project{Input: join}
	for _, s := range shown {
		output.Items = append(output.Items, logical.Item{Column: s.column, Expr: logical.Substitute(s.column, merged)})
	}
	for i := range hidden {
		hidden[i].hidden = true
	}
	slots := append(hidden, shown...)
	for i := range slots { // as in Spark, _metadata ends here
		slots[i].scan = nil
	}
	return &relation{node: output, slots: slots}
}

func (b *binder) keyNames(join *syntax.Join, left, right *relation) []syntax.Ident {
	if !join.Natural {
		return join.Using
	}
	var shared []syntax.Ident
	rightNames := slotNames(visible(right.slots))
	for _, name := range slotNames(visible(left.slots)) {
		if i := b.indexOf(rightNames, name); i >= 0 {
			shared = append(shared, syntax.Ident{Place: join.Place, Name: name})
			rightNames = slices.Delete(rightNames, i, i+1)
		}
	}
	return shared
}

func (b *binder) usingKey(name syntax.Ident, left, right *relation) (l, r slot, equal logical.Expr, err error) {
	if l, err = b.usingColumn(name, "left", left); err != nil {
		return l, r, nil, err
	}
	if r, err = b.usingColumn(name, "right", right); err != nil {
		return l, r, nil, err
	}
	equal, err = b.applyPadded(name, "=", l.column, r.column)
	return l, r, equal, err
}

// usingColumn takes the first column of that name, as Spark does, even if there are more.
func (b *binder) usingColumn(name syntax.Ident, side string, r *relation) (slot, error) {
	slots := visible(r.slots)
	i := b.indexOf(slotNames(slots), name.Name)
	if i < 0 {
		known := slotNames(slots)
		c := diag.UnresolvedUsingColumnForJoin.With(name.Name, side, known)
		return slot{}, b.raise(name, c, "the %s side has no column %s%s", side, name.Name, diag.Suggest(name.Name, known))
	}
	return slots[i], nil
}
