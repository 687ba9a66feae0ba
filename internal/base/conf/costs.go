package conf

// Costs holds the settings of Spark's cost-based optimiser.
type Costs struct {
	// CostBased estimates sizes from the rows and columns that ANALYZE has described.
	CostBased bool
}

var defaultCosts = Costs{}

func (s *Costs) fields() []field {
	return []field{
		{"spark.sql.cbo.enabled", "estimate sizes from the statistics of rows and columns", flag(&s.CostBased)},
	}
}
