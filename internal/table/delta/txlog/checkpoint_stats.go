package txlog

import (
	"context"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

const parsedStats = "stats_parsed"

// fillStats gives JSON to those of a checkpoint file's adds whose statistics are only in a struct. The struct's type is the file's own.
func (l *Log) fillStats(ctx context.Context, file storage.File, adds []*Add) error {
	table, err := l.openParquet(ctx, file, nil)
	if err != nil {
		return err
	}
	stats := member(member(types.Struct(table.Schema()...), "add"), parsedStats)
	if stats.Kind != types.KindStruct {
		return nil
	}
	schema := []types.Field{{Name: "add", Type: types.Struct(types.Field{Name: parsedStats, Type: spellable(stats)})}}
	var text []byte
	return l.eachRow(ctx, file, schema, func(row cell) {
		if row.field("add").isNull() || len(adds) == 0 {
			return
		}
		if stats := row.field("add").field(parsedStats); adds[0].Stats == "" && !stats.isNull() {
			text = stats.appendJSON(text[:0])
			adds[0].Stats = string(text)
		}
		adds = adds[1:]
	})
}

func member(t types.Type, name string) types.Type {
	if at := slices.Index(types.Names(t.Fields), name); at >= 0 {
		return t.Fields[at].Type
	}
	return types.Null
}

// spellable returns a struct with only the fields that statistics in JSON can hold.
func spellable(t types.Type) types.Type {
	var kept []types.Field
	for _, f := range t.Fields {
		if f.Type.Kind == types.KindStruct {
			f.Type = spellable(f.Type)
		}
		if typeName(f.Type) != "" && f.Type.Kind != types.KindNull && f.Type.Kind != types.KindBinary && f.Type.Kind != types.KindVariant {
			kept = append(kept, f)
		}
	}
	return types.Struct(kept...)
}

func (c cell) appendJSON(dst []byte) []byte {
	switch t := c.of.Type; t.Kind {
	case types.KindStruct:
		dst = append(dst, '{')
		for i, f := range t.Fields {
			if member := (cell{c.of.Children[i], c.row}); !member.isNull() {
				if dst[len(dst)-1] != '{' {
					dst = append(dst, ',')
				}
				dst = member.appendJSON(append(append(dst, quote(f.Name)...), ':'))
			}
		}
		return append(dst, '}')
	case types.KindString:
		return append(dst, quote(c.of.StringAt(c.row))...)
	case types.KindBool:
		return strconv.AppendBool(dst, c.integer() != 0)
	case types.KindDecimal:
		return spell.AppendDecimal(dst, c.of.Decimal(c.row), t.Scale)
	case types.KindDate:
		return append(spell.AppendDate(append(dst, '"'), c.integer()), '"')
	case types.KindTimestamp:
		return time.UnixMicro(c.integer()).UTC().AppendFormat(dst, `"2006-01-02T15:04:05.999999Z"`)
	case types.KindTimestampNTZ:
		return time.UnixMicro(c.integer()).UTC().AppendFormat(dst, `"2006-01-02T15:04:05.999999"`)
	case types.KindFloat32, types.KindFloat64:
		f := c.of.Floats()[c.row]
		if math.IsNaN(f) || math.IsInf(f, 0) {
			return append(spell.AppendFloat(append(dst, '"'), f, 64), '"')
		}
		return spell.AppendFloat(dst, f, 64)
	}
	return strconv.AppendInt(dst, c.integer(), 10)
}
