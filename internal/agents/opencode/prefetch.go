package opencode

import "iter"

// prefetch yields load(index) for each index below count. It calls load in order on another goroutine, so that
// loading overlaps the loop's body. No call is running when the loop ends, and a panic in load is raised in the loop.
func prefetch[T any](count int, load func(index int) T) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		const maxQueuedCount = 16
		results, stop := make(chan T, maxQueuedCount), make(chan struct{})
		var panicValue any
		go func() {
			defer close(results)
			defer func() { panicValue = recover() }()
			for index := range count {
				select {
				case <-stop:
					return
				default:
					results <- load(index)
				}
			}
		}()
		defer func() {
			close(stop)
			for range results { //nolint:revive // waits for the goroutine
			}
		}()
		index := 0
		for result := range results {
			if !yield(index, result) {
				return
			}
			index++
		}
		if panicValue != nil {
			panic(panicValue)
		}
	}
}
