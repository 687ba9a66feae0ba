package syntax

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// measure is a unit's field, and its size in months or microseconds.
type measure struct {
	field types.Unit
	size  int64
}

var errOutOfRange = errors.New("it is out of range")

const microsPerDay = 86400e6

var measures = map[string]measure{
	"YEAR": {types.Year, 12}, "MONTH": {types.Month, 1},
	"WEEK": {types.Day, 7 * microsPerDay}, "DAY": {types.Day, microsPerDay}, "HOUR": {types.Hour, 3600e6}, "MINUTE": {types.Minute, 60e6},
	"SECOND": {types.Second, 1e6}, "MILLISECOND": {types.Second, 1e3}, "MICROSECOND": {types.Second, 1},
}

var unitNames = [...]string{"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"}

func measureOf(word string) (measure, bool) {
	m, ok := measures[strings.TrimSuffix(strings.ToUpper(word), "S")]
	return m, ok
}

// seesIntervalValue reports whether a signed number and a unit, or a string, lie ahead.
func (p *parser) seesIntervalValue(ahead int) bool {
	return p.peek(p.pastSign(ahead)).kind == tokenString || p.seesCountAndUnit(ahead)
}

func (p *parser) seesCountAndUnit(ahead int) bool {
	ahead = p.pastSign(ahead)
	_, unit := measureOf(p.peek(ahead + 1).key)
	return unit && (p.peek(ahead).kind == tokenString || p.peek(ahead).kind == tokenNumber)
}

func (p *parser) pastSign(ahead int) int {
	if key := p.peek(ahead).key; key == "-" || key == "+" {
		return ahead + 1
	}
	return ahead
}

func (p *parser) interval() Expr {
	at := p.here()
	p.take()
	sum, err := p.intervalValue(at)
	literal := &Interval{Place: at}
	if err == nil {
		err = sum.fill(literal, p.dialect.calendarIntervals)
	}
	if err != nil {
		p.failAt(at.At, "invalid interval: %v", err)
	}
	return literal
}

// intervalValue raises the faults that have a class, and returns the others.
func (p *parser) intervalValue(at Place) (*intervalSum, error) {
	sum := &intervalSum{from: types.Second, to: types.Year}
	for first := true; ; first = false {
		negative := p.acceptAny("-", "+") == "-"
		amount := p.intervalAmount()
		unit, ok := measureOf(p.peek(0).key)
		if !ok {
			if negative {
				return sum, errors.New("a sign needs a unit after the value")
			}
			if err := sum.addWords(amount); err != nil {
				p.raise(at.At, diag.InvalidTypedLiteral.With(types.Calendar, amount), "invalid interval: %v", err)
			}
			return sum, nil
		}
		p.take()
		if first && p.accept("TO") {
			from, to := unit.field, p.unit()
			if err := sum.addFields(amount, negative, from, to); err != nil {
				p.raise(at.At, fieldsFault(err, amount, from, to), "invalid interval: %v", err)
			}
			return sum, nil
		}
		if err := sum.add(amount, negative, unit); err != nil {
			p.raise(at.At, countFault(amount, unit), "invalid interval: %v", err)
		}
		if p.err != nil || !p.seesCountAndUnit(0) {
			return sum, nil
		}
	}
}

func (p *parser) intervalAmount() string {
	if p.peek(0).kind == tokenString {
		return strings.TrimSpace(p.str())
	}
	return p.textOf(p.take())
}

func (p *parser) unit() types.Unit {
	return types.Unit(max(0, slices.Index(unitNames[:], p.expectAny(unitNames[:]...))))
}

type intervalSum struct {
	// days is in microseconds too, and micros has only the smaller units.
	months, days, micros big.Int
	from, to             types.Unit
}

func fitsInt32(n *big.Int) bool { return n.IsInt64() && n.Int64() == int64(int32(n.Int64())) }

// fill gives a literal the sum's type and value.
func (s *intervalSum) fill(literal *Interval, calendar bool) error {
	fits := fitsInt32(&s.months)
	switch literal.Type = types.Interval(s.from, s.to); {
	case calendar:
		s.days.Quo(&s.days, big.NewInt(microsPerDay))
		fits = fits && fitsInt32(&s.days) && s.micros.IsInt64()
		literal.Type, literal.Months, literal.Days, literal.Value = types.Calendar, s.months.Int64(), s.days.Int64(), s.micros.Int64()
	case s.to <= types.Month:
		literal.Value = s.months.Int64()
	case s.from <= types.Month:
		return errors.New("years and months cannot be mixed with smaller units")
	default:
		total := s.micros.Add(&s.micros, &s.days)
		fits, literal.Value = total.IsInt64(), total.Int64()
	}
	if !fits {
		return errOutOfRange
	}
	return nil
}

