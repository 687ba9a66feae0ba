//go:build !unix

package main

import "os"

// peakMemory is unknown here, and the page leaves it out.
func peakMemory(*os.ProcessState) int64 { return 0 }

func settleDisk() {}
