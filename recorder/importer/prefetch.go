package importer

import (
	"context"
	"iter"
	"runtime"

	"golang.org/x/sync/semaphore"
)

// Limits on the decoding workers, and on their output that is queued for the single writer.
const (
	maxWorkerCount      = 4
	maxQueuedLogCount   = 1024
	maxQueuedEventCount = 20 * maxChunkEventCount
)

// readTask passes the chunks of one log from a worker to the writer.
type readTask struct {
	log    Log
	chunks chan chunk
	// lastChunkEventCount is the number of events in the last chunk. It is valid after chunks is closed.
	lastChunkEventCount int64
}

// readInOrder decodes logs in parallel and yields their chunks in order. Memory use is bounded regardless of log size.
func (im Import) readInOrder(ctx context.Context, logs []Log) iter.Seq[chunk] {
	return func(yield func(chunk) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		eventBudget := semaphore.NewWeighted(maxQueuedEventCount)
		tasks, orderedTasks := make(chan *readTask), make(chan *readTask, maxQueuedLogCount)
		go dispatchTasks(ctx, logs, eventBudget, tasks, orderedTasks)
		for range min(runtime.GOMAXPROCS(0), maxWorkerCount, len(logs)) {
			go im.runWorker(ctx, eventBudget, tasks)
		}
		for task := range orderedTasks {
			for c := range task.chunks {
				if !yield(c) {
					return
				}
			}
			eventBudget.Release(task.lastChunkEventCount)
		}
	}
}

// dispatchTasks sends a task for each of logs to orderedTasks and tasks, after acquiring one full chunk from eventBudget.
func dispatchTasks(ctx context.Context, logs []Log, eventBudget *semaphore.Weighted, tasks, orderedTasks chan<- *readTask) {
	defer close(tasks)
	defer close(orderedTasks)
	for _, log := range logs {
		task := &readTask{log: log, chunks: make(chan chunk, 1)}
		if eventBudget.Acquire(ctx, maxChunkEventCount) != nil || !sendUnlessCanceled(ctx, orderedTasks, task) {
			return
		}
		tasks <- task
	}
}

func (im Import) runWorker(ctx context.Context, eventBudget *semaphore.Weighted, tasks <-chan *readTask) {
	r := newReader(im.Settings, im.MinTime)
	for task := range tasks {
		r.readLog(task.log, func(c chunk) bool {
			task.lastChunkEventCount = int64(min(len(c.events), maxChunkEventCount))
			return sendUnlessCanceled(ctx, task.chunks, c) && ctx.Err() == nil
		})
		eventBudget.Release(maxChunkEventCount - task.lastChunkEventCount)
		close(task.chunks)
	}
}

func sendUnlessCanceled[T any](ctx context.Context, channel chan<- T, value T) bool {
	select {
	case channel <- value:
		return true
	case <-ctx.Done():
		return false
	}
}
