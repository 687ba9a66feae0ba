package syntax

func (p *parser) create() Statement {
	at := p.here()
	p.take()
	replace := p.accept("OR", "REPLACE")
	global := p.accept("GLOBAL")
	temporary := p.acceptAny("TEMP", "TEMPORARY") != ""
	if global && !temporary {
		p.unexpected("TEMPORARY")
	}
	external := p.accept("EXTERNAL")
	kind := p.objectKind("CREATE", "TABLE", "VIEW")
	ifNotExists := p.accept("IF", "NOT", "EXISTS")
	if replace && ifNotExists {
		p.failAt(at.At, "OR REPLACE and IF NOT EXISTS cannot be used together")
	}
	name := p.name()
	switch {
	case kind == "TABLE":
		table := p.createTable(&CreateTable{Place: at, Name: name, Replace: replace, IfNotExists: ifNotExists, External: external})
		if temporary {
			return p.temporaryTable(table, global)
		}
		return table
	case p.sees("USING") || p.sees("(") && p.token(p.closer[p.at]+1).key == "USING":
		view := &CreateFileView{Place: at, Name: name, Replace: replace, Global: global}
		if p.sees("(") {
			view.Schema = parenList(p, p.field)
		}
		view.Schema = append(view.Schema, p.storage(&view.Storage, p.str)...)
		return view
	}
	return p.createView(&CreateView{Place: at, Name: name, Replace: replace, Temporary: temporary, Global: global, IfNotExists: ifNotExists})
}
