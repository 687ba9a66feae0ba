package syntax

// AddPartitions is ALTER TABLE ... ADD PARTITION.
type AddPartitions struct {
	IfNotExists bool
	Partitions  []NewPartition
}

// NewPartition is a PARTITION clause and its LOCATION, which may be empty.
type NewPartition struct {
	Spec     *PartitionSpec
	Location string
}

// DropPartitions is ALTER TABLE ... DROP PARTITION.
type DropPartitions struct {
	IfExists bool
	Specs    []*PartitionSpec
}

// RenamePartition is ALTER TABLE ... PARTITION ... RENAME TO PARTITION.
type RenamePartition struct{ From, To *PartitionSpec }

func (*AddPartitions) tableAction()   {}
func (*DropPartitions) tableAction()  {}
func (*RenamePartition) tableAction() {}

func (p *parser) neededPartitionSpec() *PartitionSpec {
	spec := p.partitionSpec()
	if spec == nil {
		p.unexpected("PARTITION (column = value)")
	}
	return spec
}

func (p *parser) addPartitions() TableAction {
	p.take()
	add := &AddPartitions{IfNotExists: p.accept("IF", "NOT", "EXISTS")}
	for ok := true; ok; ok = p.sees("PARTITION") {
		partition := NewPartition{Spec: p.neededPartitionSpec()}
		if p.accept("LOCATION") {
			partition.Location = p.tableLocation()
		}
		add.Partitions = append(add.Partitions, partition)
	}
	return add
}

func (p *parser) dropPartitions() TableAction {
	p.take()
	drop := &DropPartitions{IfExists: p.accept("IF", "EXISTS")}
	drop.Specs = list(p, p.neededPartitionSpec)
	p.accept("PURGE") // there is no trash to bypass
	return drop
}
