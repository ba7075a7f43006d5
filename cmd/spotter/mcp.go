package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"spotter/internal/library/mcpserver"
)

func newMCPCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "mcp",
		Short:   "Serve your skills over MCP on stdio, to an agent that has no skills of its own",
		Example: "  claude mcp add spotter -- spotter mcp\n" + `  {"mcpServers": {"spotter": {"command": "spotter", "args": ["mcp"]}}}`,
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := mcpserver.New(getCheckoutDir(), getBuildVersion()).Run(cmd.Context(), mcpserver.StdioTransport{})
			if errors.Is(err, context.Canceled) {
				return nil // MCP clients stop a server with a signal
			}
			return err
		},
	}
}
