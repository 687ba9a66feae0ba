package syntax

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// CreateTable is CREATE TABLE, with a schema, a query, another table to be like, or a location.
type CreateTable struct {
	Place
	Storage
	Name                           *Name
	Replace, IfNotExists, External bool
	// MustExist is set, with Replace, by REPLACE TABLE.
	MustExist bool
	// Schema ends with the columns that PARTITIONED BY gave a type. Defaults goes by a column's position in it.
	Schema   []types.Field
	Defaults map[int]*Written
	Like     *Name
	Query    *Query

	// Hive is set by STORED AS or ROW FORMAT.
	Hive       *HiveFormat
	Buckets    *Buckets
	ClusterBy  []*Name
	Comment    string
	Properties []Option
	// Collation is what follows DEFAULT COLLATION, or zero.
	Collation types.Collation
}

// HiveFormat has the classes that a table's clauses name, if any. SERDEPROPERTIES are among the table's options.
type HiveFormat struct {
	Serde, Input, Output string
	Delimited            bool
}

// Buckets is CLUSTERED BY, or the transform bucket in PARTITIONED BY.
type Buckets struct {
	Place
	Count             int
	Columns, SortedBy []Ident
}

func (*CreateTable) statement() {}

func (p *parser) createTable(table *CreateTable) *CreateTable {
	if p.accept("LIKE") {
		table.Like = p.name()
	} else if p.sees("(") && !p.seesSubquery() {
		parenList(p, func() Ident { return p.tableColumn(table) })
	}
	for seen := map[string]bool{}; ; {
		p.refuseClone()
		at, clause := p.here(), p.tableClause(table)
		if clause == "" {
			break
		} else if seen[clause] {
			p.raise(at.At, diag.DuplicateClauses.With(clause), "%s is given twice", clause)
		}
		if seen[clause] = true; seen["USING"] && table.Hive != nil {
			p.raise(at.At, diag.InvalidStatementOrClause.With("CREATE TABLE ... USING ... "+clause), "a table has USING or Hive's STORED AS and ROW FORMAT, but not both")
		}
	}
	if table.Like == nil && (p.accept("AS") || p.queryAt(p.at)) {
		if table.Schema != nil {
			p.failAt(table.At, "CREATE TABLE AS takes its columns from the query, so it cannot list them")
		}
		table.Query = p.query()
	}
	switch {
	case table.ClusterBy != nil && table.Buckets != nil:
		p.raise(table.At, diag.ClusterByWithBuckets.With(), "a table has CLUSTER BY or buckets, but not both")
	case table.ClusterBy != nil && table.PartitionedBy != nil:
		p.raise(table.At, diag.ClusterByWithPartitions.With(), "a table has CLUSTER BY or PARTITIONED BY, but not both")
	}
	return table
}

func (p *parser) replaceTable() Statement {
	at := p.here()
	p.expect("REPLACE", "TABLE")
	return p.createTable(&CreateTable{Place: at, Name: p.name(), Replace: true, MustExist: true})
}

func (p *parser) refuseClone() {
	if p.sees("CLONE") || p.sees("SHALLOW", "CLONE") || p.sees("DEEP", "CLONE") {
		p.fail("Delta's CLONE is not supported: copy the rows with CREATE TABLE AS")
	}
}

// tableColumn adds a column to the table's schema.
func (p *parser) tableColumn(table *CreateTable) Ident {
	if p.seesTableConstraint() {
		p.refuseForTable(table.Name, "CONSTRAINT")
	}
	name := p.ident()
	column := p.columnAfter(name, table.Name, func(clause string) diag.Condition { return diag.CreateColumnClauseTwice.With(name.Name, clause) })
	if column.Default != nil {
		if table.Defaults == nil {
			table.Defaults = map[int]*Written{}
		}
		table.Defaults[len(table.Schema)] = column.Default
	}
	table.Schema = append(table.Schema, column.Field)
	return name
}

// tableClause reads a clause and returns its name, or returns "" if none comes next.
func (p *parser) tableClause(table *CreateTable) string {
	switch at := p.here(); {
	case p.accept("USING"):
		table.Format = strings.ToLower(p.name().String())
		return "USING"
	case p.accept("LOCATION"):
		table.Location = p.tableLocation()
		return "LOCATION"
	case p.accept("TBLPROPERTIES"):
		table.Properties = p.refuseReservedProperties(p.properties())
		return "TBLPROPERTIES"
	case p.accept("STORED", "AS"):
		p.storedAs(table)
		return "STORED AS"
	case p.accept("ROW", "FORMAT"):
		p.rowFormat(table)
		return "ROW FORMAT"
	case p.sees("STORED", "BY"), p.sees("SKEWED", "BY"):
		p.refuseHive(p.peek(0).key + " BY")
	case table.Like != nil:
		return ""
	case p.accept("OPTIONS"):
		table.Options = append(table.Options, parenList(p, p.computedOption)...)
		return "OPTIONS"
	case p.accept("COMMENT"):
		table.Comment = p.str()
		return "COMMENT"
	case p.accept("PARTITIONED", "BY"):
		p.partitionedBy(table)
		return "PARTITIONED BY"
	case p.accept("CLUSTERED", "BY"):
		p.setBuckets(table, p.clusteredBy(at))
		return "CLUSTERED BY"
	case p.accept("CLUSTER", "BY"):
		table.ClusterBy = parenList(p, p.name)
		return "CLUSTER BY"
	case p.accept("DEFAULT", "COLLATION"):
		table.Collation = p.collation()
		return "DEFAULT COLLATION"
	}
	return ""
}

// temporaryTable gives the view that is Spark's meaning of CREATE TEMPORARY TABLE.
func (p *parser) temporaryTable(table *CreateTable, global bool) Statement {
	switch {
	case table.IfNotExists:
		p.raise(table.At, diag.InvalidStatementOrClause.With("CREATE TEMPORARY TABLE ... IF NOT EXISTS"), "a temporary table takes no IF NOT EXISTS")
	case table.Query != nil, table.Like != nil, table.Format == "", table.Hive != nil:
		p.failAt(table.At, "a temporary table only names files, with USING and a path: write CREATE TEMPORARY VIEW, or drop TEMPORARY")
	}
	if !table.Collation.IsBinary() {
		p.failAt(table.At, "DEFAULT COLLATION is not supported for a temporary table: write COLLATE on its columns")
	}
	for _, option := range table.Options {
		if option.Computed != nil {
			p.failAt(option.At, "an option of a temporary table must be a string")
		}
	}
	return &CreateFileView{Place: table.Place, Storage: table.Storage, Name: table.Name, Replace: table.Replace, Global: global, Schema: table.Schema}
}

// QueryOfTable returns the query TABLE name.
func QueryOfTable(name *Name) *Query {
	return &Query{Place: name.Place, Root: selectAll(Tag{Place: name.Place}, tableCalled(name))}
}
