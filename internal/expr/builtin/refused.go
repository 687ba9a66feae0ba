package builtin

import (
	"slices"
	"strings"
)

// Refusal is some of Spark's functions that Tenon lacks for one reason.
type Refusal struct {
	Needs string
	// Names are separated by spaces.
	Names string
}

// Refusals lists each function of Spark 4.1 that the registry lacks.
var Refusals = []Refusal{
	{"a JVM", "java_method reflect try_reflect"},
	{"Spark's Python workers", "python_worker_logs"},
	{"Avro", "from_avro schema_of_avro to_avro"},
	{"Protobuf", "from_protobuf to_protobuf"},
	{"geometry", "st_asbinary st_geogfromwkb st_geomfromwkb st_setsrid st_srid"},
	{"the binary form of a frequent-items sketch", "approx_top_k_accumulate approx_top_k_combine approx_top_k_estimate"},
	{"the binary form of an HLL sketch", "hll_sketch_agg hll_sketch_estimate hll_union hll_union_agg"},
	{"the binary form of a theta sketch",
		"theta_difference theta_intersection theta_intersection_agg theta_sketch_agg theta_sketch_estimate theta_union theta_union_agg"},
	{"the binary form of a KLL sketch",
		"kll_merge_agg_bigint kll_merge_agg_double kll_merge_agg_float kll_sketch_agg_bigint kll_sketch_agg_double kll_sketch_agg_float " +
			"kll_sketch_get_n_bigint kll_sketch_get_n_double kll_sketch_get_n_float " +
			"kll_sketch_get_quantile_bigint kll_sketch_get_quantile_double kll_sketch_get_quantile_float " +
			"kll_sketch_get_rank_bigint kll_sketch_get_rank_double kll_sketch_get_rank_float " +
			"kll_sketch_merge_bigint kll_sketch_merge_double kll_sketch_merge_float " +
			"kll_sketch_to_string_bigint kll_sketch_to_string_double kll_sketch_to_string_float"},
}

// Needs says what Tenon lacks for a function of Spark's, or nothing if the name is not among the Refusals.
func Needs(name string) string {
	for _, refusal := range Refusals {
		if slices.Contains(strings.Fields(refusal.Names), strings.ToLower(name)) {
			return refusal.Needs
		}
	}
	return ""
}
