package syntax

import "slices"

// StorageClausesAt finds, in a statement that need not parse, the clauses around an offset that say how a query's rows are stored:
// those between the name of a CREATE TABLE or the path of an INSERT OVERWRITE DIRECTORY, and the query. Plain is what could stand there.
func StorageClausesAt(source Source, offset int) (clauses Span, plain string, found bool) {
	p := newParser(source)
	if p.err != nil {
		return clauses, "", false
	}
	seesQuery := func(ahead int) bool {
		for p.peek(ahead).key == "(" && ahead < 8 {
			ahead++
		}
		return slices.Contains([]string{"SELECT", "WITH", "FROM", "VALUES"}, p.peek(ahead).key) && p.peek(ahead+1).key != "SERDEPROPERTIES"
	}
	for p.peek(0).kind != tokenEnd && p.err == nil {
		switch here := source.Offset + p.peek(0).start; {
		case plain != "" && (seesQuery(0) || p.sees("AS") && seesQuery(1)):
			if clauses.End = here; clauses.Start <= offset && offset < clauses.End {
				return clauses, plain, true
			}
			plain = ""
		case p.at < 4 && p.token(0).key == "CREATE" && p.accept("TABLE"):
			p.accept("IF", "NOT", "EXISTS")
			p.name()
			clauses.Start, plain = source.Offset+p.peek(0).start, " USING delta "
		case p.sees("DIRECTORY") && p.peek(1).kind == tokenString:
			p.take()
			clauses.Start, plain = source.Offset+p.take().end, " USING parquet "
		default:
			p.take()
		}
	}
	return clauses, "", false
}
