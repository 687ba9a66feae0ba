package cluster

import (
	"context"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/vector"
)

// CurrentNamespace returns the session's catalog, and its database there as SQL, which may have several parts or none.
func (c *Client) CurrentNamespace(ctx context.Context) (catalog, database string, err error) {
	answer, err := c.Run(ctx, Statement{Text: "SHOW CURRENT NAMESPACE"})
	if err != nil {
		return "", "", err
	}
	fields, err := answer.Schema(ctx)
	if err != nil {
		return "", "", err
	}
	err = answer.Read(ctx, fields, func(b *vector.Batch) error {
		if b.Len > 0 && len(b.Cols) == 2 {
			catalog, database = strings.Clone(b.Cols[0].StringAt(0)), strings.Clone(b.Cols[1].StringAt(0))
		}
		return nil
	})
	return catalog, database, err
}
