package syntax

import "github.com/tenon-sql/tenon/internal/base/diag"

// Describe is DESCRIBE of a query, or of a table, one of its partitions or one of its columns.
type Describe struct {
	Place
	Table          *Name
	Query          *Query
	Partition      *PartitionSpec
	Column         *Name
	Extended, JSON bool
}

// DescribeDetail is Delta's DESCRIBE DETAIL.
type DescribeDetail struct {
	Place
	Table *Name
}

// DescribeDatabase is DESCRIBE DATABASE, SCHEMA or NAMESPACE.
type DescribeDatabase struct {
	Place
	Name     *Name
	Extended bool
}

// ShowKind says what a Show lists.
type ShowKind uint8

// The things that SHOW lists. Those from ShowColumns on are of one table.
const (
	ShowTables ShowKind = iota
	ShowViews
	ShowTableExtended
	ShowDatabases
	ShowCatalogs
	ShowCurrentNamespace
	ShowColumns
	ShowPartitions
	ShowProperties
	ShowCreateTable
)

// Show is any SHOW but that of functions. What the statement does not give is nil.
type Show struct {
	Place
	Kind            ShowKind
	Database, Table *Name
	// Pattern uses * for any text and | between alternatives. It is "*" when the statement gives none.
	Pattern   string
	Partition *PartitionSpec
	// Key is the one property that is wanted.
	Key     *string
	AsSerde bool
}

func (*Describe) statement()         {}
func (*DescribeDetail) statement()   {}
func (*DescribeDatabase) statement() {}
func (*Show) statement()             {}

func (p *parser) describe() Statement {
	d := &Describe{Place: p.here()}
	p.take()
	if p.queryAt(p.at+1) && p.accept("QUERY") || !p.sees("TABLE") && p.queryAt(p.at) {
		d.Query = p.query()
		return d
	}
	if p.seesBeforeTable("HISTORY") {
		return p.describeHistory(d.Place)
	}
	if p.seesBeforeTable("DETAIL") {
		p.take()
		return &DescribeDetail{Place: d.Place, Table: p.nameOrDeltaPath()}
	}
	// Each of these words is the name itself if no other follows.
	before := func(words ...string) bool { return p.peek(1).isName() && p.acceptAny(words...) != "" }
	if before(databaseWords...) {
		return &DescribeDatabase{Place: d.Place, Extended: before("EXTENDED"), Name: p.name()}
	}
	before("TABLE")
	d.Extended, d.Table, d.Partition = before("EXTENDED", "FORMATTED"), p.tableName(), p.partitionSpec()
	if p.peek(0).isName() && !p.sees("AS", "JSON") {
		d.Column = p.name()
	}
	switch d.JSON = p.accept("AS", "JSON"); {
	case d.JSON && !d.Extended:
		p.raise(d.At, diag.DescribeJSONNotExtended.With(d.Table.String()), "AS JSON needs DESCRIBE EXTENDED")
	case d.Column != nil && d.JSON:
		p.raise(d.Column.At, diag.DescribeColumnAsJSON.With(), "one column cannot be described AS JSON")
	case d.Column != nil && d.Partition != nil:
		p.raise(d.Column.At, diag.DescribeColumnOfPartition.With(), "describe either a partition or a column")
	}
	return d
}

func (p *parser) show() Statement {
	show := &Show{Place: p.here(), Pattern: "*"}
	p.take()
	switch p.objectKind("SHOW", "TABLES", "VIEWS", "TABLE", "DATABASES", "SCHEMAS", "NAMESPACES", "CATALOGS", "CURRENT", "COLUMNS", "PARTITIONS", "TBLPROPERTIES", "CREATE") {
	case "TABLES":
		p.listing(show, ShowTables)
	case "VIEWS":
		p.listing(show, ShowViews)
	case "DATABASES", "SCHEMAS", "NAMESPACES":
		p.listing(show, ShowDatabases)
	case "CATALOGS":
		show.Kind, show.Pattern = ShowCatalogs, p.showPattern()
	case "TABLE":
		p.expect("EXTENDED")
		show.Kind, show.Database = ShowTableExtended, p.inDatabase()
		p.expect("LIKE")
		show.Pattern, show.Partition = p.str(), p.partitionSpec()
	case "CURRENT":
		p.expectAny(databaseWords...)
		show.Kind = ShowCurrentNamespace
	case "COLUMNS":
		p.expectAny("FROM", "IN")
		show.Kind, show.Table, show.Database = ShowColumns, p.name(), p.inDatabase()
	case "PARTITIONS":
		show.Kind, show.Table, show.Partition = ShowPartitions, p.name(), p.partitionSpec()
	case "TBLPROPERTIES":
		if show.Kind, show.Table = ShowProperties, p.name(); p.accept("(") {
			show.Key = new(p.optionKey().Key)
			p.expect(")")
		}
	case "CREATE":
		p.expect("TABLE")
		show.Kind, show.Table, show.AsSerde = ShowCreateTable, p.name(), p.accept("AS", "SERDE")
	}
	return show
}

func (p *parser) listing(show *Show, kind ShowKind) {
	show.Kind, show.Database, show.Pattern = kind, p.inDatabase(), p.showPattern()
}

// inDatabase reads FROM or IN and a name, or returns nil.
func (p *parser) inDatabase() *Name {
	if p.acceptAny("FROM", "IN") == "" {
		return nil
	}
	return p.name()
}

func (p *parser) showPattern() string {
	if p.accept("LIKE") || p.peek(0).kind == tokenString || p.peek(0).isName() {
		return p.optionKey().Key
	}
	return "*"
}
