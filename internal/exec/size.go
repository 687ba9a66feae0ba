package exec

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Afford fails if something that can neither be split nor kept on disk takes more memory than the limit allows.
func (q *Query) Afford(what string, bytes int64) error {
	if most := q.Memory.Largest(); bytes > most {
		return fmt.Errorf("%s must fit in memory, and needs more than the %s that the limit allows for it; raise --memory", what, bytesize.Format(most))
	}
	return nil
}

// rowsAtOnce returns how many copies of rows exist together on their way to disk and back: a few for each worker,
// or else for each run of a merge.
func (q *Query) rowsAtOnce() int64 { return int64(max(3*q.Workers, 8)) }

// InParts passes b to visit in parts that are small enough to copy, however long its strings and lists are.
// Rows that are too long to spill in any number count against account, which has room for a few.
func (q *Query) InParts(account *memory.Account, b *vector.Batch, visit func(*vector.Batch) error) error {
	return b.EachWithin(vector.BatchBytes, func(part *vector.Batch) error {
		if part.Len == 1 {
			if bytes := part.Payload(); q.rowsAtOnce()*bytes > q.Memory.Largest() && 2*account.AddOutsize(bytes) > q.Memory.Largest() {
				return fmt.Errorf("rows of %s are too long to sort, join or group under this limit; raise --memory or lower --threads", bytesize.Format(bytes))
			}
		}
		if err := q.Context.Err(); err != nil {
			return err
		}
		return visit(part)
	})
}
