package warehouse

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
)

// Contents is what a warehouse holds, for the length of a Read or a Change. Names are folded, and that of a table or
// a function has two parts. A description that is not there is nil.
type Contents struct {
	warehouse *Warehouse
	shelf     shelf
}

// Database returns a database. The default one is always there.
func (c Contents) Database(name string) (*catalog.Database, error) {
	found, err := c.shelf.get(key{kind: databases, name: name})
	if found.database == nil && err == nil && name == catalog.DefaultDatabase {
		return &catalog.Database{Name: name, Location: c.warehouse.root, Comment: "default database"}, nil
	}
	return found.database, err
}

// Databases lists the names in order.
func (c Contents) Databases() ([]string, error) {
	names, err := c.shelf.names(databases, "")
	if at, found := slices.BinarySearch(names, catalog.DefaultDatabase); !found {
		names = slices.Insert(names, at, catalog.DefaultDatabase)
	}
	return names, err
}

// FolderForDatabase returns the location of a database that names none.
func (c Contents) FolderForDatabase(name string) string { return c.warehouse.root + "/" + name + ".db" }

// Table returns a table or a view. It has no Source: that comes with Lookup.
func (c Contents) Table(name catalog.Identifier) (*catalog.Table, error) {
	found, err := c.shelf.get(key{tables, name[0], name[1]})
	return found.table, err
}

// Tables lists the names of a database's tables and views in order.
func (c Contents) Tables(database string) ([]string, error) { return c.shelf.names(tables, database) }

// Descriptions returns a database's tables and views in order.
func (c Contents) Descriptions(database string) (described []*catalog.Table, err error) {
	names, err := c.Tables(database)
	for _, name := range names {
		t, err := c.Table(catalog.Identifier{database, name})
		if err != nil {
			return nil, err
		} else if t != nil {
			described = append(described, t)
		}
	}
	return described, err
}

// Function returns a stored function.
func (c Contents) Function(name catalog.Identifier) (*catalog.Function, error) {
	found, err := c.shelf.get(key{functions, name[0], name[1]})
	return found.function, err
}

// Functions lists the names of a database's functions in order.
func (c Contents) Functions(database string) ([]string, error) {
	return c.shelf.names(functions, database)
}
