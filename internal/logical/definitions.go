package logical

// MapDefinitions returns n with f applied to the columns that n itself defines. Their uses stay as they are.
func MapDefinitions(n Node, f func(*Column) *Column) Node {
	output := n.Output()
	c := make(cloner, len(output))
	for _, column := range output {
		c[column] = f(column)
	}
	return c.redefine(n)
}
