package syntax

func (p *parser) seesPivot() bool {
	return p.sees("PIVOT", "(") || p.sees("UNPIVOT", "(") || p.sees("UNPIVOT", "INCLUDE") || p.sees("UNPIVOT", "EXCLUDE")
}

// seesPivotColumns tells the FOR that ends a PIVOT's aggregates from an alias.
func (p *parser) seesPivotColumns() bool {
	return p.sees("FOR", "(") || p.sees("FOR") && p.peek(2).key == "IN"
}

// pivot reads a PIVOT or an UNPIVOT clause.
func (p *parser) pivot(input Node) Node {
	p.lengthen()
	if p.sees("UNPIVOT") {
		return p.unpivot(input)
	}
	pivot := &Pivot{Tag: p.tag(), Input: input}
	p.expect("PIVOT", "(")
	pivot.Aggregates = list(p, p.selectItem)
	p.expect("FOR")
	pivot.Columns = oneOrList(p, p.name)
	p.expect("IN")
	pivot.Values = parenList(p, p.selectItem)
	p.expect(")")
	return pivot
}

func (p *parser) unpivot(input Node) Node {
	unpivot := &Unpivot{Tag: p.tag(), Input: input}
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
	return p.aliased(unpivot.Tag, unpivot)
}

// oneOrList reads one item, or several in parentheses.
func oneOrList[T any](p *parser, item func() T) []T {
	if p.sees("(") {
		return parenList(p, item)
	}
	return []T{item()}
}

// tableSample reads any TABLESAMPLE clause, which is written before an alias that it may apply after.
func (p *parser) tableSample() (apply func(Node) Node) {
	at := p.tag()
	if !p.accept("TABLESAMPLE", "(") {
		return func(input Node) Node { return input }
	}
	sample := &Sample{Tag: at}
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
	return func(input Node) Node {
		sample.Input = input
		return sample
	}
}