func cutSign(text string) (rest string, negative bool) {
	if rest, negative = strings.CutPrefix(text, "-"); negative {
		return rest, true
	}
	return strings.TrimPrefix(text, "+"), false
}

// add counts amount units. Only seconds may have a fraction.
func (s *intervalSum) add(amount string, negate bool, unit measure) error {
	digits, negative := cutSign(amount)
	whole, fraction, hasFraction := strings.Cut(strings.TrimSpace(digits), ".")
	digits = whole + fraction
	if digits == "" || len(digits) > 40 || skipDigits(digits, 0) != len(digits) || hasFraction && (unit.size != 1e6 || len(fraction) > 9) {
		return fmt.Errorf("%.40q is not a valid count for %s", amount, unit.field)
	}
	if hasFraction {
		digits, unit.size = whole+(fraction + "000000")[:6], 1
	}
	value, _ := new(big.Int).SetString(digits, 10)
	if negative != negate {
		value.Neg(value)
	}
	total := &s.micros
	if unit.field <= types.Month {
		total = &s.months
	} else if unit.field == types.Day {
		total = &s.days
	}
	total.Add(total, value.Mul(value, big.NewInt(unit.size)))
	s.from, s.to = min(s.from, unit.field), max(s.to, unit.field)
	return nil
}

// addWords reads text such as "1 day 2 hours".
func (s *intervalSum) addWords(text string) error {
	words := strings.Fields(strings.ToLower(text))
	for i := len(words) - 2; i >= 0; i-- {
		if words[i] == "+" || words[i] == "-" { // a sign may stand apart from its count
			words[i], words[i+1] = words[i]+words[i+1], ""
		}
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	if len(words) > 0 && words[0] == "interval" {
		words = words[1:]
	}
	if len(words) == 0 || len(words)%2 != 0 {
		return fmt.Errorf("%.40q is not a list of counts and units", text)
	}
	for pair := range slices.Chunk(words, 2) {
		unit, ok := measureOf(pair[1])
		if !ok {
			return fmt.Errorf("%.40q is not a unit", pair[1])
		}
		if err := s.add(pair[0], false, unit); err != nil {
			return err
		}
	}
	return nil
}

// addFields reads text such as "1-2" for YEAR TO MONTH or "1 02:03" for DAY TO MINUTE.
func (s *intervalSum) addFields(text string, negate bool, from, to types.Unit) error {
	if err := checkUnitRange(from, to); err != nil {
		return err
	}
	separators := [...]string{types.Year: "-", types.Day: " ", types.Hour: ":", types.Minute: ":"}
	limits := [...]string{types.Month: "11", types.Hour: "23", types.Minute: "59", types.Second: "59"}
	rest, negative := cutSign(text)
	for field := from; field <= to; field++ {
		amount := rest
		if field < to {
			amount, rest, _ = strings.Cut(rest, separators[field])
		}
		whole := amount[:skipDigits(amount, 0)]
		if whole == "" || field > from && (len(whole) > 2 || len(whole) == 2 && whole > limits[field]) {
			return fmt.Errorf("%.40q does not fit %s to %s", text, from, to)
		}
		if err := s.add(amount, negative != negate, measures[unitNames[field]]); err != nil {
			return err
		}
	}
	// In this form, unlike in 26 HOURS, whole days count as days.
	total := new(big.Int).Add(&s.days, &s.micros)
	if !total.IsInt64() {
		return errOutOfRange
	}
	s.days.Sub(total, s.micros.Rem(total, big.NewInt(microsPerDay)))
	return nil
}

// countFault is what Spark calls an error of add.
func countFault(amount string, unit measure) diag.Condition {
	switch _, fraction, hasFraction := strings.Cut(amount, "."); {
	case hasFraction && unit.size != 1e6:
		return diag.IntervalInvalidFraction.With(amount, unit.field)
	case len(fraction) > 9:
		return diag.IntervalInvalidPrecision.With(amount, amount)
	}
	return diag.IntervalInvalidValue.With(amount, amount)
}

// fieldsFault is what Spark calls an error of addFields.
func fieldsFault(err error, text string, from, to types.Unit) diag.Condition {
	switch {
	case checkUnitRange(from, to) != nil:
		return diag.IntervalUnsupportedRange.With(text, from, to)
	case errors.Is(err, errOutOfRange):
		return diag.IntervalParsing.With(text, "day-time")
	case to <= types.Month:
		return diag.IntervalUnmatched.With(text, "year-month", "", types.Interval(from, to))
	}
	return diag.DayTimeIntervalUnmatched.With(text, "day-time", "", types.Interval(from, to))
}

func checkUnitRange(from, to types.Unit) error {
	if from >= to || from <= types.Month && to > types.Month {
		return fmt.Errorf("%s to %s is not a range of units", from, to)
	}
	return nil
}
