package conf

// Costs holds the settings of Spark's cost-based optimiser.
type Costs struct {
	// CostBased estimates sizes from the rows and columns that ANALYZE has described.
	CostBased bool
	// PlanStatistics sizes a table by those too, but nothing above it.
	PlanStatistics bool
	// ReorderJoins searches, if CostBased, for the cheapest order of up to MostReordered inner joined inputs.
	ReorderJoins  bool
	MostReordered int64
	// RowWeight is what rows count for in the cost of an order. Bytes count for the rest of 1.
	RowWeight float64
	// StarsStayWhole keeps that search from mixing a part of a star schema with other tables.
	StarsStayWhole bool
	// StarsFirst joins a star schema before other tables, unless CostBased.
	StarsFirst bool
	// FactRatio is the largest share of a star's fact table's rows that another table may have.
	FactRatio float64
}

var defaultCosts = Costs{MostReordered: 12, RowWeight: 0.7, FactRatio: 0.9}

func (s *Costs) fields() []field {
	d := defaultCosts
	weight := fraction(&s.RowWeight, d.RowWeight, "from 0 to 1", func(x float64) bool { return x >= 0 && x <= 1 })
	return []field{
		{"spark.sql.cbo.enabled", "estimate sizes from the statistics of rows and columns", flag(&s.CostBased)},
		{"spark.sql.cbo.planStats.enabled", "size a table by its analysed rows and columns", flag(&s.PlanStatistics)},
		{"spark.sql.cbo.joinReorder.enabled", "order inner joins by their estimated cost", flag(&s.ReorderJoins)},
		{"spark.sql.cbo.joinReorder.dp.threshold", "the most inputs that are ordered by cost", count(&s.MostReordered, d.MostReordered)},
		{"spark.sql.cbo.joinReorder.card.weight", "weight of rows against bytes in that cost", weight},
		{"spark.sql.cbo.joinReorder.dp.star.filter", "that order keeps a star schema together", flag(&s.StarsStayWhole)},
		{"spark.sql.cbo.starSchemaDetection", "join a star schema first when estimates are not cost-based", flag(&s.StarsFirst)},
		{"spark.sql.cbo.starJoinFTRatio", "largest share of a fact table's rows that another table may have", share(&s.FactRatio, d.FactRatio)},
	}
}

// ReadsAnalysis reports whether a table's analysed rows and columns bear on its size.
func (s *Costs) ReadsAnalysis() bool { return s.CostBased || s.PlanStatistics }
