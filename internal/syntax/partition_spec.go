package syntax

import "github.com/tenon-sql/tenon/internal/base/diag"

// PartitionSpec is PARTITION (column = value, ...).
type PartitionSpec struct {
	Place
	Entries []PartitionEntry
}

// PartitionEntry is one column of a PartitionSpec.
type PartitionEntry struct {
	Column Ident
	// Value is a *Literal, an *Interval or a *Param. It is nil where an INSERT takes the value from its rows.
	Value Expr
}

// partitionSpec reads a PARTITION clause in which each column has a value. It returns nil if none comes next.
func (p *parser) partitionSpec() *PartitionSpec {
	spec := p.openPartitionSpec()
	if spec == nil {
		return nil
	}
	for _, entry := range spec.Entries {
		if column := entry.Column; entry.Value == nil {
			p.raise(column.At, diag.EmptyPartitionValue.With(column.Name), "the partition column %s needs a value", column.Name)
		}
	}
	return spec
}

// openPartitionSpec is partitionSpec where a column may lack its value.
func (p *parser) openPartitionSpec() *PartitionSpec {
	if !p.sees("PARTITION", "(") {
		return nil
	}
	spec := &PartitionSpec{Place: p.here()}
	p.take()
	spec.Entries = parenList(p, func() PartitionEntry {
		entry := PartitionEntry{Column: p.ident()}
		if p.acceptAny("=", "==") != "" {
			entry.Value = p.partitionValue()
		}
		return entry
	})
	return spec
}

func (p *parser) partitionValue() Expr {
	at, start := p.here(), p.at
	switch {
	case p.sees("DEFAULT"):
		p.raise(at.At, diag.DefaultInPartition.With(), "a PARTITION clause cannot use DEFAULT")
	case p.sees("-") && p.peek(1).kind == tokenNumber:
		p.take()
		return p.number(at, "-")
	}
	value := p.primary()
	switch value.(type) {
	case *Literal, *Interval, *Param:
	default:
		p.raise(at.At, syntaxErrorAt(p.textOf(p.token(start))), "syntax error: a partition's value must be a literal, such as 1 or '2025-03-01'")
	}
	return value
}
