package eval

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"spotter/internal/config"
	"spotter/internal/fsutil"
)

// TempCheckout is a temporary clone of a project's HEAD, without a remote or agent settings.
// Its path is constant, so that the agent's prompt cache stays valid.
type TempCheckout struct {
	Dir string

	project string
	lock    *flock.Flock
}

const checkoutDirectory = "trial"

func newCheckoutLock(home config.Home) *flock.Flock {
	return flock.New(home.Path(checkoutDirectory + ".lock"))
}

// RemoveStaleCheckout deletes the files left by a killed run, such as an agent's prompt log.
func RemoveStaleCheckout(home config.Home) error {
	lock := newCheckoutLock(home)
	defer lock.Close()
	if locked, err := lock.TryLock(); !locked {
		return err
	}
	return removeAll(home.Path(checkoutDirectory))
}

// NewTempCheckout locks and creates the checkout. If project has no commit, the checkout is an empty repository.
func NewTempCheckout(ctx context.Context, home config.Home, project string) (*TempCheckout, error) {
	if err := home.Create(); err != nil {
		return nil, err
	}
	// Agents identify the directory by its resolved path.
	root, err := filepath.EvalSymlinks(string(home))
	if err != nil {
		return nil, err
	}
	c := &TempCheckout{filepath.Join(root, checkoutDirectory, "work"), project, newCheckoutLock(home)}
	if locked, err := c.lock.TryLock(); !locked {
		return nil, errors.Join(errors.New("another verify, score or discover command is running; wait for it to finish"), err)
	}
	if err := c.Reset(ctx); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Reset recreates the checkout, discarding all changes.
func (c *TempCheckout) Reset(ctx context.Context) error {
	err := removeAll(c.getSiblingPath(""))
	if err == nil {
		err = os.MkdirAll(c.Dir, 0o700)
	}
	if err == nil {
		err = c.checkOut(ctx)
	}
	if err == nil {
		err = os.CopyFS(c.getSiblingPath("original.git"), os.DirFS(filepath.Join(c.Dir, ".git")))
	}
	if err != nil {
		return fmt.Errorf("create a temporary checkout of %s: %w", c.project, err)
	}
	return nil
}

// ResetStateDirectory empties the agent state directory next to the checkout, and returns its constant path.
func (c *TempCheckout) ResetStateDirectory() (string, error) {
	dir := c.getSiblingPath("state")
	if err := removeAll(dir); err != nil {
		return "", fmt.Errorf("reset the agent state directory: %w", err)
	}
	return dir, os.Mkdir(dir, 0o700)
}

// Diff returns the diff from the original commit to the working tree, including committed and untracked changes. It
// does not use the checkout's .git, whose config the agent could have changed to run programs.
func (c *TempCheckout) Diff(ctx context.Context) (string, error) {
	gitArgs := []string{"--git-dir=" + c.getSiblingPath("original.git"), "--work-tree=" + c.Dir}
	if _, err := c.runGit(ctx, append(gitArgs, "add", "--all")...); err != nil {
		return "", err
	}
	return c.runGit(ctx, append(gitArgs, "diff", "--cached", "--no-color", "--no-ext-diff", "--no-textconv")...)
}

// Close deletes the checkout and releases the lock.
func (c *TempCheckout) Close() error {
	return errors.Join(removeAll(c.getSiblingPath("")), c.lock.Unlock())
}

// BuildEnvironment returns the process environment without the variables that would point git at the original repository.
func BuildEnvironment() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}, name)
	})
}

func (c *TempCheckout) getSiblingPath(name string) string {
	return filepath.Join(filepath.Dir(c.Dir), name)
}

func (c *TempCheckout) runGit(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir, cmd.Env = c.Dir, append(BuildEnvironment(), "GIT_LFS_SKIP_SMUDGE=1")
	stdout, err := cmd.Output()
	if exitErr, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git: %w: %s", err, strings.TrimSpace(string(exitErr.Stderr)))
	}
	return string(stdout), err
}

const (
	// excludePatterns lists the files that can start hooks and servers, or add other skills. Instruction files are kept.
	excludePatterns = ".claude\n.codex\n.gemini\n.opencode\n.agents\n.mcp.json\n.env\n" +
		"/.github/agents\n/.github/copilot\n/.github/extensions\n/.github/hooks\n/.github/skills\n/.github/lsp.json\n/.github/mcp.json\n"
	// keptPatterns lists the instruction files in the excluded directories.
	keptPatterns = "/.claude/CLAUDE.md\n/.claude/rules/\n"
)

func (c *TempCheckout) checkOut(ctx context.Context) error {
	infoDir := filepath.Join(c.Dir, ".git", "info")
	writeExcludeFile := func() error {
		return fsutil.WriteFile(filepath.Join(infoDir, "exclude"), []byte(excludePatterns), 0o600)
	}
	if _, err := c.runGit(ctx, "--git-dir="+filepath.Join(c.project, ".git"), "rev-parse", "--verify", "HEAD"); err != nil {
		// A repository root stops agents from searching parent directories for settings.
		if _, err := c.runGit(ctx, "init", "--quiet", "--template="); err != nil {
			return err
		}
		return writeExcludeFile()
	}
	_, err := c.runGit(ctx, "clone", "--quiet", "--shared", "--no-checkout", "--template=", "--origin=origin",
		"-c", "core.sparseCheckout=true", "-c", "core.sparseCheckoutCone=false", "--", c.project, ".")
	if err == nil {
		err = writeExcludeFile()
	}
	if err == nil {
		sparsePatterns := "/*\n!" + strings.Join(strings.Fields(excludePatterns), "\n!") + "\n" + keptPatterns
		err = fsutil.WriteFile(filepath.Join(infoDir, "sparse-checkout"), []byte(sparsePatterns), 0o600)
	}
	if err == nil {
		_, err = c.runGit(ctx, "read-tree", "-mu", "HEAD")
	}
	if err == nil {
		_, err = c.runGit(ctx, "remote", "remove", "origin")
	}
	if err != nil {
		return err
	}
	return c.removeExternalSymlinks(ctx)
}

// removeExternalSymlinks deletes the symlinks whose target is outside the checkout, and marks them assume-unchanged in git.
func (c *TempCheckout) removeExternalSymlinks(ctx context.Context) error {
	root, err := os.OpenRoot(c.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() != fs.ModeSymlink {
			return err
		}
		if _, err := root.Stat(name); err == nil || errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		_, err = c.runGit(ctx, "update-index", "--assume-unchanged", "--", name)
		return errors.Join(err, root.Remove(name))
	})
}

// removeAll is os.RemoveAll that also deletes the read-only directories that some build tools create.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
