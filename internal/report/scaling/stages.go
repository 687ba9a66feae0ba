package scaling

import (
	"errors"
	"math"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/physical/adaptive"
)

var errNoneInSample = errors.New("the sample has no rows for it")

// Stages turns the measure of a stage on the samples into one on the whole tables.
func (s *Scaler) Stages(measure adaptive.Measure) adaptive.Measure {
	return func(stage adaptive.Stage) (*adaptive.Output, error) {
		output, err := measure(stage)
		switch {
		case err != nil:
			return nil, err
		case output.Rows == 0 && (s.readsScaled(stage.Rows) || derive.ReadsSample(stage.Rows)):
			return nil, errNoneInSample
		case s.Of(stage.Rows) == 1:
			return output, nil
		}
		return scaledOutput(output, s.Of(stage.Rows)), nil
	}
}

// readsScaled finds held rows too, which no longer show their tables.
func (s *Scaler) readsScaled(root logical.Node) (reads bool) {
	logical.Visit(root, func(n logical.Node) { reads = reads || s.factors[n] > 1 })
	return reads
}

// scaledOutput evens out the partitions that have too few rows for their differences to be more than chance.
func scaledOutput(sample *adaptive.Output, factor float64) *adaptive.Output {
	whole := func(n float64) int64 { return int64(min(math.Ceil(n*factor), math.MaxInt64>>20)) }
	var all, inFew, few float64
	for _, bytes := range sample.Partitions {
		all += float64(bytes)
	}
	isTelling := func(bytes int64) bool { return float64(bytes)*float64(sample.Rows) >= Telling*all }
	for _, bytes := range sample.Partitions {
		if !isTelling(bytes) {
			inFew, few = inFew+float64(bytes), few+1
		}
	}
	// The frames of a partition with a row or two outweigh the rows.
	factorOfFrames := min(1, float64(sample.Bytes)/max(1, all))
	output := &adaptive.Output{Rows: whole(float64(sample.Rows)), Bytes: whole(float64(sample.Bytes))}
	for _, bytes := range sample.Partitions {
		size := float64(bytes)
		if !isTelling(bytes) {
			size = inFew / few
		}
		output.Partitions = append(output.Partitions, whole(size*factorOfFrames))
	}
	return output
}
