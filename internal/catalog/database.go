package catalog

// Database describes a database, which Spark also calls a schema or a namespace. It never changes once a catalog has it.
type Database struct {
	Name string
	// Location is the folder in which its managed tables get theirs.
	Location       string
	Comment, Owner string
	Properties     map[string]string
}

// FolderFor returns the location of a managed table.
func (d *Database) FolderFor(table string) string { return d.Location + "/" + table }
