package syntax

// Piped is the left side of a |>. What follows sees its columns under their table names, but none that it has dropped,
// and adds no call to its select list.
type Piped struct {
	Tag
	Input Node
	// OwnWindows counts the innermost named windows, which are those of the operator that follows and do not reach in here.
	OwnWindows int
	// Uncorrelated says that the operator is a WHERE, an order or a limit, under which Spark takes no column of an enclosing query.
	Uncorrelated bool
}

// PipeProject is |> SELECT, EXTEND or SET: a Project that may not aggregate.
type PipeProject struct {
	Project
	// Operator is the keyword. Under SET the items are a * and one value, which takes the place of the column that its alias names.
	Operator string
}

// PipeAggregate is |> AGGREGATE. It yields its keys and then its items. A key that is a number with no alias counts into the input's columns.
type PipeAggregate struct {
	Tag
	Input       Node
	Keys, Items []SelectItem
}

// Source returns the table, alias, join or set operation that the last unbroken run of operators starts from.
func (p *Piped) Source() Node {
	for node := p.Input; ; {
		switch n := node.(type) {
		case *Piped:
			node = n.Input
		case *PipeProject:
			node = n.Input
		case *PipeAggregate:
			node = n.Input
		case *Project:
			node = n.Input
		case *Filter:
			node = n.Input
		case *Distinct:
			node = n.Input
		case *Hinted:
			node = n.Input
		case *WithWindows:
			node = n.Input
		case *Repartition:
			node = n.Input
		case *Sort:
			node = n.Input
		case *Offset:
			node = n.Input
		case *Limit:
			node = n.Input
		default:
			return node
		}
	}
}
