package warehouse

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Change is what one statement does to a warehouse. Its Contents show the descriptions that it has put and removed,
// but the files stay as they were until it is made.
type Change struct {
	Contents
	Files storage.Edit

	pending *layer
	// claims is read when it is first needed. spared says that one of them has kept a folder from being deleted.
	claims claims
	spared bool
}

// PutDatabase adds a database, or replaces its description.
func (c *Change) PutDatabase(d catalog.Database) {
	c.pending.entries[key{kind: databases, name: d.Name}] = entry{database: &d}
}

// RemoveDatabase removes only the database's own description.
func (c *Change) RemoveDatabase(name string) {
	c.pending.entries[key{kind: databases, name: name}] = entry{}
}

// PutTable adds a table or a view, or replaces its description. A change to a table's files puts the table too,
// so that readers see another revision.
func (c *Change) PutTable(t catalog.Table) {
	t.ID, t.Revision, t.Source = cmp.Or(t.ID, rand.Text()), t.Revision+1, nil
	c.pending.entries[key{tables, t.Name[0], t.Name[1]}] = entry{table: &t}
}

// RemoveTable removes only a description.
func (c *Change) RemoveTable(name catalog.Identifier) {
	c.pending.entries[key{tables, name[0], name[1]}] = entry{}
}

// PutFunction adds or replaces a function.
func (c *Change) PutFunction(f catalog.Function) {
	c.pending.entries[key{functions, f.Name[0], f.Name[1]}] = entry{function: &f}
}

// RemoveFunction removes a function.
func (c *Change) RemoveFunction(name catalog.Identifier) {
	c.pending.entries[key{functions, name[0], name[1]}] = entry{}
}

// ErrGone is in the failure of Current. It follows the table's name.
var ErrGone = errors.New("was dropped, renamed or replaced while this statement ran")

// Current returns the present description of a table that was looked up earlier. It fails if the table has gone.
func (c Contents) Current(seen *catalog.Table) (*catalog.Table, error) {
	now, err := c.Table(seen.Name)
	if err == nil && (now == nil || now.ID != seen.ID) {
		err = fmt.Errorf("the table %s %w", seen.Name, ErrGone)
	}
	return now, err
}
