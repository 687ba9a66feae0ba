package warehouse

import "github.com/tenon-sql/tenon/internal/catalog"

type storedAnalysis struct {
	Bytes   int64                           `json:"bytes"`
	Rows    *int64                          `json:"rows,omitempty"`
	Columns map[string]storedColumnAnalysis `json:"columns,omitempty"`
}

type storedColumnAnalysis struct {
	Min           *string `json:"min,omitempty"`
	Max           *string `json:"max,omitempty"`
	Distinct      int64   `json:"distinct"`
	Nulls         int64   `json:"nulls"`
	AverageLength int64   `json:"average_length"`
	MaxLength     int64   `json:"max_length"`
}

func storeAnalysis(a *catalog.Analysis) *storedAnalysis {
	if a == nil {
		return nil
	}
	stored := &storedAnalysis{a.Bytes, a.Rows, map[string]storedColumnAnalysis{}}
	for name, column := range a.Columns {
		stored.Columns[name] = storedColumnAnalysis(column)
	}
	return stored
}

func (s *storedAnalysis) load() *catalog.Analysis {
	if s == nil {
		return nil
	}
	a := &catalog.Analysis{Bytes: s.Bytes, Rows: s.Rows}
	if s.Columns != nil {
		a.Columns = map[string]catalog.ColumnAnalysis{}
	}
	for name, column := range s.Columns {
		a.Columns[name] = catalog.ColumnAnalysis(column)
	}
	return a
}
