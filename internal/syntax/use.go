package syntax

// Use is USE [DATABASE | SCHEMA | NAMESPACE] name, or SET CATALOG name.
type Use struct {
	Place
	Name *Name
	// Catalog says that the name can only be a catalog's.
	Catalog bool
}

func (*Use) statement() {}

func (p *parser) use() Statement {
	use := &Use{Place: p.here(), Catalog: p.accept("SET", "CATALOG")}
	if use.Catalog && p.peek(0).kind == tokenString {
		use.Name = &Name{Place: p.here(), Parts: []string{p.str()}}
		return use
	}
	if !use.Catalog && p.accept("USE") && p.peek(1).isName() {
		p.acceptAny("DATABASE", "SCHEMA", "NAMESPACE")
	}
	use.Name = p.name()
	return use
}
