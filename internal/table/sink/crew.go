package sink

import (
	"sync"
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/exec"
)

// crew bounds the goroutines that encode for one write. With one worker, all is done on the caller's.
type crew struct{ busy chan struct{} }

func newCrew(workers int) crew {
	if workers <= 1 {
		return crew{}
	}
	return crew{make(chan struct{}, workers)}
}

// job is work that may still be running. The zero value has ended well.
type job struct {
	running sync.WaitGroup
	err     error
}

func (j *job) wait() error {
	j.running.Wait()
	return j.err
}

// start runs work as j, which has ended well, once a worker is free. So work must not call start itself.
func (c crew) start(j *job, work func() error) {
	if c.busy == nil {
		j.err = work()
		return
	}
	c.busy <- struct{}{}
	c.run(j, work)
}

// holding runs work on the caller's goroutine, once a worker is free, in that worker's place.
func (c crew) holding(work func() error) error {
	if c.busy != nil {
		c.busy <- struct{}{}
		defer func() { <-c.busy }()
	}
	return work()
}

// run frees a place in busy when work ends.
func (c crew) run(j *job, work func() error) {
	j.running.Go(func() {
		j.err = exec.Guard(work)
		<-c.busy
	})
}

// share runs tasks 0 to tasks-1 on the caller's goroutine and on any workers that are free, and stops at an error.
func (c crew) share(tasks int, work func(task int) error) error {
	var next atomic.Int64
	take := func() error {
		defer next.Store(int64(tasks))
		for task := int(next.Add(1)) - 1; task < tasks; task = int(next.Add(1)) - 1 {
			if err := work(task); err != nil {
				return err
			}
		}
		return nil
	}
	helpers := make([]job, max(0, min(tasks, cap(c.busy))-1))
	for i := range helpers {
		select {
		case c.busy <- struct{}{}:
			c.run(&helpers[i], take)
		default:
		}
	}
	err := exec.Guard(take)
	for i := range helpers {
		if failure := helpers[i].wait(); err == nil {
			err = failure
		}
	}
	return err
}
