package syntax

import "slices"

// Sketch is what the tokens of a statement tell, whether or not it parses.
type Sketch struct {
	// Verb is the first word, in upper case.
	Verb string
	// Target is the table or view that the statement makes or writes to, or nil. Replaces says that it has OR REPLACE.
	Target   []string
	Replaces bool
	// Selects says that it has a SELECT, or a quote that is never closed and may hide one.
	Selects bool
	// Joins counts the JOINs, the commas between relations, and what Spark makes joins of: IN, EXISTS, INTERSECT, EXCEPT and MERGE.
	Joins int
}

// SketchOf takes time in proportion to the text, however long that is.
func SketchOf(source Source) Sketch {
	s := Sketch{Target: targetIn(Mentions(source))}
	counter := joinCounter{levels: []level{{}}}
	inRights := false
	l := lexer{text: source.Text}
	for t := l.next(); t.kind != tokenEnd; t = l.next() {
		if t.kind == tokenComment {
			continue
		}
		if source.Dialect.classify(&t, source.Text[t.start:t.end]); s.Verb == "" {
			s.Verb, counter.levels[0].selects = t.key, t.key == "FROM"
			inRights = slices.Contains([]string{"GRANT", "REVOKE", "DENY"}, t.key)
		}
		if inRights = inRights && t.key != "TO" && t.key != "FROM" && t.kind != tokenUnclosed; inRights {
			continue
		}
		s.Selects = s.Selects || t.kind == tokenUnclosed || t.key == "SELECT" || t.key == "|>"
		s.Replaces = s.Replaces || t.key == "REPLACE" && !s.Selects
		counter.see(t.key)
	}
	s.Joins = counter.joins
	return s
}

func targetIn(mentions []Mention) []string {
	for i, m := range mentions {
		names := slices.Contains([]string{"TABLE", "VIEW", "INTO", "OVERWRITE", "UPDATE"}, m.After) || m.After == "EXISTS" && i < 9 || m.After == "FROM" && i == 2
		keyword := i+1 < len(mentions) && slices.Contains([]string{"TABLE", "IF", "LOCAL", "DIRECTORY", "INTO"}, mentions[i+1].After) && len(m.Parts) == 1
		if isLateral := m.After == "VIEW" && i > 0 && mentions[i-1].After == "LATERAL"; names && !keyword && !isLateral {
			return m.Parts
		}
	}
	return nil
}

type joinCounter struct {
	joins int
	// levels has one for the statement, and one for each open bracket.
	levels           []level
	last, beforeLast string
}

type level struct{ selects, inFrom bool }

func (c *joinCounter) see(key string) {
	if c.last == "." {
		key = ""
	}
	at := &c.levels[len(c.levels)-1]
	switch key {
	case "(":
		c.levels = append(c.levels, level{})
	case ")":
		c.levels = c.levels[:max(1, len(c.levels)-1)]
	case "SELECT":
		if *at = (level{selects: true}); c.last == "(" && (c.beforeLast == "IN" || c.beforeLast == "EXISTS") {
			c.joins++
		}
	case "FROM":
		at.inFrom = at.inFrom || at.selects && c.last != "DISTINCT"
	case "JOIN":
		c.joins++
	case ",":
		if at.inFrom {
			c.joins++
		}
	case "INTO":
		if c.last == "MERGE" {
			c.joins++
		}
	case "INTERSECT", "EXCEPT", "MINUS":
		if c.last != "*" {
			c.joins++
		}
	case "WHERE", "GROUP", "HAVING", "WINDOW", "QUALIFY", "ORDER", "SORT", "CLUSTER", "DISTRIBUTE", "LIMIT", "UNION", "VIEW", "VALUES", "INSERT", "|>":
		at.inFrom = false
	}
	c.last, c.beforeLast = key, c.last
}
