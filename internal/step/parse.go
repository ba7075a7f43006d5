package step

import (
	"errors"
	"runtime"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxParsedBytes is the maximum parsed length of a command, excluding heredoc bodies.
	maxParsedBytes = 64 << 10
	// maxStackFrames limits the parser's recursion to about 100 levels of nesting.
	maxStackFrames = 1000
	// maxScriptDepth limits the nesting of scripts, as in ssh host "bash -c '…'".
	maxScriptDepth = 4
	// maxStatements limits the commands in a chain, because the depth of its syntax tree equals its length.
	maxStatements = 2000
	// maxHeredocs limits the heredocs in a command, each of which may require a scan of the entire command.
	maxHeredocs = 16
	// maxUnclosedTokens is the number of missing closing quotes and brackets
	// that the parser tolerates in a truncated command.
	maxUnclosedTokens = 8
)

var parserPool = sync.Pool{New: func() any { return syntax.NewParser(syntax.RecoverErrors(maxUnclosedTokens)) }}

func parseScript(source string) (*syntax.File, bool) {
	parser := parserPool.Get().(*syntax.Parser)
	defer parserPool.Put(parser)
	file, err := parser.Parse(&depthLimitedReader{remaining: source}, "")
	return file, err == nil
}

// depthLimitedReader returns input in small chunks, and fails when the parser calls it with more
// than maxStackFrames on the stack. Go cannot recover from a stack overflow, and counting brackets
// in advance would miss keywords and miscount quoted text.
type depthLimitedReader struct {
	remaining                 string
	byteCount, separatorCount int
}

func (r *depthLimitedReader) Read(buffer []byte) (int, error) {
	const chunkBytes = 512
	var frame [1]uintptr
	if r.separatorCount > maxStatements || r.byteCount >= chunkBytes && runtime.Callers(maxStackFrames, frame[:]) > 0 {
		return 0, errors.New("too long or nested too deeply")
	}
	n, err := strings.NewReader(r.remaining).Read(buffer[:min(chunkBytes, len(buffer))])
	r.separatorCount += strings.Count(r.remaining[:n], ";") + strings.Count(r.remaining[:n], "|") + strings.Count(r.remaining[:n], "&")
	r.remaining, r.byteCount = r.remaining[n:], r.byteCount+n
	return n, err
}

// findNodeOffsets returns the byte offsets of node in source. An unclosed node extends to the end of source.
func findNodeOffsets(source string, node syntax.Node) (start, end int) {
	start, end = min(int(node.Pos().Offset()), len(source)), int(node.End().Offset())
	if !node.End().IsValid() || end <= start || end > len(source) {
		end = len(source)
	}
	return start, end
}

func extractSourceText(source string, node syntax.Node) string {
	start, end := findNodeOffsets(source, node)
	return source[start:end]
}
