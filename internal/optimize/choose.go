package optimize

import (
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/joinselect"
)

func (o *optimizer) sized(n logical.Node) joinselect.Input {
	return joinselect.Input{Bytes: o.sizes.Of(n).Bytes}
}

// choose foresees how a join would run if it stayed where it is.
func (o *optimizer) choose(j *logical.Join, left, right joinselect.Input) (foreseen struct{ Decision joinselect.Decision }) {
	keys, _ := derive.SplitCondition(j)
	foreseen.Decision = joinselect.Decide(derive.JoinFacts(j, keys, left, right), o.settings.Settings)
	return foreseen
}
