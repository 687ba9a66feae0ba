package join

import "github.com/tenon-sql/tenon/joinselect"

// role says what a join type does with a side's rows once it is known whether they have a match.
type role uint8

const (
	rolePlain role = iota // nothing
	roleOuter             // yields those without, beside NULLs
	roleSemi              // yields those with
	roleAnti              // yields those without
	roleMark              // yields all, with a flag
)

func (r role) keepsUnmatched() bool { return r == roleOuter || r == roleAnti || r == roleMark }

// needsOneMatch reports whether a row's further matches change nothing.
func (r role) needsOneMatch() bool { return r == roleSemi || r == roleAnti || r == roleMark }

type roles struct {
	buildRole, probeRole role
}

func (r roles) yieldsPairs() bool {
	return !r.buildRole.needsOneMatch() && !r.probeRole.needsOneMatch()
}

func rolesOf(joinType joinselect.JoinType, build joinselect.Side) roles {
	var left, right role
	switch joinType {
	case joinselect.LeftOuter, joinselect.LeftSingle:
		left = roleOuter
	case joinselect.RightOuter:
		right = roleOuter
	case joinselect.FullOuter:
		left, right = roleOuter, roleOuter
	case joinselect.LeftSemi:
		left = roleSemi
	case joinselect.LeftAnti:
		left = roleAnti
	case joinselect.ExistenceJoin:
		left = roleMark
	}
	if build == joinselect.Left {
		return roles{buildRole: left, probeRole: right}
	}
	return roles{buildRole: right, probeRole: left}
}
