package warehouse

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/collation"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

type storedTable struct {
	Kind             string            `json:"kind"`
	ID               string            `json:"id"`
	Revision         int64             `json:"revision"`
	Created          time.Time         `json:"created,omitzero"`
	Owner            string            `json:"owner,omitempty"`
	Comment          string            `json:"comment,omitempty"`
	Properties       map[string]string `json:"properties,omitempty"`
	Columns          []storedColumn    `json:"columns,omitempty"`
	Collation        string            `json:"collation,omitempty"`
	View             *storedView       `json:"view,omitempty"`
	Format           string            `json:"format,omitempty"`
	Hive             bool              `json:"hive,omitempty"`
	Options          map[string]string `json:"options,omitempty"`
	Location         storedPlace       `json:"location,omitzero"`
	LocationGuessed  bool              `json:"location_guessed,omitempty"`
	Buckets          *storedBuckets    `json:"buckets,omitempty"`
	Analysis         *storedAnalysis   `json:"analysis,omitempty"`
	OrderVaries      bool              `json:"order_varies,omitempty"`
	PartitionColumns int               `json:"partition_columns,omitempty"`
	Partitions       []storedPartition `json:"partitions,omitempty"`
}

type storedBuckets struct {
	Count    int      `json:"count"`
	Columns  []string `json:"columns"`
	SortedBy []string `json:"sorted_by,omitempty"`
}

type storedPartition struct {
	Values   []string        `json:"values"`
	Folder   string          `json:"folder,omitempty"`
	Location *storedPlace    `json:"location,omitempty"`
	Analysis *storedAnalysis `json:"analysis,omitempty"`
}

var kindNames = []string{catalog.KindManaged: "managed", catalog.KindExternal: "external", catalog.KindView: "view"}

func placesOf(t *catalog.Table, site *storage.Site) places {
	if t.Kind == catalog.KindManaged {
		return places{site, t.ID}
	}
	return places{site: site}
}

// storeTable refuses what load would.
func storeTable(t *catalog.Table, site *storage.Site) (*storedTable, error) {
	if int(t.Kind) >= len(kindNames) {
		return nil, errors.New("it has no rows to keep")
	}
	places := placesOf(t, site)
	s := &storedTable{
		Kind: kindNames[t.Kind], ID: t.ID, Revision: t.Revision, Created: t.Created.UTC(), Owner: t.Owner, Comment: t.Comment,
		Properties: t.Properties, Columns: storeColumns(t.Columns), Format: t.Format, Options: t.Options, Location: places.store(t.Location),
		Analysis: storeAnalysis(t.Analysis), OrderVaries: t.OrderVaries, Hive: t.Hive, PartitionColumns: t.PartitionColumns,
		LocationGuessed: t.LocationGuessed,
	}
	if t.Collation != 0 {
		s.Collation = t.Collation.String()
	}
	if t.View != nil {
		s.View = storeView(t.View)
	}
	if b := t.Buckets; b != nil {
		s.Buckets = &storedBuckets{b.Count, b.Columns, b.SortedBy}
	}
	s.Partitions = convert(t.Partitions, func(p catalog.Partition) storedPartition {
		stored := storedPartition{Values: p.Values, Folder: p.Folder, Analysis: storeAnalysis(p.Analysis)}
		if p.Location != "" {
			stored.Location = new(places.store(p.Location))
		}
		return stored
	})
	_, err := s.load(t.Name, site)
	return s, err
}

// marshal gives each partition one line, as there may be a great many.
func (s storedTable) marshal() ([]byte, error) {
	partitions := s.Partitions
	s.Partitions = nil
	text, err := marshal(s, "  ")
	if err != nil || len(partitions) == 0 {
		return text, err
	}
	list, err := marshal(partitions, "")
	if err != nil {
		return nil, err
	}
	// No string holds this, for its quotes would be escaped.
	list = bytes.ReplaceAll(list[1:len(list)-len("]\n")], []byte(`{"values":[`), []byte("\n    {\"values\":["))
	return slices.Concat(bytes.TrimSuffix(text, []byte("\n}\n")), []byte(",\n  \"partitions\": ["), list, []byte("\n  ]\n}\n")), nil
}

func (s *storedTable) load(name catalog.Identifier, site *storage.Site) (_ *catalog.Table, err error) {
	kind := slices.Index(kindNames, s.Kind)
	switch {
	case kind < 0 || s.ID == "":
		return nil, errors.New("it lacks an id, or a kind that is managed, external or view")
	case (catalog.Kind(kind) == catalog.KindView) != (s.View != nil):
		return nil, errors.New("a view, and only a view, must have a query")
	case s.PartitionColumns < 0 || s.PartitionColumns > len(s.Columns):
		return nil, errors.New("it has more partition columns than columns")
	case s.Buckets != nil && (s.Buckets.Count < 1 || len(s.Buckets.Columns) == 0):
		return nil, errors.New("its buckets lack a count or columns")
	}
	t := &catalog.Table{Name: name, Kind: catalog.Kind(kind), PartitionColumns: s.PartitionColumns}
	t.Storage = catalog.Storage{Format: s.Format, Options: s.Options}
	t.Stored = catalog.Stored{
		ID: s.ID, Revision: s.Revision, Comment: s.Comment, Owner: s.Owner, Properties: s.Properties, Created: s.Created,
		Analysis: s.Analysis.load(), OrderVaries: s.OrderVaries, Hive: s.Hive, LocationGuessed: s.LocationGuessed,
	}
	if b := s.Buckets; b != nil {
		t.Buckets = &catalog.Buckets{Count: b.Count, Columns: b.Columns, SortedBy: b.SortedBy}
	}
	if s.Collation != "" {
		c, known := collation.Parse(s.Collation)
		if !known {
			return nil, fmt.Errorf("%q is not a collation", s.Collation)
		}
		t.Collation = cmp.Or(c, types.StatedBinary)
	}
	if t.Columns, err = loadColumns(s.Columns); err != nil {
		return nil, err
	}
	if s.View != nil {
		return t, s.View.loadInto(t)
	}
	places := placesOf(t, site)
	if t.Location, err = places.load(s.Location); err != nil {
		return nil, err
	}
	t.Partitions, err = s.loadPartitions(places)
	return t, err
}

func (s *storedTable) loadPartitions(places places) (partitions []catalog.Partition, err error) {
	partitions = slices.Grow(partitions, len(s.Partitions))
	for i, stored := range s.Partitions {
		p := catalog.Partition{Values: stored.Values, Folder: stored.Folder, Analysis: stored.Analysis.load()}
		switch {
		case len(p.Values) != s.PartitionColumns || len(p.Values) == 0:
			err = errors.New("it does not have a value for each partition column")
		case i > 0 && slices.Compare(partitions[i-1].Values, p.Values) >= 0:
			err = errors.New("it is repeated or out of order")
		case (p.Folder != "" || stored.Location == nil) && (p.Folder == "." || !fs.ValidPath(p.Folder) || !filepath.IsLocal(p.Folder)):
			err = fmt.Errorf("%q does not lead to a folder inside the table's", p.Folder)
		case stored.Location != nil:
			p.Location, err = places.load(*stored.Location)
		}
		if err != nil {
			return nil, fmt.Errorf("partition %q: %w", p.Values, err)
		}
		partitions = append(partitions, p)
	}
	return partitions, nil
}
