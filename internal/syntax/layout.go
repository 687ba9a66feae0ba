package syntax

import "github.com/tenon-sql/tenon/internal/base/diag"

// Part is an expression or a node.
type Part interface{ Pos() diag.Pos }

// Layout says where the parts of a statement are written, for tools that move them.
type Layout struct {
	// Spans covers each operand and each relation of a FROM, with any parentheses and alias.
	Spans map[Part]Span
	// Blocks has each SELECT that is followed by its FROM, after those inside it.
	Blocks []*Block
}

// Block is one SELECT.
type Block struct {
	*SelectText
	// Span ends after any ORDER BY that is the SELECT's own.
	Span  Span
	Items []SelectItem
	// Where is nil if there is none.
	Where *Filter
	// top is the node that the SELECT ends in.
	top Node
}

// ParseWithLayout is Parse, and takes more memory.
func ParseWithLayout(source Source) (*Parsed, *Layout, error) {
	p := newParser(source)
	p.layout = &Layout{Spans: map[Part]Span{}}
	parsed, err := p.whole()
	return parsed, p.layout, err
}

// cover notes that a part is written from first to the last token read.
func (p *parser) cover(part Part, first token) {
	if p.layout != nil && p.err == nil {
		p.layout.Spans[part] = p.spanSince(first)
	}
}

// coverFrom is cover for a part that starts with another.
func (p *parser) coverFrom(part, first Part) {
	if p.layout != nil {
		p.cover(part, token{start: p.layout.Spans[first].Start - p.parsed.Source.Offset})
	}
}

// coverBlock notes a SELECT that has been read, whose rows come from the node that selectRows made.
func (p *parser) coverBlock(text *SelectText, items []SelectItem, rows, top Node) {
	if p.layout == nil || p.layout.Spans[text.From].Start < text.Keyword.End {
		return
	}
	block := &Block{SelectText: text, Span: Span{text.Keyword.Start, p.spanSince(token{}).End}, Items: items, top: top}
	for rows != text.From {
		switch n := rows.(type) {
		case *Having:
			rows = n.Input
		case *Aggregate:
			rows = n.Input
		case *Project:
			rows = n.Input
		case *Filter:
			block.Where, rows = n, n.Input
		}
	}
	p.layout.Blocks = append(p.layout.Blocks, block)
}

// extendBlock takes the tokens read so far into the SELECT that ends in top, if there is one.
func (p *parser) extendBlock(top Node) {
	if p.layout == nil {
		return
	}
	for _, block := range p.layout.Blocks {
		if block.top == top {
			block.Span.End = p.spanSince(token{}).End
		}
	}
}

// Holds reports whether other lies within s.
func (s Span) Holds(other Span) bool { return s.Start <= other.Start && other.End <= s.End }

// HoldsPos reports whether a position lies within s.
func (s Span) HoldsPos(pos diag.Pos) bool { return s.Holds(Span{int(pos) - 1, int(pos)}) }
