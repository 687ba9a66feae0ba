package physical

import "slices"

// Visit calls visit on a node, then on all under its inputs, and then on all in its subqueries.
func Visit(n Node, visit func(Node)) {
	visit(n)
	for _, input := range n.Inputs() {
		Visit(input, visit)
	}
	for _, subquery := range n.Subqueries() {
		Visit(subquery.Root, visit)
	}
}

// MapInputs returns a copy of n with f applied to its inputs, or n itself if none changed.
// f must keep the columns of the node that it is given.
func MapInputs(n Node, f func(Node) Node) Node {
	inputs := slices.Clone(n.Inputs())
	for i, input := range inputs {
		inputs[i] = f(input)
	}
	if slices.Equal(inputs, n.Inputs()) {
		return n
	}
	return n.withInputs(inputs)
}

// Each receiver is the copy.

func (n Scan) withInputs(inputs []Node) Node        { n.inputs = inputs; return &n }
func (n Filter) withInputs(inputs []Node) Node      { n.inputs = inputs; return &n }
func (n Project) withInputs(inputs []Node) Node     { n.inputs = inputs; return &n }
func (n Join) withInputs(inputs []Node) Node        { n.inputs = inputs; return &n }
func (n Aggregate) withInputs(inputs []Node) Node   { n.inputs = inputs; return &n }
func (n Expand) withInputs(inputs []Node) Node      { n.inputs = inputs; return &n }
func (n Sort) withInputs(inputs []Node) Node        { n.inputs = inputs; return &n }
func (n TopN) withInputs(inputs []Node) Node        { n.inputs = inputs; return &n }
func (n Limit) withInputs(inputs []Node) Node       { n.inputs = inputs; return &n }
func (n Window) withInputs(inputs []Node) Node      { n.inputs = inputs; return &n }
func (n Generate) withInputs(inputs []Node) Node    { n.inputs = inputs; return &n }
func (n Union) withInputs(inputs []Node) Node       { n.inputs = inputs; return &n }
func (n Shared) withInputs(inputs []Node) Node      { n.inputs = inputs; return &n }
func (n Gather) withInputs(inputs []Node) Node      { n.inputs = inputs; return &n }
func (n Recursion) withInputs(inputs []Node) Node   { n.inputs = inputs; return &n }
func (n Repartition) withInputs(inputs []Node) Node { n.inputs = inputs; return &n }
