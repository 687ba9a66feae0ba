package tenon_test

import (
	"database/sql"
	"os"
	"testing"

	"github.com/tenon-sql/tenon"
)

// Spark 4.1.2 wrote both files, and shredded them as it saw fit. Only its own schema says that the second has variants.
func TestShreddedVariantsAreJoined(t *testing.T) {
	engine := open(t, tenon.Options{})
	const shredded, unannotated = " FROM parquet.`testdata/variant/shredded.parquet`", " FROM parquet.`testdata/variant/unannotated.parquet`"
	expect(t, engine, `{"d":"2020-01-01","f":1.5,"g":1.0,"i":1,"l":[1,2],"n":"2020-01-01 01:02:03","o":true,"w":1234567890123456789012.5,"x":"AQ=="}|1577840523|1.5 (null)|(null)|2`,
		`SELECT regexp_replace(v::string, '"t":"[^"]*",', ''), v:t::bigint, n::string`+shredded+" WHERE k < 3 ORDER BY k")
	expect(t, engine, "OBJECT<d: DATE, f: FLOAT, g: DOUBLE, i: BIGINT, l: ARRAY<BIGINT>, n: TIMESTAMP_NTZ, o: BOOLEAN, t: TIMESTAMP, w: DECIMAL(23,1), x: BINARY>",
		"SELECT schema_of_variant_agg(v)"+shredded)
	expect(t, engine, `(null)|(null)|(null) {"A":"x","a":1,"l":[{"d":1.5},null]}|[{"d":1.5},null]|1 {"A":"y","a":"z","l":[]}|[]|z {"A":"z","a":null}|(null)|(null)`,
		"SELECT v::string, s.v::string, a[0]::string"+unannotated+" ORDER BY 1")
}

// checkVariantRecords passes one engine's variants to another as Arrow records.
func checkVariantRecords(t *testing.T, from, to *tenon.Engine) {
	records, err := from.Query(t.Context(), `SELECT v, array(v) AS a FROM VALUES (parse_json('{"b":[1.5],"a":"x"}')), (NULL) AS t(v)`)
	must(t, err)
	defer records.Release()
	must(t, to.AddRecords(t.Context(), "variants", records))
	expect(t, to, "(null)|(null)|7 x|1.5|7", "SELECT v:a::string, a[0]:b[0]::double, :a FROM variants ORDER BY 1", sql.Named("a", 7))
}

func TestVariantsPassAsRecords(t *testing.T) {
	checkVariantRecords(t, open(t, tenon.Options{}), open(t, tenon.Options{}))
}

func TestSparkTakesAndGivesVariants(t *testing.T) {
	address := os.Getenv("TENON_TEST_REMOTE")
	if address == "" {
		t.Skip("needs a Spark Connect server: set TENON_TEST_REMOTE")
	}
	local, remote := open(t, tenon.Options{}), open(t, tenon.Options{Remote: address})
	checkVariantRecords(t, local, remote)
	checkVariantRecords(t, remote, local)
}
