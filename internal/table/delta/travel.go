package delta

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/source"
)

// pathTimeLayout is yyyyMMddHHmmssSSS, with the point that Go needs before a fraction.
const pathTimeLayout = "20060102150405.000"

// AsOf implements catalog.Logged.
func (s *Snapshot) AsOf(ctx context.Context, when catalog.AsOf) (catalog.Logged, error) {
	past, err := s.asOf(ctx, when)
	if err != nil {
		return nil, err
	}
	return past, nil
}

func (s *Snapshot) asOf(ctx context.Context, when catalog.AsOf) (*Snapshot, error) {
	if s.Version().Past {
		return nil, diag.DeltaTimeTravelTwice.With().Errorf(
			"a version of the Delta table %s is picked twice: give one of AS OF, an option, and @ in the path", s.log.Table)
	}
	version, err := s.versionAsOf(ctx, when)
	if err != nil {
		return nil, err
	}
	state := s.state
	if version != state.Version {
		if state, err = s.log.Load(ctx, version); err != nil {
			return nil, err
		}
	}
	past, err := newSnapshot(s.spec, s.log, state)
	if err == nil {
		past.Logged = past.AsPast()
	}
	return past, err
}

func (s *Snapshot) versionAsOf(ctx context.Context, when catalog.AsOf) (int64, error) {
	if when.Version == "" {
		return s.log.VersionAt(ctx, s.state, when.Time)
	}
	version, err := strconv.ParseInt(when.Version, 10, 64)
	if err != nil {
		return 0, diag.DeltaVersionInvalid.With(when.Version).Errorf("the versions of a Delta table are numbers, and %q is none", when.Version)
	}
	return version, s.log.CheckVersion(ctx, s.state, version)
}

// CutAsOf splits a spec's path if it ends in @v and a version, or in @ and a time, and nothing has that name.
func CutAsOf(ctx context.Context, spec source.Spec, zone *time.Location) (folder string, when catalog.AsOf, ok bool) {
	folder, when, ok = cutAsOf(strings.TrimRight(spec.Path, "/"), zone)
	return folder, when, ok && !spec.Store.Has(ctx, spec.Path)
}

func cutAsOf(path string, zone *time.Location) (folder string, when catalog.AsOf, ok bool) {
	at := strings.LastIndexByte(path, '@')
	if at <= 0 {
		return "", when, false
	}
	folder, ending := path[:at], strings.ToLower(path[at+1:])
	digits, isVersion := strings.CutPrefix(ending, "v")
	if digits == "" || strings.Trim(digits, "0123456789") != "" {
		return "", when, false
	} else if isVersion {
		return folder, catalog.AsOf{Version: digits}, true
	}
	point := min(len(digits), strings.IndexByte(pathTimeLayout, '.'))
	moment, err := time.ParseInLocation(pathTimeLayout, digits[:point]+"."+digits[point:], zone)
	return folder, catalog.AsOf{Time: moment}, err == nil
}
