package rewrite

import (
	"fmt"
	"math"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/opaque"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// salted spreads the rows of hot keys over tasks, and repeats the other side's rows of those keys for each.
// The salt is a hash of the row, so a task that Spark runs again sends each row where it did before.
func salted(s *site) (*draft, error) {
	skew := s.found(finding.Skew)
	if skew == nil || s.condition == nil || s.nullSides() != nil {
		return nil, nil
	}
	keys, hot, err := s.skewedKeys(skew)
	if err != nil || hot.values == nil || hot.nulls && s.keptSides() != nil {
		return nil, err
	}
	far := keys[0].far.owner
	if slices.ContainsFunc(keys, func(k key) bool { return k.far.owner != far }) || !s.mayRepeat(far) {
		return nil, refusal("a salt would repeat rows that the join must keep when they have no match, or rows of several relations")
	}
	columns, err := s.saltColumns(keys)
	if err != nil {
		return nil, err
	}
	const mostSalts = 1024
	salts := int(min(math.Exp2(math.Ceil(math.Log2(hot.tasks))), float64(s.q.Settings.Partitions()), mostSalts))
	near, others := operandsOf(keys)
	d, column := s.draft("salt", fmt.Sprintf("a salt that spreads each hot key over %d tasks", salts)), s.names.fresh("salt")
	d.edits, err = s.repeated(far, fill("sequence(0, if(#, #, 0))", hot.test(others), words("%d", salts-1)), column)
	salt := fill("if(#, pmod(hash(#), #), 0) = #", hot.test(near), separated(columns, ", "), words("%d", salts), words("%s", column))
	d.edits = append(d.edits, s.adding(salt))
	return d, err
}

func (s *site) skewedKeys(skew *finding.Finding) ([]key, hotKeys, error) {
	keys, err := s.keysFrom(skew.Side)
	if err != nil || keys == nil {
		return nil, hotKeys{}, err
	}
	hot, err := s.hotKeysOf(skew.Side, keys)
	return keys, hot, err
}

// saltColumns picks from the columns that the SELECT reads anyway. A float may be a sum that comes out otherwise in each run.
func (s *site) saltColumns(keys []key) (columns []text, err error) {
	const mostColumns = 4
	side := keys[0].near.owner
	if s.join != nil {
		side = s.sideOf(keys[0].near)
	}
	if side == nil {
		return nil, refusal("its key is computed from several relations")
	}
	all, block := s.Relations[side].Columns, s.around(s.Spans[side])[0]
	reach := opaque.ReachIn(s.Relations[side].Plan)
	for _, r := range s.used(s.uses(block, s.Spans[side], all), all) {
		isKey := slices.ContainsFunc(keys, func(k key) bool { return k.near.value == logical.Expr(r.Column) })
		if t := r.Column.Type; !isKey && t.Orderable() && reach.Columns(r.Column) == "" && !t.Holds(types.Type.IsFloating) && len(columns) < mostColumns {
			columns = append(columns, words("%s", spelled(r)))
		}
	}
	if columns == nil {
		return nil, refusal("the SELECT reads no column that tells the rows of a hot key apart")
	}
	return columns, s.checkRereading(side)
}

// sideOf returns the side of the written join that an operand is of, or nil.
func (s *site) sideOf(o operand) syntax.Node {
	for _, side := range inputsOf(s.join) {
		if s.yields(side, o.value) {
			return side
		}
	}
	return nil
}
