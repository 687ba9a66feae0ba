package syntax

// RenameTable is ALTER TABLE or ALTER VIEW ... RENAME TO.
type RenameTable struct {
	Place
	Name, To *Name
	View     bool
}

// SetProperties is ALTER TABLE or ALTER VIEW ... SET or UNSET TBLPROPERTIES.
type SetProperties struct {
	Place
	Name       *Name
	View       bool
	Set, Unset []Option
}

// AlterTable is any other statement that changes a table without a query: TRUNCATE and REPAIR too.
type AlterTable struct {
	Place
	Name *Name
	// Operation names the statement as Spark's errors do.
	Operation string
	Action    TableAction
}

// TableAction is what an AlterTable does.
type TableAction interface{ tableAction() }

// Truncate is TRUNCATE TABLE. A nil Partition stands for all.
type Truncate struct{ Partition *PartitionSpec }

// Repair is REPAIR TABLE, or RECOVER PARTITIONS.
type Repair struct{ Add, Drop bool }

// SetComment is COMMENT ON TABLE.
type SetComment struct{ Text string }

// SetLocation is SET LOCATION, of the table if Partition is nil.
type SetLocation struct {
	Partition *PartitionSpec
	Location  string
}

// SetSerde is SET SERDE or SET SERDEPROPERTIES.
type SetSerde struct {
	Partition *PartitionSpec
	Serde     string
	Options   []Option
}

// ClusterBy is CLUSTER BY, with no columns for NONE.
type ClusterBy struct{ Columns []*Name }

// NeedsOtherCatalog is an action that Spark has only for tables that are more than files.
type NeedsOtherCatalog struct {
	// Feature names it, and Column is one that it needs the table to have, or nil.
	Feature string
	Column  *Name
	// Change is nil if Tenon cannot do it to a Delta table either.
	Change DefinitionChange
}

func (*RenameTable) statement()   {}
func (*SetProperties) statement() {}
func (*AlterTable) statement()    {}

func (*Truncate) tableAction()          {}
func (*Repair) tableAction()            {}
func (*SetComment) tableAction()        {}
func (*SetLocation) tableAction()       {}
func (*SetSerde) tableAction()          {}
func (*ClusterBy) tableAction()         {}
func (*NeedsOtherCatalog) tableAction() {}

func (p *parser) seesTableStatement() bool {
	return p.sees("ALTER", "TABLE") || p.sees("COMMENT", "ON", "TABLE") || p.sees("LOAD", "DATA") || p.seesAny("TRUNCATE", "MSCK", "REPAIR")
}

func (p *parser) tableStatement() Statement {
	alter := &AlterTable{Place: p.here()}
	switch {
	case p.sees("LOAD"):
		p.fail("Hive's LOAD DATA is not supported: write INSERT INTO table SELECT * FROM parquet.`path`")
	case p.accept("COMMENT", "ON", "TABLE"):
		comment := &SetComment{}
		alter.Name, alter.Operation, alter.Action = p.name(), "COMMENT ON TABLE", comment
		if p.expect("IS"); !p.accept("NULL") {
			comment.Text = p.str()
		}
	case p.accept("TRUNCATE"):
		p.expect("TABLE")
		alter.Name, alter.Operation = p.name(), "TRUNCATE TABLE"
		alter.Action = &Truncate{p.partitionSpec()}
	case p.accept("ALTER", "TABLE"):
		alter.Name = p.name()
		if shared := p.alterRelation(alter.Place, alter.Name, false); shared != nil {
			return shared
		}
		operation, action := p.tableAction(alter.Name)
		alter.Operation, alter.Action = "ALTER TABLE ... "+operation, action
	default:
		p.accept("MSCK")
		p.expect("REPAIR", "TABLE")
		alter.Name, alter.Operation = p.name(), "MSCK REPAIR TABLE"
		mode := p.acceptAny("ADD", "DROP", "SYNC")
		if mode != "" {
			p.expect("PARTITIONS")
		}
		alter.Action = &Repair{Add: mode != "DROP", Drop: mode == "DROP" || mode == "SYNC"}
	}
	return alter
}

// alterRelation reads what ALTER does to tables and views alike. It returns nil if something else comes next.
func (p *parser) alterRelation(at Place, name *Name, view bool) Statement {
	set := &SetProperties{Place: at, Name: name, View: view}
	switch {
	case p.accept("RENAME", "TO"):
		return &RenameTable{Place: at, Name: name, To: p.name(), View: view}
	case p.accept("SET", "TBLPROPERTIES"):
		set.Set = p.refuseReservedProperties(p.properties())
	case p.accept("UNSET", "TBLPROPERTIES"):
		p.accept("IF", "EXISTS") // Spark passes over a missing key either way
		set.Unset = p.refuseReservedProperties(parenList(p, p.optionKey))
	default:
		return nil
	}
	return set
}

func (p *parser) tableAction(table *Name) (operation string, _ TableAction) {
	partition := p.partitionSpec()
	switch {
	case p.accept("SET", "LOCATION"):
		return "SET LOCATION ...", &SetLocation{partition, p.tableLocation()}
	case p.sees("SET", "SERDE"), p.sees("SET", "SERDEPROPERTIES"):
		return "SET [SERDE|SERDEPROPERTIES]", p.setSerde(partition)
	case p.sees("SET", "FILEFORMAT"):
		p.refuseHive("ALTER TABLE SET FILEFORMAT")
	case p.seesAny("CLUSTERED", "SKEWED", "NOT", "EXCHANGE", "ARCHIVE", "UNARCHIVE", "TOUCH", "COMPACT", "CONCATENATE"), p.sees("SET", "SKEWED"):
		p.refuseHive("ALTER TABLE " + p.peek(0).key)
	case partition != nil:
		p.expect("RENAME", "TO")
		return "RENAME TO PARTITION", &RenamePartition{partition, p.neededPartitionSpec()}
	case p.accept("RECOVER", "PARTITIONS"):
		return "RECOVER PARTITIONS", &Repair{Add: true}
	case p.sees("ADD", "PARTITION"), p.sees("ADD", "IF"):
		return "ADD PARTITION ...", p.addPartitions()
	case p.sees("DROP", "PARTITION"), p.sees("DROP", "IF"):
		return "DROP PARTITION ...", p.dropPartitions()
	case p.accept("CLUSTER", "BY", "NONE"):
		return "CLUSTER BY", &ClusterBy{}
	case p.accept("CLUSTER", "BY"):
		return "CLUSTER BY", &ClusterBy{parenList(p, p.name)}
	case p.accept("DEFAULT", "COLLATION"):
		return "DEFAULT COLLATION", &SetCollation{p.collation()}
	}
	return p.columnAction(table)
}

func (p *parser) setSerde(partition *PartitionSpec) TableAction {
	set := &SetSerde{Partition: partition}
	if p.accept("SET", "SERDE") {
		set.Serde = p.str()
	}
	if set.Serde == "" && p.accept("SET", "SERDEPROPERTIES") || p.accept("WITH", "SERDEPROPERTIES") {
		set.Options = p.properties()
	}
	return set
}
