package syntax

import (
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// Cache is CACHE TABLE.
type Cache struct {
	Place
	Name *Name
	Lazy bool
	// Nowhere says that the storage level is NONE, so that nothing is kept.
	Nowhere bool
	// View is the temporary view that AS query makes, or nil.
	View *CreateView
}

// Uncache is UNCACHE TABLE, or with no name CLEAR CACHE.
type Uncache struct {
	Place
	Name     *Name
	IfExists bool
}

// Refresh is REFRESH TABLE, or with no name the REFRESH of a path.
type Refresh struct {
	Place
	Name *Name
	Path string
}

// Analyze is ANALYZE TABLE, or with no table ANALYZE TABLES.
type Analyze struct {
	Place
	Table, Database    *Name
	Partition          *PartitionSpec
	NoScan, AllColumns bool
	Columns            []Ident
}

func (*Cache) statement()   {}
func (*Uncache) statement() {}
func (*Refresh) statement() {}
func (*Analyze) statement() {}

var storageLevels = []string{
	"NONE", "DISK_ONLY", "DISK_ONLY_2", "DISK_ONLY_3", "MEMORY_ONLY", "MEMORY_ONLY_2", "MEMORY_ONLY_SER", "MEMORY_ONLY_SER_2",
	"MEMORY_AND_DISK", "MEMORY_AND_DISK_2", "MEMORY_AND_DISK_SER", "MEMORY_AND_DISK_SER_2", "OFF_HEAP",
}

func (p *parser) cache() Statement {
	cache := &Cache{Place: p.here()}
	p.take()
	cache.Lazy = p.accept("LAZY")
	p.expect("TABLE")
	if cache.Name = p.name(); p.accept("OPTIONS") {
		for _, option := range p.properties() {
			if !strings.EqualFold(option.Key, "storageLevel") {
				continue
			}
			if cache.Nowhere = strings.EqualFold(option.Value, "NONE"); !slices.Contains(storageLevels, strings.ToUpper(option.Value)) {
				p.failAt(option.At, "%q is not a storage level, as MEMORY_AND_DISK is", option.Value)
			}
		}
	}
	if p.sees("AS") || p.queryAt(p.at) {
		cache.View = &CreateView{Place: cache.Place, Name: cache.Name, Temporary: true, ViewQuery: p.viewQuery()}
	}
	return cache
}

func (p *parser) uncache() Statement {
	at := p.here()
	if p.accept("CLEAR") {
		p.expect("CACHE")
		return &Uncache{Place: at}
	}
	p.expect("UNCACHE", "TABLE")
	return &Uncache{Place: at, IfExists: p.accept("IF", "EXISTS"), Name: p.name()}
}

func (p *parser) refresh() Statement {
	refresh := &Refresh{Place: p.here()}
	switch {
	case p.peek(2).isName() && p.accept("REFRESH", "TABLE"):
		refresh.Name = p.name()
		return refresh
	case p.peek(1).kind == tokenString:
		p.take()
		refresh.Path = p.str()
	default:
		if refresh.Path = p.restAfterWord(); strings.ContainsAny(refresh.Path, " \t\r\n") {
			p.failAt(refresh.At, "write REFRESH TABLE and a name, or REFRESH and a path in quotes")
		}
	}
	if refresh.Path == "" {
		p.failAt(refresh.At, "REFRESH needs TABLE and a name, or a path")
	}
	return refresh
}

func (p *parser) analyze() Statement {
	analyze := &Analyze{Place: p.here()}
	p.take()
	if p.expectAny("TABLE", "TABLES") == "TABLE" {
		analyze.Table, analyze.Partition = p.name(), p.openPartitionSpec()
	} else {
		analyze.Database = p.inDatabase()
	}
	p.expect("COMPUTE", "STATISTICS")
	switch {
	case p.accept("NOSCAN"):
		analyze.NoScan = true
	case analyze.Table != nil && p.accept("FOR"):
		analyze.AllColumns = p.accept("ALL")
		if p.expect("COLUMNS"); !analyze.AllColumns {
			analyze.Columns = list(p, p.ident)
		}
	case p.peek(0).isName() && !p.sees("FOR"):
		word := p.ident()
		p.raise(word.At, diag.AnalyzeUnexpectedNoscan.With(strings.ToUpper(word.Name)), "expected NOSCAN, FOR COLUMNS or nothing in place of %s", word.Name)
	}
	return analyze
}
