package draft

import (
	"slices"
	"strings"

	"spotter/internal/draft/script"
	"spotter/internal/pattern"
	"spotter/internal/turn"
)

// ListScriptCalls returns one call for each distinct command in the procedure of runs that can run a project
// script. The result is not nil and depends on no file. If MayRunDangerousScript is false for all of
// them, IsManualOnly(runs, scripts) equals IsManualOnly(runs, nil).
func ListScriptCalls(runs turn.Runs) []pattern.CallReference {
	type projectCommand struct{ project, command string }
	worstCase := script.NewWorstCaseInspector()
	isInProcedure := map[string]bool{}
	for _, p := range iterateStages(runs, worstCase) {
		for _, shared := range p.steps {
			for _, a := range shared.actions {
				isInProcedure[a.call.Target] = isInProcedure[a.call.Target] || a.Dangerous
			}
		}
	}
	references, seen := []pattern.CallReference{}, map[projectCommand]bool{}
	for _, run := range pattern.SelectLatest(runs) {
		for _, t := range slices.Concat(run...) {
			for index, call := range t.Calls {
				if call.Tool != turn.Shell || !isInProcedure[call.Target] {
					continue
				}
				if key := (projectCommand{t.Project, getCommandInContext(t, index)}); !seen[key] {
					seen[key], references = true, append(references, pattern.CallReference{TurnID: t.ID, CallIndex: index})
				}
			}
		}
	}
	return references
}

// MayRunDangerousScript reports whether the call of t at callIndex, if there is one, can run a dangerous script.
func MayRunDangerousScript(t turn.Turn, callIndex int, scripts *script.Inspector) bool {
	return callIndex < len(t.Calls) && (scripts.RunsDangerousScript(t.Project, "", t.Calls[callIndex].Target) ||
		t.Prompt == "" && scripts.RunsDangerousScript(t.Project, "", getCommandInContext(t, callIndex)))
}

// getCommandInContext returns the command of t at callIndex. In shell history a cd
// also applies to the later commands, so there it includes the earlier ones.
func getCommandInContext(t turn.Turn, callIndex int) string {
	if t.Prompt != "" {
		return t.Calls[callIndex].Target
	}
	var commands []string
	for _, call := range t.Calls[:callIndex+1] {
		commands = append(commands, call.Target)
	}
	return strings.Join(commands, "\n")
}
