// Command spotter-hook records one event of a coding agent, read from standard input.
package main

import (
	"os"

	"spotter/hook"
)

func main() { hook.Run(os.Args[1:], os.Stdin, os.Stdout) }
