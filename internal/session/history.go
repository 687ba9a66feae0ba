package session

import (
	"context"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/syntax"
)

func (st *Statement) describeHistory(ctx context.Context, tree *syntax.DescribeHistory) (*Result, error) {
	query, err := bind.History(st.Env(ctx), tree)
	if err != nil {
		return nil, err
	}
	return st.resultOf(ctx, query)
}
