package syntax

func (p *parser) seesPivot() bool {
	return p.sees("PIVOT", "(") || p.sees("UNPIVOT", "(") || p.sees("UNPIVOT", "INCLUDE") || p.sees("UNPIVOT", "EXCLUDE")
}

// seesPivotColumns tells the FOR that ends a PIVOT's aggregates from an alias.
func (p *parser) seesPivotColumns() bool {
	return p.sees("FOR", "(") || p.sees("FOR") && p.peek(2).key == "IN"
}

// pivot reads a PIVOT or an UNPIVOT clause.
func (p *parser) pivot(input Relation) Relation {
	p.lengthen()
	if p.sees("UNPIVOT") {
		return p.unpivot(input)
	}
	pivot := &Pivot{Place: p.here(), Input: input}
	p.expect("PIVOT", "(")
	pivot.Aggregates = list(p, p.selectItem)
	p.expect("FOR")
	pivot.Columns = oneOrList(p, p.name)
	p.expect("IN")
	pivot.Values = parenList(p, p.selectItem)
	p.expect(")")
	return pivot
}

func (p *parser) unpivot(input Relation) Relation {
	unpivot := &Unpivot{Place: p.here(), Input: input}
	p.take()
	if choice := p.acceptAny("INCLUDE", "EXCLUDE"); choice != "" {
		p.expect("NULLS")
		unpivot.IncludeNulls = choice == "INCLUDE"
	}
	p.expect("(")
	unpivot.Values = oneOrList(p, p.ident)
	p.expect("FOR")
	unpivot.Label = p.ident()
	p.expect("IN")
	unpivot.Groups = parenList(p, func() UnpivotGroup {
		group := UnpivotGroup{Columns: oneOrList(p, p.name)}
		if p.accept("AS") || p.peek(0).isName() {
			group.Label = p.ident().Name
		}
		return group
	})
	p.expect(")")
	if alias := p.alias(); alias.Name != "" {
		return &Nested{Place: unpivot.Place, Relation: unpivot, Alias: alias}
	}
	return unpivot
}

// oneOrList reads one item, or several in parentheses.
func oneOrList[T any](p *parser, item func() T) []T {
	if p.sees("(") {
		return parenList(p, item)
	}
	return []T{item()}
}

// sampled reads the alias of a relation, and the TABLESAMPLE clause that may come before it.
func (p *parser) sampled(input Relation, alias *Alias) Relation {
	sample := &Sample{Place: p.here(), Input: input}
	if !p.accept("TABLESAMPLE", "(") {
		*alias = p.alias()
		return input
	}
	if p.accept("BUCKET") {
		sample.Amount = p.value()
		p.expect("OUT", "OF")
		sample.OutOf = p.value()
	} else if sample.Amount = p.value(); p.expectAny("PERCENT", "ROWS") == "PERCENT" {
		sample.OutOf = &Literal{Place: sample.Place, Kind: NumberLiteral, Text: "100"}
	}
	p.expect(")")
	if p.accept("REPEATABLE", "(") {
		sample.Seed = p.value()
		p.expect(")")
	}
	*alias = p.alias()
	return sample
}
