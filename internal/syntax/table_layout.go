package syntax

import (
	"cmp"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// partitionedBy reads a list of names and transforms, or else of new columns with their types.
func (p *parser) partitionedBy(table *CreateTable) {
	at, before := p.here(), len(table.Schema)
	p.expect("(")
	items := 0
	for ok := true; ok; ok = p.accept(",") {
		switch items++; {
		case p.sees("BUCKET", "("):
			p.setBuckets(table, p.bucketTransform())
		case p.peek(1).key == "(", p.peek(1).key == ".":
			name := p.name()
			p.raise(name.At, diag.UnsupportedPartitionTransform.With(name.String()), "a table is partitioned by whole columns or by bucket(n, column), and not by %s", name)
		case p.peek(1).isName():
			table.PartitionedBy = append(table.PartitionedBy, p.tableColumn(table))
		default:
			table.PartitionedBy = append(table.PartitionedBy, p.ident())
		}
	}
	p.expect(")")
	if typed := len(table.Schema) - before; typed > 0 && typed < items {
		p.failAt(at.At, "PARTITIONED BY gives a type for each of its columns, or for none")
	}
}

func (p *parser) bucketTransform() *Buckets {
	buckets := &Buckets{Place: p.here()}
	p.expect("BUCKET", "(")
	buckets.Count = p.count()
	p.expect(",")
	buckets.Columns = list(p, p.ident)
	p.expect(")")
	return buckets
}

func (p *parser) clusteredBy(at Place) *Buckets {
	buckets := &Buckets{Place: at, Columns: parenList(p, p.ident)}
	if p.accept("SORTED", "BY") {
		buckets.SortedBy = parenList(p, func() Ident {
			column := p.ident()
			if p.acceptAny("ASC", "DESC") == "DESC" {
				p.failAt(column.At, "buckets are sorted only in ascending order")
			}
			return column
		})
	}
	p.expect("INTO")
	buckets.Count = p.count()
	p.expect("BUCKETS")
	return buckets
}

func (p *parser) setBuckets(table *CreateTable, buckets *Buckets) {
	if table.Buckets != nil {
		p.raise(buckets.At, diag.MultipleBucketTransforms.With(), "a table has only one set of buckets")
	}
	table.Buckets = buckets
}

func (p *parser) storedAs(table *CreateTable) {
	table.Hive = cmp.Or(table.Hive, &HiveFormat{})
	if !p.accept("INPUTFORMAT") {
		table.Format = strings.ToLower(p.ident().Name)
		return
	}
	table.Hive.Input = p.str()
	p.expect("OUTPUTFORMAT")
	table.Hive.Output = p.str()
}

func (p *parser) rowFormat(table *CreateTable) {
	table.Hive = cmp.Or(table.Hive, &HiveFormat{})
	if p.expectAny("SERDE", "DELIMITED") == "SERDE" {
		table.Hive.Serde = p.str()
		if p.accept("WITH", "SERDEPROPERTIES") {
			table.Options = append(table.Options, p.properties()...)
		}
		return
	}
	table.Hive.Delimited = true
	for _, words := range []string{"FIELDS TERMINATED BY", "ESCAPED BY", "COLLECTION ITEMS TERMINATED BY", "MAP KEYS TERMINATED BY", "LINES TERMINATED BY", "NULL DEFINED AS"} {
		if p.accept(strings.Fields(words)...) {
			p.str()
		}
	}
}

// refuseHive fails at something of Hive's that Spark parses only to refuse.
func (p *parser) refuseHive(operation string) {
	p.raise(p.here().At, diag.InvalidStatementOrClause.With(operation), "Hive's %s is not supported, here or in Spark", operation)
}
