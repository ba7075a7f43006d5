// Package codec is the binary encoding and the hash function of stored values.
// Both are part of the store format: changing either needs a migration.
package codec

import "encoding/binary"

// Codec encodes or decodes a record's fields, so that a record lists them once for
// both directions. Reflection-based encodings spend more on their first use in
// a process than matching a turn may take. Corrupt data decodes as zero values.
type Codec struct {
	decoding bool
	data     []byte
}

// Append appends the fields that serialize lists to buffer.
func Append(buffer []byte, serialize func(*Codec)) []byte {
	c := Codec{data: buffer}
	serialize(&c)
	return c.data
}

// Encode returns the encoding of the fields that serialize lists.
func Encode(serialize func(*Codec)) []byte { return Append(nil, serialize) }

// Decode reads what Encode wrote, and returns the remaining bytes.
func Decode(data []byte, serialize func(*Codec)) (rest []byte) {
	c := Codec{decoding: true, data: data}
	serialize(&c)
	return c.data
}

// Int serializes an integer.
func Int[N ~int | ~int64 | ~int32 | ~uint8 | ~uint32 | ~uint64](c *Codec, n *N) {
	if !c.decoding {
		c.data = binary.AppendVarint(c.data, int64(*n))
		return
	}
	value, size := binary.Varint(c.data)
	*n, c.data = N(value), c.data[max(size, 0):]
}

// Bool serializes a flag.
func Bool(c *Codec, flag *bool) {
	n := 0
	if *flag {
		n = 1
	}
	Int(c, &n)
	*flag = n == 1
}

// String serializes a string.
func String[S ~string](c *Codec, s *S) {
	size := c.serializeLength(len(*s))
	if !c.decoding {
		c.data = append(c.data, *s...)
		return
	}
	*s, c.data = S(c.data[:size]), c.data[size:]
}

// Bytes serializes a byte slice.
func Bytes(c *Codec, b *[]byte) {
	text := string(*b)
	if String(c, &text); c.decoding {
		*b = []byte(text)
	}
}

// Slice serializes items, each with serializeItem.
func Slice[T any](c *Codec, items *[]T, serializeItem func(*Codec, *T)) {
	size := c.serializeLength(len(*items))
	if c.decoding && size > 0 {
		*items = make([]T, size)
	}
	for i := range *items {
		serializeItem(c, &(*items)[i])
	}
}

// IntLists serializes a list of lists of integers.
func IntLists(c *Codec, lists *[][]int64) {
	Slice(c, lists, func(c *Codec, list *[]int64) { Slice(c, list, Int) })
}

// SkipIntLists advances past what IntLists wrote, without allocating.
func SkipIntLists(c *Codec) {
	const continuationBit = 0x80
	for range c.serializeLength(0) {
		end := 0
		for remaining := c.serializeLength(0); remaining > 0 && end < len(c.data); end++ {
			if c.data[end]&continuationBit == 0 {
				remaining--
			}
		}
		c.data = c.data[end:]
	}
}

func (c *Codec) serializeLength(n int) int {
	Int(c, &n)
	if c.decoding && (n < 0 || n > len(c.data)) {
		return 0
	}
	return n
}
