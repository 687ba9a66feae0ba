package conf_test

import (
	"testing"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
)

func TestTheMachinesZoneIsCapturedWithoutTZ(t *testing.T) {
	defer func(was *time.Location) { time.Local = was }(time.Local)
	time.Local = time.FixedZone("Local", 0)
	settings := conf.Default()
	if _, err := settings.Capture().Settings(); err != nil {
		t.Fatal(err)
	}
}
