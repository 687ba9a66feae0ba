package session

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/catalog/catalogfile"
)

// pairingCatalog gives a catalog file's table the rows of the table of its name, when a statement first mentions that.
// So a folder of many samples costs only those that are used.
type pairingCatalog struct {
	catalog.Catalog
	st *Statement
}

func (c pairingCatalog) Lookup(ctx context.Context, name catalog.Identifier, from catalog.Viewpoint) (*catalog.Table, error) {
	if err := c.st.pairSamples(ctx, catalogfile.ParseName(name.Last()).Last()); err != nil {
		return nil, err
	}
	return c.Catalog.Lookup(ctx, name, from)
}

func (s *Session) describedByName() map[string][]*catalog.Unreachable {
	if !s.options.Samples || len(s.described) == 0 {
		return nil
	}
	byName := map[string][]*catalog.Unreachable{}
	for _, t := range s.described {
		name := strings.ToLower(t.Name.Last())
		byName[name] = append(byName[name], t)
	}
	return byName
}

// pairSamples takes the described tables of one name, in whichever databases.
func (st *Statement) pairSamples(ctx context.Context, name string) error {
	s, key := st.session, strings.ToLower(name)
	s.mutex.Lock()
	namesakes := s.unpaired[key]
	delete(s.unpaired, key)
	s.mutex.Unlock()
	for _, described := range namesakes {
		data, err := st.dataFor(ctx, described, namesakes)
		if err == nil && data != nil {
			err = st.pair(ctx, described, data)
		}
		if err != nil {
			s.tables.Put(&catalog.Table{Name: described.Name, Kind: catalog.KindExternal, Temporary: true, Given: true, Fault: err})
		}
	}
	return ctx.Err()
}

// dataFor returns the table that has rows for a described one, or nil. If only one of the two names has a database, no other may fit.
func (st *Statement) dataFor(ctx context.Context, described *catalog.Unreachable, namesakes []*catalog.Unreachable) (*catalog.Table, error) {
	var loose []*catalog.Table
	for _, t := range st.session.tables.Tables() {
		isDescribed := slices.ContainsFunc(namesakes, func(other *catalog.Unreachable) bool { return other.Name.Equal(t.Name) })
		switch {
		case !t.Given || t.Kind == catalog.KindUnreachable || t.Fault != nil:
		case t.Name.Equal(described.Name):
			return t, nil
		case !isDescribed && len(t.Name) != len(described.Name) && strings.EqualFold(t.Name.Last(), described.Name.Last()):
			loose = append(loose, t)
		}
	}
	if len(loose) == 1 && len(namesakes) == 1 {
		return loose[0], nil
	} else if len(loose) > 0 {
		st.session.Warn(fmt.Sprintf("%s is not taken for a sample of %s, as other tables have that name too: if it is one, give it as --table %[2]s=PATH",
			loose[0].Name, described.Name))
	}
	stored, err := st.warehouse().Lookup(ctx, described.Name, st.Viewpoint())
	if stored == nil || stored.Kind == catalog.KindView {
		return nil, err
	}
	return stored, err
}

// pair has both names stand for one table: the described one with a sample, or the data if that is all there is to it.
func (st *Statement) pair(ctx context.Context, described *catalog.Unreachable, data *catalog.Table) error {
	files, err := data.Source.Open(ctx, st.Settings())
	if err != nil {
		return err
	}
	sampled, err := st.withSample(ctx, described, files)
	if err != nil {
		return err
	}
	tables, table := &st.session.tables, catalogfile.Described(sampled)
	_, keepsLog := files.(catalog.Logged)
	switch servesAsItIs := sampled.Sample != nil && sampled.Sample.Whole && (keepsLog || !data.Given || !saysMore(described, files)); {
	case servesAsItIs && !data.Given:
		tables.Remove(tables.Find(described.Name, st.Viewpoint()))
		return nil
	case servesAsItIs:
		renamed := *data
		renamed.Name, renamed.Alias = table.Name, table.Alias
		table = &renamed
	case data.Given:
		alike := *table
		alike.Name, alike.Alias = data.Name, data.Alias
		tables.Put(&alike)
	}
	tables.Put(table)
	return nil
}

// saysMore reports whether Spark would plan a described table otherwise than files with all its rows.
func saysMore(described *catalog.Unreachable, files catalog.Snapshot) bool {
	return described.PartitionedBy > 0 || described.Bucketing != nil || described.Analysis != nil || len(retyped(described, files)) > 0
}
