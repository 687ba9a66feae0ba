package catalog

import (
	"slices"
	"strings"
)

// The names that Spark reserves.
const (
	SessionCatalog = "spark_catalog"
	// GlobalDatabase holds the global temporary views.
	GlobalDatabase  = "global_temp"
	DefaultDatabase = "default"
)

// Viewpoint is where a name is written, which decides what it stands for.
type Viewpoint struct {
	// Database is the current one.
	Database      string
	CaseSensitive bool
	// Lasting is set in a stored view or function, which sees nothing that SQL made temporary.
	Lasting bool
}

// Fold spells a name as a catalog keeps it: in lower case, unless case counts.
func (v Viewpoint) Fold(name ...string) Identifier {
	folded := slices.Clone(name)
	for i, part := range folded {
		if !v.CaseSensitive {
			folded[i] = strings.ToLower(part)
		}
	}
	return folded
}

// WithoutCatalog folds a name, and drops the session's catalog from the front of one that goes on after it.
func (v Viewpoint) WithoutCatalog(name ...string) Identifier {
	if len(name) > 1 && strings.EqualFold(name[0], SessionCatalog) {
		name = name[1:]
	}
	return v.Fold(name...)
}

// Qualify returns the database and the name of a lasting table or function, folded. It returns nil if the name
// has too many parts, or too few after the catalog's.
func (v Viewpoint) Qualify(name Identifier) Identifier {
	if len(name) == 1 {
		return v.Fold(v.Database, name[0])
	}
	if name = v.WithoutCatalog(name...); len(name) == 2 {
		return name
	}
	return nil
}

// InCatalog returns a lasting object's name in full, as Spark's messages spell it.
func (id Identifier) InCatalog() Identifier { return append(Identifier{SessionCatalog}, id...) }
