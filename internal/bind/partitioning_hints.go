package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

var partitioningHints = map[string]logical.Partitioning{
	"REPARTITION": logical.ByHash, "REPARTITION_BY_RANGE": logical.ByRange, "COALESCE": logical.Coalesced, "REBALANCE": logical.Rebalanced,
}

// repartitionedByHints puts r under the hints that set partitions, the first outermost.
func (b *binder) repartitionedByHints(r *relation, hints []syntax.Hint, in enclosing) (*relation, error) {
	for _, hint := range slices.Backward(hints) {
		how, ok := partitioningHints[hint.Name]
		if !ok || b.whyIgnored(hint) != nil {
			continue
		}
		step, err := b.hintedPartitioning(hint, how, r, in)
		if err != nil {
			return nil, err
		}
		r = b.repartitioned(r, step)
	}
	return r, nil
}

func (b *binder) hintedPartitioning(hint syntax.Hint, how logical.Partitioning, r *relation, in enclosing) (partitioning, error) {
	step, args := partitioning{how: how}, hint.Args
	if count := b.partitionCount(args); count != nil {
		if step.count, args = count.Value.Int, args[1:]; step.count <= 0 {
			return step, b.raise(hint.Args[0].Expr, diag.InvalidPartitioningHint.With(), "the number of partitions must be positive")
		}
	}
	if how == logical.Coalesced && (step.count == 0 || len(args) > 0) {
		return step, b.raise(hint, diag.InvalidPartitioningHint.With(), "COALESCE takes only a number of partitions")
	}
	s := b.partitionScope(r, in)
	if how == logical.Rebalanced { // Spark brings back no dropped column for this one
		s = in.within("a hint", r.slots)
	}
	for _, arg := range args {
		name := &syntax.Name{Place: syntax.Place{At: arg.Expr.Pos()}, Parts: hintedName(arg.Expr)}
		if name.Parts == nil {
			return step, b.raise(arg.Expr, diag.InvalidPartitioningHint.With(), "%s takes a number of partitions and then the names of columns", hint.Name)
		}
		key, err := b.arrangementKey(name, s)
		if err == nil && how == logical.ByRange {
			_, err = b.sortKey(syntax.SortItem{Expr: name}, key)
		} else if err == nil {
			err = b.checkDistributable(name, key)
		}
		if err != nil {
			return step, err
		}
		step.keys, step.written = append(step.keys, key), append(step.written, name)
	}
	return step, nil
}

// partitionCount returns the first argument if it is a number that fits an INT, or nil.
func (b *binder) partitionCount(args []syntax.HintArg) *logical.Literal {
	if len(args) == 0 {
		return nil
	}
	if written, ok := args[0].Expr.(*syntax.Literal); ok && written.Kind == syntax.NumberLiteral {
		if count, ok := numberLiteral(written.Text); ok && count.Type.IsIntegral() && count.Type.Kind != types.KindInt64 {
			return count
		}
	}
	return nil
}
