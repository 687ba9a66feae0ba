package exec

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// panicSite names the innermost few callers of the panic being recovered, for a bug report.
func panicSite() string {
	const shown, recoveryFrames = 4, 3
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(recoveryFrames, callers)])
	var sites []string
	for more := true; more && len(sites) < shown; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !strings.HasPrefix(frame.Function, "runtime.") {
			sites = append(sites, fmt.Sprintf("%s/%s:%d", path.Base(path.Dir(frame.File)), path.Base(frame.File), frame.Line))
		}
	}
	return " (at " + strings.Join(sites, ", ") + ")"
}
