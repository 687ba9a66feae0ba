package syntax

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// timeZone reads what follows SET TIME ZONE, as a value of spark.sql.session.timeZone.
func (p *parser) timeZone() string {
	switch {
	case p.accept("LOCAL"):
		id, named := conf.LocalZoneID()
		if !named {
			p.fail("this machine's time zone has no name: write one, as in SET TIME ZONE 'Europe/London'")
		}
		return id
	case !p.sees("INTERVAL"):
		if p.peek(0).kind != tokenString {
			p.unexpected("a string, an interval or LOCAL")
		}
		return p.str()
	}
	const second, most = 1e6, 18 * 3600
	offset := p.interval().(*Interval)
	sign, seconds := "+", offset.Value/second
	if seconds < 0 {
		sign, seconds = "-", -seconds
	}
	if offset.Type.Kind == types.KindYearMonth || offset.Months != 0 || offset.Days != 0 || offset.Value%second != 0 || seconds > most {
		p.raise(offset.At, diag.TimeZoneIntervalOutOfRange.With(""), "the offset of a time zone is whole seconds, and at most 18 hours")
	}
	switch text := fmt.Sprintf("%s%02d:%02d", sign, seconds/3600, seconds/60%60); {
	case seconds == 0:
		return "Z"
	case seconds%60 == 0:
		return text
	default:
		return fmt.Sprintf("%s:%02d", text, seconds%60)
	}
}
