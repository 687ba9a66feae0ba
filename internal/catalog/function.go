package catalog

// Function describes a stored function. It never changes once a catalog has it.
type Function struct {
	// Name has the database and the function's own.
	Name Identifier
}
