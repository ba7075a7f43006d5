package main

import "github.com/spf13/cobra"

// addCompletion adds cobra's default completion command to root, with the setup line for each shell as its example.
func addCompletion(root *cobra.Command) {
	examples := map[string]string{
		"bash":       "  source <(spotter completion bash)",
		"zsh":        "  source <(spotter completion zsh)",
		"fish":       "  spotter completion fish | source",
		"powershell": "  spotter completion powershell | Out-String | Invoke-Expression",
	}
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Example = examples["bash"]
	for _, shell := range completion.Commands() {
		shell.Example = examples[shell.Name()]
	}
}
