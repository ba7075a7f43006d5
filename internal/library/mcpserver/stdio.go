package mcpserver

import (
	"context"
	"errors"
	"io"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// StdioTransport wraps the SDK's transport, and responds to pending requests after EOF on stdin. The SDK
// drops those responses, so a script that pipes in its requests would receive none.
type StdioTransport struct{}

// Connect implements mcp.Transport.
func (StdioTransport) Connect(ctx context.Context) (mcp.Connection, error) {
	connection, err := (&mcp.StdioTransport{}).Connect(ctx)
	return &drainingConnection{Connection: connection}, err
}

type drainingConnection struct {
	mcp.Connection
	pendingCount atomic.Int64
}

func (c *drainingConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	const drainTimeout, pollInterval = 3 * time.Second, 5 * time.Millisecond
	message, err := c.Connection.Read(ctx)
	// A subscription gets its response only when it ends, so it is not counted.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		c.pendingCount.Add(1)
	}
	for start := time.Now(); errors.Is(err, io.EOF) && c.pendingCount.Load() > 0 && time.Since(start) < drainTimeout; {
		time.Sleep(pollInterval)
	}
	return message, err
}

func (c *drainingConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	if _, ok := message.(*jsonrpc.Response); ok {
		defer c.pendingCount.Add(-1)
	}
	return c.Connection.Write(ctx, message)
}
