package syntax

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Option is one entry of OPTIONS (...) or TBLPROPERTIES (...).
type Option struct {
	Place
	Key, Value string
	// Computed stands in for Value where an option of CREATE TABLE is more than a literal.
	Computed Expr
}

// Storage is the clauses that say where and how rows are kept.
type Storage struct {
	// Format is the lower-case name after USING or STORED AS, or empty.
	Format        string
	Options       []Option
	Location      string
	PartitionedBy []Ident
}

// storage reads USING, OPTIONS and the like, in any order, for files that are no table's. It returns the
// partition columns that were declared with a type. value reads an option's string.
func (p *parser) storage(storage *Storage, value func() string) (declared []types.Field) {
	for {
		switch {
		case p.accept("USING"), p.accept("STORED", "AS"):
			storage.Format = strings.ToLower(p.name().String())
		case p.accept("OPTIONS"):
			storage.Options = append(storage.Options, p.options(value)...)
		case p.accept("LOCATION"):
			storage.Location = p.str()
		case p.accept("PARTITIONED", "BY"):
			storage.PartitionedBy = parenList(p, func() Ident {
				if !p.peek(1).isName() {
					return p.ident()
				}
				at, field := p.here(), p.field()
				declared = append(declared, field)
				return Ident{Place: at, Name: field.Name}
			})
		case p.sees("CLUSTERED", "BY"), p.sees("CLUSTER", "BY"), p.sees("SKEWED", "BY"), p.sees("ROW", "FORMAT"):
			p.unsupported(p.peek(0).key + " " + p.peek(1).key)
		case p.accept("COMMENT"):
			p.str()
		case p.accept("TBLPROPERTIES"):
			p.properties()
		default:
			return declared
		}
	}
}

func (p *parser) options(value func() string) []Option {
	return parenList(p, func() Option { return p.option(value) })
}

func (p *parser) option(value func() string) Option {
	option := p.optionKey()
	p.accept("=")
	option.Value = p.optionValue(value)
	return option
}

func (p *parser) optionKey() Option {
	if at := p.here(); p.peek(0).kind == tokenString {
		return Option{Place: at, Key: p.unquote(p.textOf(p.take()))}
	}
	return Option{Place: p.here(), Key: p.name().String()}
}

func (p *parser) optionValue(value func() string) string {
	switch {
	case p.seesAny("TRUE", "FALSE"):
		return strings.ToLower(p.take().key)
	case p.peek(0).kind == tokenNumber:
		return p.textOf(p.take())
	}
	return value()
}

// computedOption is option where the value may be any constant expression.
func (p *parser) computedOption() Option {
	option := p.optionKey()
	p.accept("=")
	first := p.peek(0)
	literal := p.peek(0).kind == tokenString || p.peek(0).kind == tokenNumber || p.seesAny("TRUE", "FALSE")
	if next := p.peek(1).key; literal && (next == "," || next == ")") {
		option.Value = p.optionValue(p.stringValue)
	} else {
		option.Computed = p.expr()
	}
	if strings.EqualFold(option.Key, "path") {
		p.parsed.Locations = append(p.parsed.Locations, p.spanSince(first))
	}
	return option
}

// properties reads (key = value, ...), with each key once.
func (p *parser) properties() []Option {
	properties, seen := p.options(p.str), map[string]bool{}
	for _, property := range properties {
		if seen[property.Key] {
			p.raise(property.At, diag.DuplicateKey.With(property.Key), "`%s` is given twice", property.Key)
		}
		seen[property.Key] = true
	}
	return properties
}

// reservedProperties says for each what to write in its place.
var reservedProperties = map[string]string{
	"provider":            "write USING",
	"location":            "write LOCATION",
	"collation":           "write DEFAULT COLLATION",
	"owner":               "leave it out",
	"external":            "write CREATE EXTERNAL TABLE",
	"is_managed_location": "leave it out",
}

func (p *parser) refuseReservedProperties(properties []Option) []Option {
	for _, property := range properties {
		if advice, ok := reservedProperties[property.Key]; ok {
			p.raise(property.At, diag.ReservedTableProperty.With(property.Key, advice), "the property %s is reserved: %s", property.Key, advice)
		}
	}
	return properties
}

// tableLocation reads the path after LOCATION.
func (p *parser) tableLocation() string {
	first, at, path := p.peek(0), p.here(), p.str()
	if path == "" {
		p.raise(at.At, diag.InvalidEmptyLocation.With(path), "a LOCATION cannot be empty")
	}
	p.parsed.Locations = append(p.parsed.Locations, p.spanSince(first))
	return path
}
