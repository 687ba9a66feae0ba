package physical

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
