package syntax

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// ParseType reads a type such as "map<string, decimal(10,2)>".
func ParseType(text string) (types.Type, error) { return Dialect{}.ParseType(text) }

// ParseType is the function of that name in a dialect.
func (d Dialect) ParseType(text string) (types.Type, error) {
	return parseAll(d, text, (*parser).dataType)
}

// ParseSchema reads columns as in "id INT, name STRING" or "struct<id:int>".
func ParseSchema(text string) ([]types.Field, error) { return Dialect{}.ParseSchema(text) }

// ParseSchema is the function of that name in a dialect.
func (d Dialect) ParseSchema(text string) ([]types.Field, error) {
	return parseAll(d, text, func(p *parser) []types.Field {
		if p.sees("STRUCT", "<") {
			return p.dataType().Fields
		}
		return list(p, p.field)
	})
}

var plainTypes = map[string]types.Type{
	"VOID": types.Null, "BOOLEAN": types.Bool,
	"TINYINT": types.Int8, "BYTE": types.Int8, "SMALLINT": types.Int16, "SHORT": types.Int16,
	"INT": types.Int32, "INTEGER": types.Int32, "BIGINT": types.Int64, "LONG": types.Int64,
	"FLOAT": types.Float32, "REAL": types.Float32, "DOUBLE": types.Float64,
	"STRING": types.String, "BINARY": types.Binary, "DATE": types.Date, "VARIANT": types.Variant,
	"TIMESTAMP": types.Timestamp, "TIMESTAMP_LTZ": types.Timestamp, "TIMESTAMP_NTZ": types.TimestampNTZ,
}

func (p *parser) dataType() types.Type {
	defer p.descend()()
	key := p.peek(0).key
	if plain, ok := plainTypes[key]; ok {
		p.take()
		if key == "TIMESTAMP" && (p.accept("WITHOUT", "TIME", "ZONE") || p.dialect.zonelessTimestamps) {
			return types.TimestampNTZ
		} else if key == "STRING" {
			return p.stringType()
		}
		return plain
	}
	switch {
	case p.acceptAny("DECIMAL", "DEC", "NUMERIC") != "":
		return p.decimalType()
	case p.acceptAny("CHAR", "CHARACTER") != "":
		return p.textType(types.Padded)
	case p.accept("VARCHAR"):
		return p.textType(types.Bounded)
	case p.accept("TIME"):
		return p.timeType()
	case p.accept("INTERVAL"):
		return p.intervalType()
	case p.accept("ARRAY", "<"):
		defer p.closeAngle()
		return types.Array(p.dataType())
	case p.accept("MAP", "<"):
		defer p.closeAngle()
		key := p.dataType()
		p.expect(",")
		return types.Map(key, p.dataType())
	case p.accept("STRUCT", "<>"), p.accept("STRUCT", "<", ">"):
		return types.Struct()
	case p.accept("STRUCT", "<"):
		defer p.closeAngle()
		return types.Struct(list(p, p.field)...)
	case p.peek(0).kind == tokenWord:
		p.raise(p.here().At, unknownType(key), "the type %s is not supported", key)
	}
	p.unexpected("a type")
	return types.Null
}

func unknownType(key string) diag.Condition {
	switch key {
	case "ARRAY":
		return diag.IncompleteArray.With("<INT>")
	case "MAP":
		return diag.IncompleteMap.With()
	case "STRUCT":
		return diag.IncompleteStruct.With()
	}
	return diag.UnsupportedDatatype.With(key)
}

// closeAngle reads one ">", which may be the start of a ">>" or ">=" token.
func (p *parser) closeAngle() {
	if t := p.peek(0); len(t.key) > 1 && t.key[0] == '>' {
		t.start, t.key = t.start+1, t.key[1:]
		p.tokens[p.at] = t
		return
	}
	p.expect(">")
}

func (p *parser) count() int {
	n, err := strconv.Atoi(p.textOf(p.peek(0)))
	if err != nil {
		p.unexpected("a whole number")
	}
	p.take()
	return n
}

func (p *parser) textType(fit types.Fit) types.Type {
	if name := strings.ToUpper(fit.String()); !p.sees("(") {
		p.raise(p.here().At, diag.DatatypeMissingSize.With(name), "%s needs a length, as in %[1]s(10)", name)
	}
	p.expect("(")
	at, length := p.here(), p.count()
	if length > math.MaxInt32 {
		p.failAt(at.At, "a length is at most %d", math.MaxInt32)
	}
	p.expect(")")
	return types.Text(fit, length)
}

func (p *parser) decimalType() types.Type {
	at, precision, scale := p.here(), 10, 0
	if p.accept("(") {
		precision = p.count()
		if p.accept(",") {
			scale = p.count()
		}
		p.expect(")")
	}
	const rule = "a decimal's precision is from 1 to %d, and its scale is no larger"
	if precision > types.MaxPrecision {
		p.raise(at.At, diag.DecimalPrecisionTooLarge.With(precision, types.MaxPrecision), rule, types.MaxPrecision)
	} else if precision < 1 || scale > precision {
		p.failAt(at.At, rule, types.MaxPrecision)
	}
	return types.Decimal(precision, scale)
}

func (p *parser) timeType() types.Type {
	at, precision := p.here(), types.MaxTimePrecision
	if p.accept("(") {
		precision = p.count()
		p.expect(")")
	}
	if precision > types.MaxTimePrecision {
		p.raise(at.At, diag.UnsupportedTimePrecision.With(precision), "a time has from 0 to %d digits after the second", types.MaxTimePrecision)
	}
	p.accept("WITHOUT", "TIME", "ZONE")
	return types.Time(precision)
}

func (p *parser) intervalType() types.Type {
	if !p.seesAny(unitNames[:]...) {
		return types.Calendar
	}
	at, from := p.here(), p.unit()
	if !p.accept("TO") {
		return types.Interval(from, from)
	}
	to := p.unit()
	if err := checkUnitRange(from, to); err != nil {
		p.failAt(at.At, "%v", err)
	}
	return types.Interval(from, to)
}

func (p *parser) field() types.Field {
	name := p.ident().Name
	p.accept(":")
	field := types.Field{Name: name, Type: p.dataType()}
	field.Metadata = p.comment()
	field.NotNull = p.accept("NOT", "NULL")
	field.Metadata = cmp.Or(p.comment(), field.Metadata)
	if p.seesAny("DEFAULT", "GENERATED") || p.seesAny(constraintWords...) {
		p.unsupported(p.peek(0).key + " on a column")
	}
	return field
}

// comment reads a column's COMMENT, if it has one.
func (p *parser) comment() types.Metadata {
	if !p.accept("COMMENT") {
		return ""
	}
	return types.TextMetadata(map[string]string{types.CommentKey: p.str()})
}
