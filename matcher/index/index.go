// Package index keeps the matcher's derived state as typed records under
// integer keys. Records load on first use and are written back together, so one
// turn accesses few rows and a whole import runs in memory.
package index

import (
	"maps"
	"slices"

	"spotter/internal/codec"
)

// Storage holds the encoded records. An implementation that can fail stores
// its first error for its caller, which keeps errors out of the matcher.
type Storage interface {
	// Load returns nil for a key that has no record.
	Load(key int64) []byte
	// Save deletes the record when value is nil. It does not keep value.
	Save(key int64, value []byte)
	// Keys lists the keys from first to last inclusive, in order.
	Keys(first, last int64) []int64
}

// MaxID is the greatest id of a record.
const MaxID = 1<<codec.HashBits - 1

// Record is a pointer to a struct that serializes its fields with a Codec.
type Record[T any] interface {
	*T
	Serialize(c *codec.Codec)
}

// Table caches the records of one type.
type Table[T any, P Record[T]] struct {
	storage Storage
	base    int64
	cache   map[int64]P // nil for a record known to be absent
	stale   map[int64]P // not used since the last Trim that evicted records
	dirty   map[int64]struct{}
}

// NewTable opens the table with this number, which no other table may share.
func NewTable[T any, P Record[T]](storage Storage, number int8) *Table[T, P] {
	return &Table[T, P]{storage, int64(number) << codec.HashBits, map[int64]P{}, nil, map[int64]struct{}{}}
}

// Get returns a record for reading, or nil.
func (t *Table[T, P]) Get(id int64) P {
	record, known := t.cache[id]
	if known {
		return record
	}
	if record, known = t.stale[id]; !known {
		if data := t.storage.Load(t.base | id); data != nil {
			record = new(T)
			codec.Decode(data, record.Serialize)
		}
	}
	t.cache[id] = record
	return record
}

// Edit returns a record for modification, and creates it if it is absent.
func (t *Table[T, P]) Edit(id int64) P {
	record := t.Get(id)
	if record == nil {
		record = new(T)
	}
	t.Put(id, record)
	return record
}

// Put replaces a record without loading it. A nil record deletes it.
func (t *Table[T, P]) Put(id int64, record P) {
	t.cache[id] = record
	t.dirty[id] = struct{}{}
}

// IDs lists every record in order. Its cost grows with the table.
func (t *Table[T, P]) IDs() []int64 {
	t.Flush()
	ids := t.storage.Keys(t.base, t.base|MaxID)
	for i := range ids {
		ids[i] &= MaxID
	}
	return ids
}

// generationSize is the number of cached records at which Trim evicts those unused since the previous eviction.
const generationSize = 4096

// Trim bounds the memory of a long pass. A change to a record that was
// returned before the call is lost, unless the record is Put again.
func (t *Table[T, P]) Trim() {
	if len(t.cache) < generationSize {
		return
	}
	var evicted []int64
	for id := range t.dirty {
		if _, used := t.cache[id]; !used {
			evicted = append(evicted, id)
		}
	}
	t.write(evicted)
	clear(t.stale)
	if t.cache, t.stale = t.stale, t.cache; t.cache == nil {
		t.cache = map[int64]P{}
	}
}

// Flush writes the changed records.
func (t *Table[T, P]) Flush() { t.write(slices.Collect(maps.Keys(t.dirty))) }

// write saves records in key order, which is fastest for a B-tree.
func (t *Table[T, P]) write(ids []int64) {
	slices.Sort(ids)
	buffer := make([]byte, 0, 1024)
	for _, id := range ids {
		delete(t.dirty, id)
		record, used := t.cache[id]
		if !used {
			record = t.stale[id]
		}
		if record == nil {
			t.storage.Save(t.base|id, nil)
			continue
		}
		buffer = codec.Append(buffer[:0], record.Serialize)
		t.storage.Save(t.base|id, buffer)
	}
}

// Memory is a Storage that lasts as long as the process.
type Memory map[int64][]byte

// Load implements Storage.
func (m Memory) Load(key int64) []byte { return m[key] }

// Save implements Storage.
func (m Memory) Save(key int64, value []byte) {
	if value == nil {
		delete(m, key)
		return
	}
	m[key] = slices.Clone(value)
}

// Keys implements Storage.
func (m Memory) Keys(first, last int64) []int64 {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m)), func(key int64) bool { return key < first || key > last })
}
