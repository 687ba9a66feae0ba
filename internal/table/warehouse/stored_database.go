package warehouse

import (
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

type storedDatabase struct {
	Location   storedPlace       `json:"location"`
	Comment    string            `json:"comment,omitempty"`
	Owner      string            `json:"owner,omitempty"`
	Properties map[string]string `json:"properties,omitempty"`
}

func storeDatabase(d *catalog.Database, site *storage.Site) storedDatabase {
	return storedDatabase{places{site: site}.store(d.Location), d.Comment, d.Owner, d.Properties}
}

func (s storedDatabase) load(name string, site *storage.Site) (*catalog.Database, error) {
	location, err := places{site: site}.load(s.Location)
	return &catalog.Database{Name: name, Location: location, Comment: s.Comment, Owner: s.Owner, Properties: s.Properties}, err
}
