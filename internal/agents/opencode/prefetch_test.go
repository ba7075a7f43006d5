package opencode

import "testing"

func TestPrefetchYieldsInOrderAndStopsLoading(t *testing.T) {
	const count = 1000
	loadedCount := 0
	for index, square := range prefetch(count, func(index int) int { loadedCount++; return index * index }) {
		if square != index*index {
			t.Errorf("result %d is %d", index, square)
		}
		if index == 5 {
			break
		}
	}
	if loadedCount < 6 || loadedCount == count {
		t.Errorf("load was called %d times", loadedCount)
	}
}

func TestPrefetchRaisesPanicInTheLoop(t *testing.T) {
	defer func() {
		if panicValue := recover(); panicValue != "corrupt page" {
			t.Errorf("recovered %v", panicValue)
		}
	}()
	for index := range prefetch(1, func(int) int { panic("corrupt page") }) {
		t.Errorf("yielded index %d", index)
	}
}
