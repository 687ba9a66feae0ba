package optimize

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/joinselect"
)

// chooseJoins decides how each join runs.
func chooseJoins(o *optimizer, root logical.Node) logical.Node {
	if o.settings.Rules == conf.Auto {
		return o.attempt(root, o.planForSpeed)
	}
	return everywhere(root, func(n logical.Node) logical.Node {
		if j, ok := n.(*logical.Join); ok {
			return logical.Edited(j, func(j *logical.Join) { j.Choice = o.choose(j, o.sized(j.Left), o.sized(j.Right)) })
		}
		return n
	})
}

func (o *optimizer) sized(n logical.Node) joinselect.Input {
	return joinselect.Input{Bytes: o.sizes.Of(n).Bytes}
}

func (o *optimizer) choose(j *logical.Join, left, right joinselect.Input) *logical.Choice {
	choice := &logical.Choice{LeftBytes: left.Bytes, RightBytes: right.Bytes}
	choice.Keys, choice.Residual = derive.SplitCondition(j)
	nullAwareKey, nullAware := derive.NullAwareKey(j)
	choice.Facts = joinselect.Facts{
		Type:            j.Type,
		Left:            hinted(left, j.LeftHints),
		Right:           hinted(right, j.RightHints),
		HasKeys:         len(choice.Keys) > 0,
		UnorderableKeys: !all(choice.Keys, func(key logical.JoinKey) bool { return key.Left.DataType().Orderable() }),
		NullAwareAnti:   nullAware,
	}
	choice.Decision = joinselect.Decide(choice.Facts, o.settings.Settings)
	if choice.Decision.NullAware {
		choice.Keys, choice.Residual, choice.NullAware = []logical.JoinKey{nullAwareKey}, nil, true
	}
	return choice
}
