//go:build e2e

// Package e2e runs spotter's binaries with the real agents, on Linux. Only the
// model is scripted. The tests run in a network namespace that has nothing but
// loopback, and give each program a temporary home directory and its own environment.
//
//	npm ci --prefix internal/e2e
//	go test -tags e2e ./internal/e2e
//
// SPOTTER_E2E_MODULES overrides the node_modules directory that contains the agents.
// SPOTTER_E2E_BIN is a directory of binaries to test instead of building them.
package e2e

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const isolatedVariable = "SPOTTER_E2E_ISOLATED"

// binDir holds spotter and spotter-hook, and modulesDir the npm packages.
var binDir, modulesDir string

func TestMain(m *testing.M) {
	binDir = os.Getenv("SPOTTER_E2E_BIN")
	modulesDir, _ = filepath.Abs(cmp.Or(os.Getenv("SPOTTER_E2E_MODULES"), "node_modules"))
	var err error
	if os.Getenv(isolatedVariable) == "" {
		err = buildAndRunIsolated()
	} else if err = enableLoopback(); err == nil {
		os.Exit(m.Run())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		os.Exit(1)
	}
}

// buildAndRunIsolated builds first, since that may need the network, and then
// runs this test binary again without one.
func buildAndRunIsolated() error {
	if _, err := os.Stat(modulesDir); err != nil {
		return fmt.Errorf("%w; run `npm ci --prefix internal/e2e`", err)
	}
	if binDir == "" {
		dir, err := os.MkdirTemp("", "spotter-e2e-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		build := exec.Command("go", "build", "-o", dir, "../../cmd/...")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if output, err := build.CombinedOutput(); err != nil {
			return fmt.Errorf("build: %w\n%s", err, output)
		}
		binDir = dir
	}
	tests := exec.Command("/proc/self/exe", os.Args[1:]...)
	tests.Env = append(os.Environ(), isolatedVariable+"=1", "SPOTTER_E2E_BIN="+binDir)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	tests.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() != 0 {
		tests.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		tests.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		tests.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	if err := tests.Start(); err != nil {
		return fmt.Errorf("make a network namespace: %w", err)
	}
	return tests.Wait()
}

func enableLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return errors.Join(unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request), unix.Close(socket))
}

// findNPMProgram returns the path of "claude", "codex", "gemini" or "tsc".
func findNPMProgram(name string) string {
	// npm install scripts are disabled, so Claude Code's binary is not linked into .bin.
	if native, _ := filepath.Glob(filepath.Join(modulesDir, "@anthropic-ai", "claude-code-linux-*", name)); len(native) > 0 {
		return native[0]
	}
	return filepath.Join(modulesDir, ".bin", name)
}
