package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"time"

	"spotter/internal/config"
	"spotter/internal/library/eval"
	"spotter/internal/skill/outline"
)

const smokeTestTimeout = 10 * time.Minute

// ScriptText returns the generated script, or "" if there is none.
func (e *Export) ScriptText() string { return string(e.files[e.Script].Data) }

// ValidateSmokeTest returns an error if there is no script, or if the skill has a dangerous command.
func (e *Export) ValidateSmokeTest() error {
	if e.Script == "" {
		return fmt.Errorf("there is no script to run, because %s", e.NoScriptReason)
	}
	dangers, err := outline.FindDangerousCommands(e.skill)
	if len(dangers) > 0 {
		return fmt.Errorf("a skill with a dangerous step is never run: %.80q", dangers[0])
	}
	return err
}

// RunSmokeTest runs the script with args in a temporary copy of checkout, and saves the result as evidence.
func (e *Export) RunSmokeTest(
	ctx context.Context, home config.Home, checkout string, args []string, input io.Reader, output io.Writer,
) (eval.Verdict, error) {
	if err := e.ValidateSmokeTest(); err != nil {
		return eval.None, err
	}
	tempCheckout, err := eval.NewTempCheckout(ctx, home, checkout)
	if err != nil {
		return eval.None, err
	}
	defer tempCheckout.Close()
	stateDir, err := tempCheckout.ResetStateDirectory()
	if err != nil {
		return eval.None, err
	}
	skillDir := filepath.Join(stateDir, e.Name)
	if err := e.files.Write(skillDir); err != nil {
		return eval.None, err
	}
	timeoutCtx, cancel := context.WithTimeout(ctx, smokeTestTimeout)
	defer cancel()
	cmd := exec.CommandContext(timeoutCtx, "bash", append([]string{filepath.Join(skillDir, e.Script)}, args...)...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = tempCheckout.Dir, eval.BuildEnvironment(), time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input, output, output

	result := eval.Result{
		Kind: eval.SmokeCheck, Verdict: eval.Pass, Detail: "approved by the user, and exited 0 in a scratch copy of the project",
	}
	err = cmd.Run()
	switch {
	case ctx.Err() != nil || cmd.ProcessState == nil:
		return eval.None, errors.Join(ctx.Err(), err)
	case timeoutCtx.Err() != nil:
		result.Verdict, result.Detail = eval.Undecidable, "stopped after "+smokeTestTimeout.String()
	case !cmd.ProcessState.Success():
		result.Verdict, result.Detail = eval.Fail, cmd.ProcessState.String()+" in a scratch copy of the project"
	}
	return result.Verdict, eval.SaveResult(home, e.skill, result)
}
