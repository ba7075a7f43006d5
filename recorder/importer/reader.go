package importer

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"

	"spotter/internal/agents"
	"spotter/internal/config"
	"spotter/internal/display"
	"spotter/internal/turn"
	"spotter/recorder"
)

// reader decodes logs sequentially, reusing one buffer.
type reader struct {
	lines     *bufio.Reader
	sanitizer *recorder.Sanitizer
	minTime   time.Time
	records   [][]byte
	decoded   []turn.Event // the events of the latest record
	sanitized []turn.Event // the events of the current chunk
	// tail is the unmodified end of the latest line, if that line did not fit in the buffer.
	tail []byte
}

func newReader(settings config.Settings, minTime time.Time) *reader {
	// The strings of a longer line are truncated while it is streamed.
	const bufferBytes = 512 << 10
	return &reader{lines: bufio.NewReaderSize(nil, bufferBytes), sanitizer: recorder.NewSanitizer(settings), minTime: minTime}
}

// readLog yields the unread part of log in chunks. An error or panic is yielded as chunk.err, so that the import continues.
func (r *reader) readLog(log Log, yield func(chunk) bool) {
	defer func() {
		if cause := recover(); cause != nil {
			yield(chunk{err: fmt.Errorf("%s: skipped: %v", log.Path, cause)})
		}
	}()
	var err error
	switch source := log.Agent.(type) {
	case agents.DatabaseLogSource:
		err = r.decodeDatabase(source, log, yield)
	case agents.LineLogSource:
		err = r.decodeLines(source, log, yield)
	}
	if err != nil {
		yield(chunk{err: fmt.Errorf("%s: skipped: %w", log.Path, err)})
	}
}

func (r *reader) decodeLines(source agents.LineLogSource, log Log, yield func(chunk) bool) error {
	file, err := os.Open(log.Path)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer file.Close()
	cursor := log.cursor
	isCompressed := strings.HasSuffix(log.Path, ".zst")
	if isCompressed || computeChecksum(file, cursor.Offset) != cursor.Checksum {
		cursor.Offset, cursor.State = 0, ""
	}
	if _, err := file.Seek(cursor.Offset, io.SeekStart); err != nil {
		return err
	}
	r.lines.Reset(file)
	if isCompressed {
		decompressor, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return err
		}
		defer decompressor.Close()
		r.lines.Reset(decompressor)
	}

	decoder := source.NewLogReader(log.Path, cursor.State)
	var c chunk
	var malformed malformedLines
	r.sanitized = r.sanitized[:0]
	for isEOF := false; !isEOF; {
		line, size, err := r.readLine()
		isEOF = errors.Is(err, io.EOF)
		if err != nil && !isEOF {
			return err
		}
		// A final line without a newline may be partially written.
		if !isEOF || gjson.ValidBytes(line) {
			if !r.splitRecords(line, log) {
				malformed.add(cursor.Offset)
			}
			for _, record := range r.records {
				r.decoded = decoder.DecodeLine(r.decoded[:0], record)
				r.sanitized = r.appendSanitized(r.sanitized, r.decoded, log)
			}
			cursor.Offset, c.byteCount = cursor.Offset+size, c.byteCount+size
		}
		if isEOF {
			cursor.Size, cursor.ModTime, c.err = log.Info.Size(), log.Info.ModTime().UnixNano(), errors.Join(malformed.toError(log), describeSkippedRecords(decoder, log))
		} else if len(r.sanitized) < maxChunkEventCount {
			continue
		}
		cursor.State, cursor.Checksum = decoder.State(), computeChecksum(file, cursor.Offset)
		c.cursor, c.events, r.sanitized = cursor, slices.Clone(r.sanitized), r.sanitized[:0]
		if !yield(c) {
			break
		}
		c = chunk{}
	}
	return nil
}

// describeSkippedRecords returns an error that names the records of log that decoder did not recognize, or nil.
func describeSkippedRecords(decoder agents.LogReader, log Log) error {
	reporter, ok := decoder.(agents.SkipReporter)
	if !ok || len(reporter.SkippedRecords()) == 0 {
		return nil
	}
	return fmt.Errorf("%s: skipped %s; the rest was read", log.Path, strings.Join(reporter.SkippedRecords().ListDescriptions(), ", "))
}

// readLine returns the next line without surrounding white space or byte order mark, and its size on disk.
func (r *reader) readLine() (readLine []byte, size int64, err error) {
	readLine, err = r.lines.ReadSlice('\n')
	size, r.tail = int64(len(readLine)), r.tail[:0]
	if errors.Is(err, bufio.ErrBufferFull) {
		var truncator agents.JSONTruncator
		_, _ = truncator.Write(readLine)
		for errors.Is(err, bufio.ErrBufferFull) {
			r.tail = append(r.tail[:0], readLine...)
			readLine, err = r.lines.ReadSlice('\n')
			size += int64(len(readLine))
			_, _ = truncator.Write(readLine)
		}
		r.tail, readLine = append(r.tail, readLine...), truncator.Bytes()
	}
	return bytes.TrimSpace(bytes.TrimPrefix(readLine, []byte("\uFEFF"))), size, err
}

// splitRecords sets r.records to the records in line, and reports whether they are the whole line.
func (r *reader) splitRecords(line []byte, log Log) (isIntact bool) {
	// A .json log is one document, which its decoder reads again on any new line.
	if strings.HasSuffix(log.Path, ".json") {
		r.records = append(r.records[:0], line)
		return true
	}
	if len(r.tail) > 0 && !gjson.ValidBytes(line) {
		// After a record that ends inside a string, the truncator has cut the wrong
		// parts of the next record, so use the raw tail.
		r.records, _ = agents.AppendRecords(r.records[:0], r.tail)
		return false
	}
	r.records, isIntact = agents.AppendRecords(r.records[:0], line)
	return isIntact
}

func (r *reader) appendSanitized(sanitized, events []turn.Event, log Log) []turn.Event {
	for i := range events {
		if events[i].Time.IsZero() {
			events[i].Time = log.Info.ModTime()
		}
	}
	events = slices.DeleteFunc(events, func(e turn.Event) bool { return e.Time.Before(r.minTime) })
	return append(sanitized, r.sanitizer.SanitizeEvents(events)...)
}

// computeChecksum returns the CRC-32 of the bytes of file just before offset, which detects a rewritten file.
func computeChecksum(file *os.File, offset int64) int64 {
	const windowSize = 256
	tail := make([]byte, min(offset, windowSize))
	n, _ := file.ReadAt(tail, offset-int64(len(tail)))
	return int64(crc32.ChecksumIEEE(tail[:n]))
}

// malformedLines counts the lines of a log that are not JSON objects.
type malformedLines struct {
	count       int
	firstOffset int64
}

func (d *malformedLines) add(offset int64) {
	d.count++
	if d.count == 1 {
		d.firstOffset = offset
	}
}

func (d *malformedLines) toError(log Log) error {
	if d.count == 0 {
		return nil
	}
	return fmt.Errorf("%s: %s not in JSON, the first at byte %d; the rest was read", log.Path, display.FormatCount(d.count, "line"), d.firstOffset)
}
