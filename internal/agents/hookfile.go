package agents

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"spotter/internal/jsonc"
)

// HookFile is a settings file with the schema that Codex, Gemini CLI and Copilot CLI share:
// {"hooks": {EVENT: [{"hooks": [{"type": "command", "command": "…"}]}]}}.
type HookFile struct {
	Path    string
	Agent   string   // the hook's argument
	Name    string   // the display name of an entry, if the agent supports one
	Events  []string // one entry is installed per event
	Timeout int      // in the agent's own unit
	// WindowsShell is the shell in which the agent runs an entry on Windows.
	WindowsShell Shell
	// IsPositional is true if the agent identifies a hook by its index in the file,
	// so that removing an entry must not shift the others.
	IsPositional bool
	// IsDedicated is true if the file exists only for spotter's entries, and is deleted when it becomes empty.
	IsDedicated bool
}

// HookEntry is a hook entry of spotter's and its position in the file.
type HookEntry struct {
	Event                    string
	GroupIndex, HandlerIndex int
	Fields                   gjson.Result
}

func (e HookEntry) buildKeyPath() []string {
	return []string{"hooks", e.Event, strconv.Itoa(e.GroupIndex), "hooks", strconv.Itoa(e.HandlerIndex)}
}

// Install adds the missing entries for program. An existing entry keeps its
// position, and is modified only if it runs another program.
func (h HookFile) Install(program string) error {
	file, err := jsonc.Load(h.Path)
	if err != nil {
		return err
	}
	type handler struct {
		Name    string `json:"name,omitempty"`
		Type    string `json:"type"`
		Command string `json:"command"`
		Timeout int    `json:"timeout"`
	}
	command := formatHookCommand(h.selectShell(), program, h.Agent)
	for _, event := range h.Events {
		if ownedEntries := h.findEntries(file, event, program); len(ownedEntries) == 0 {
			err = file.Append(map[string][]handler{"hooks": {{h.Name, "command", command, h.Timeout}}}, "hooks", event)
		} else if !h.isCurrent(ownedEntries[0], program) {
			err = file.Set(command, append(ownedEntries[0].buildKeyPath(), "command")...)
		}
		if err != nil {
			return err
		}
	}
	return file.Save()
}

// Uninstall removes spotter's entries, and the containers that become empty.
func (h HookFile) Uninstall(program string) error {
	file, err := jsonc.Load(h.Path)
	if err != nil {
		return err
	}
	for _, event := range h.Events {
		for _, entry := range slices.Backward(h.findEntries(file, event, program)) {
			if err := h.removeEntry(file, entry); err != nil {
				return err
			}
		}
	}
	if err := file.Save(); err != nil || !h.IsDedicated || file.Get() != "{}" {
		return err
	}
	if err := os.Remove(h.Path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (h HookFile) removeEntry(file *jsonc.File, entry HookEntry) error {
	keys := entry.buildKeyPath()
	handlers, group := keys[:4], keys[:3]
	if err := file.Delete(keys...); err != nil {
		return err
	}
	isPlaceholder := h.IsPositional && file.Get("hooks", entry.Event, strconv.Itoa(entry.GroupIndex+1)) != ""
	if isPlaceholder || file.Get(handlers...) != "[]" {
		return nil
	}
	if err := file.Delete(group...); err != nil {
		return err
	}
	for _, parent := range [][]string{keys[:2], keys[:1]} {
		if err := file.DeleteIfEmpty(parent...); err != nil {
			return err
		}
	}
	return nil
}

// ListEntries returns, for each event that has one, the entry that runs program.
func (h HookFile) ListEntries(program string) ([]HookEntry, error) {
	file, err := jsonc.Load(h.Path)
	if err != nil {
		return nil, err
	}
	var current []HookEntry
	for _, event := range h.Events {
		ownedEntries := h.findEntries(file, event, program)
		if len(ownedEntries) > 0 && h.isCurrent(ownedEntries[0], program) {
			current = append(current, ownedEntries[0])
		}
	}
	return current, nil
}

// IsInstalled reports whether any entry runs program.
func (h HookFile) IsInstalled(program string) bool {
	entries, _ := h.ListEntries(program)
	if len(entries) == 0 && h.selectShell() == CmdOrPowerShell {
		// An upgrade rewrites an entry that is valid only in PowerShell.
		h.WindowsShell = PowerShell
		return h.IsInstalled(program)
	}
	return len(entries) > 0
}

// Check reports whether every event has an entry that runs program.
func (h HookFile) Check(program string) Finding {
	installFix := "run `spotter install " + h.Agent + "`"
	switch entries, err := h.ListEntries(program); {
	case err != nil:
		return Finding{"hooks", err.Error(), "fix the file, then " + installFix}
	case len(entries) < len(h.Events):
		return Finding{"hooks", fmt.Sprintf("%d of %d are in %s", len(entries), len(h.Events), h.Path), installFix}
	}
	return Finding{Subject: "hooks", Detail: "in " + h.Path}
}

// findEntries returns spotter's entries for event, including those of an installation in another directory.
func (h HookFile) findEntries(file *jsonc.File, event, program string) (ownedEntries []HookEntry) {
	groups := gjson.Parse(file.Get("hooks", event))
	if !groups.IsArray() {
		return nil
	}
	for group, fields := range groups.Array() {
		for index, handler := range fields.Get("hooks").Array() {
			if entry := (HookEntry{event, group, index, handler}); h.isCurrent(entry, program) || isHookCommand(handler.Get("command").Str, h.Agent) {
				ownedEntries = append(ownedEntries, entry)
			}
		}
	}
	return ownedEntries
}

func (h HookFile) selectShell() Shell {
	if runtime.GOOS == "windows" {
		return h.WindowsShell
	}
	return POSIXShell
}

// isCurrent reports whether entry runs program in the form that Install writes.
func (h HookFile) isCurrent(entry HookEntry, program string) bool {
	return isEquivalentHookCommand(entry.Fields.Get("command").Str, h.selectShell(), program, h.Agent)
}
