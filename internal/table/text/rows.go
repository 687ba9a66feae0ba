package text

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// ErrSampleTooSmall ends the error for a value unlike those from which the types were inferred.
var ErrSampleTooSmall = errors.New("set option samplingRatio to 1 to infer from every row, or give a schema")

// Rows is the batch that a decoder fills, and the fate of its bad rows.
type Rows struct {
	*vector.Batch
	config  *Config
	dropped []int32
	kept    *vector.Batch
}

// NewRows returns an empty batch of some of the fields.
func NewRows(config *Config, fields []types.Field, columns []int) *Rows {
	kinds := make([]types.Type, len(columns))
	for i, column := range columns {
		kinds[i] = fields[column].Type
	}
	return &Rows{Batch: vector.NewBatch(kinds), config: config, kept: vector.NewBatch(kinds)}
}

// Misfit deals with a value, found at an offset of a chunk, that is not of its column's type.
// If it returns nil, the caller makes the value NULL.
func (r *Rows) Misfit(c *Chunk, offset, row int, column types.Field, value string) error {
	switch {
	case r.config.Inferred:
		return c.Errorf(offset, "%s does not fit column %q, which was inferred to be %s; %w",
			Quote(value), column.Name, column.Type, ErrSampleTooSmall)
	case r.config.Mode == FailFast:
		return c.Errorf(offset, "%s in column %q is not of type %s; %s", Quote(value), column.Name, column.Type, advice(column.Type))
	case r.config.Mode == DropMalformed:
		r.dropped = append(r.dropped, int32(row))
	default:
		r.config.Excuse(c, offset)
	}
	return nil
}

func advice(t types.Type) string {
	const otherwise = "set option mode to PERMISSIVE to read such values as NULL"
	option := map[types.Kind]string{
		types.KindDate: "dateFormat", types.KindTimestamp: "timestampFormat", types.KindTimestampNTZ: "timestampNTZFormat",
	}[t.Kind]
	if option == "" {
		return "change the schema, or " + otherwise
	}
	return fmt.Sprintf("change the schema, set option %s, or %s", option, otherwise)
}

// Emit passes on the rows that were not dropped, if there are any.
func (r *Rows) Emit(emit func(*vector.Batch) error) error {
	b := r.Batch
	if len(r.dropped) > 0 {
		slices.Sort(r.dropped)
		b = r.kept
		b.Gather(r.Batch, slices.DeleteFunc(slices.Clone(vector.AllRows(r.Len)), func(row int32) bool {
			_, found := slices.BinarySearch(r.dropped, row)
			return found
		}))
		r.dropped = r.dropped[:0]
	}
	if b.Len == 0 {
		return nil
	}
	return emit(b)
}

// QuotedBytes is how much of a value Quote shows.
const QuotedBytes = 60

// Quote spells a value from a file for a message: short, and with control characters escaped.
func Quote(value string) string {
	if len(value) > QuotedBytes {
		value = strings.ToValidUTF8(value[:QuotedBytes], "") + "..."
	}
	return strconv.Quote(value)
}
