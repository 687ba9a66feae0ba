package syntax

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// Option is one entry of OPTIONS (...).
type Option struct {
	Place
	Key, Value string
}

// Storage is the clauses that say where and how rows are kept.
type Storage struct {
	// Format is the lower-case name after USING or STORED AS, or empty.
	Format        string
	Options       []Option
	Location      string
	PartitionedBy []Ident
}

// storage reads USING, OPTIONS and the like, in any order. It returns the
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
		case !p.skipDescription():
			return declared
		}
	}
}

func (p *parser) options(value func() string) []Option {
	return parenList(p, func() Option { return p.option(value) })
}

func (p *parser) option(value func() string) Option {
	option := Option{Place: p.here()}
	if p.peek(0).kind == tokenString {
		option.Key = p.unquote(p.textOf(p.take()))
	} else {
		option.Key = p.name().String()
	}
	p.accept("=")
	switch {
	case p.seesAny("TRUE", "FALSE"):
		option.Value = strings.ToLower(p.take().key)
	case p.peek(0).kind == tokenNumber:
		option.Value = p.textOf(p.take())
	default:
		option.Value = value()
	}
	return option
}
