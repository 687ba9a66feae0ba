// Package csv holds the functions that read and write a record of CSV.
package csv

import (
	"cmp"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/textual"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Functions lists them.
func Functions() []expr.Scalar {
	return []expr.Scalar{
		{Usage: "from_csv(csv, schema[, options])", Summary: "A struct of a schema such as 'a INT, b STRING'. A field that does not suit it is NULL.",
			Resolve: resolveFromCSV, Kernel: textual.Format(newDecoder).Kernel},
		{Usage: "to_csv(struct[, options])", Summary: "A struct as a record of CSV.", Resolve: resolveToCSV, Kernel: toCSV, Traits: logical.Safe | logical.MayBeNull},
		{Usage: "schema_of_csv(csv[, options])", Summary: "The schema of a constant record, for from_csv.", Resolve: textual.Inferring("csv", infer)},
	}
}

// dialect is the punctuation that both reading and writing have options for.
type dialect struct {
	separator string
	// These are 0 if there is none.
	quote, escape, escapeOfEscape, comment byte
	null                                   string
}

func dialectOf(o *textual.Options) dialect {
	d := dialect{
		separator: separatorOf(o), null: o.Text("nullValue", ""),
		quote: character(o, "quote", '"'), escape: character(o, "escape", '\\'), comment: character(o, "comment", 0),
	}
	if d.escapeOfEscape = character(o, "charToEscapeQuoteEscaping", 0); d.escapeOfEscape == 0 && d.escape != d.quote {
		d.escapeOfEscape = d.escape
	}
	// These mean nothing for one record, but Spark checks them.
	o.Bool("header", false)
	o.Bool("inferSchema", false)
	return d
}

func character(o *textual.Options, name string, fallback byte) byte {
	text := o.Text(name, string(fallback))
	o.Require(len(text) <= 1, name, "is not one ASCII character")
	return (text + "\x00")[0]
}

// separatorOf reads escapes such as \t, which are hard to type as themselves.
func separatorOf(o *textual.Options) string {
	text, given := o.Lookup("sep", "delimiter")
	if !given {
		return ","
	}
	var separator []byte
	for at := 0; at < len(text); at++ {
		c := text[at]
		if c == '\\' {
			escape := text[at:min(at+2, len(text))]
			known := strings.IndexByte(`trbf"'\`, escape[len(escape)-1])
			if known < 0 || len(escape) < 2 {
				o.Fail(diag.InvalidDelimiterEscape.With(escape), `the separator has the unknown escape %s; write \\ for a backslash`, escape)
				return ","
			}
			c, at = "\t\r\b\f\"'\\"[known], at+1
		}
		separator = append(separator, c)
	}
	o.Require(text != "", "sep", "is empty")
	return cmp.Or(string(separator), ",")
}
