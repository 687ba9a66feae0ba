package bind

import (
	"math"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

func (b *binder) offset(offset *syntax.Offset, in enclosing) (*relation, error) {
	r, err := b.relation(offset.Input, in)
	if err != nil {
		return nil, err
	}
	count, err := b.rowCount("OFFSET", offset.Count)
	return r.over(&logical.Limit{Input: r.node, Count: logical.NoLimit, Offset: count}), err
}

// limit makes one node of a limit and an offset under it.
func (b *binder) limit(limit *syntax.Limit, in enclosing) (*relation, error) {
	r, err := b.relation(limit.Input, in)
	if err != nil {
		return nil, err
	}
	node := logical.Limit{Input: r.node, Count: logical.NoLimit}
	if offset, ok := r.node.(*logical.Limit); ok && offset.Count == logical.NoLimit {
		node = *offset
	}
	if limit.Count == nil {
		if node.Input = allowRows(node.Input, math.MaxInt64); node.Offset == 0 {
			return r.over(node.Input), nil
		}
		return r.over(&node), nil
	}
	if node.Count, err = b.rowCount("LIMIT", limit.Count); err != nil {
		return nil, err
	}
	if node.Count+node.Offset > math.MaxInt32 {
		return nil, b.raise(limit.Input, diag.LimitAndOffsetTooLarge.With(node.Count, node.Offset), "LIMIT and OFFSET together cannot be over %d", math.MaxInt32)
	}
	// The level that reaches the limit is computed whole.
	node.Input = allowRows(node.Input, node.Count+node.Offset+conf.DefaultRecursionRows)
	return r.over(&node), nil
}

func (b *binder) rowCount(clause string, e syntax.Expr) (int64, error) {
	count, err := b.constant(e, clause)
	if err != nil {
		return 0, err
	}
	// A Go program's integers arrive as BIGINT.
	_, isParam := e.(*syntax.Param)
	if count.Type.Kind != types.KindInt32 && (!isParam || !count.Type.IsIntegral()) {
		return 0, b.raise(e, diag.LimitOfWrongType.With(b.columnName(e), strings.ToLower(clause), count.Type), "%s takes an int, not a %s", clause, count.Type)
	}
	if count.Value.Null || count.Value.Int < 0 || count.Value.Int > math.MaxInt32 {
		written, name := b.columnName(e), strings.ToLower(clause)
		c := diag.LimitOfWrongType.With(written, name, count.Type)
		if count.Value.Null {
			c = diag.LimitIsNull.With(written, name)
		} else if count.Value.Int < 0 {
			c = diag.LimitIsNegative.With(written, name, count.Value.Int)
		}
		return 0, b.raise(e, c, "%s must be from 0 to %d, not %s", clause, math.MaxInt32, spell.Literal(count.Type, count.Value))
	}
	return count.Value.Int, nil
}
