package tasks

import (
	"slices"

	"spotter/internal/pattern"
)

// evidence is the runs of a cluster that count towards a suggestion.
type evidence struct {
	runs    []run
	project int64 // 0 if they recur in several projects, or in none that is known
}

// selectEvidence returns the runs that were not slash commands. They count per
// project, unless they recur in two projects or occur in three.
func (g *cluster) selectEvidence() evidence {
	type projectCount struct {
		project int64
		count   int
	}
	counts := make([]projectCount, 0, pattern.MinRunCount)
	for i := len(g.runs) - 1; i >= 0 && len(counts) < pattern.MinRunCount; i-- {
		r := &g.runs[i]
		if r.isSlashCommand || r.project == 0 {
			continue
		}
		if j := slices.IndexFunc(counts, func(p projectCount) bool { return p.project == r.project }); j >= 0 {
			counts[j].count++
		} else {
			counts = append(counts, projectCount{r.project, 1})
		}
	}
	var project int64
	if len(counts) == 1 || len(counts) == 2 && min(counts[0].count, counts[1].count) == 1 {
		project = slices.MaxFunc(counts, func(a, b projectCount) int { return a.count - b.count }).project
	}
	isExcluded := func(r run) bool { return r.isSlashCommand || !r.isIn(project) }
	if !slices.ContainsFunc(g.runs, isExcluded) {
		return evidence{g.runs, project}
	}
	return evidence{slices.DeleteFunc(slices.Clone(g.runs), isExcluded), project}
}

func (r *run) isIn(project int64) bool { return project == 0 || r.project == 0 || r.project == project }

// minWatchedProbability is the mean reusable probability from which a repeated cluster is listed as watching.
const minWatchedProbability = 0.3

// isReportable reports whether g is a pattern: it is ready, or it has repeated and could become ready.
func (g *cluster) isReportable() bool {
	if g.count < 2 {
		return false
	}
	runs, sum := g.selectEvidence().runs, 0.0
	for i := range runs {
		sum += runs[i].reusable.Float()
	}
	return len(runs) > 1 && (g.isReady || sum >= minWatchedProbability*float64(len(runs)))
}

// meetsThreshold reports whether the runs have ever reached the repeat threshold of kind. A shell
// routine counts however old it is, because a shell history may have no timestamps.
func (e evidence) meetsThreshold(kind pattern.Kind) bool {
	for last := len(e.runs) - 1; last >= pattern.MinRunCount-1; last-- {
		count, sessions := 0, make([]int64, 0, pattern.MinRunCount)
		for _, r := range slices.Backward(e.runs[:last+1]) {
			if !r.isRoutine && e.runs[last].time-r.time > pattern.RecurrenceWindow.Milliseconds() {
				continue
			}
			if count++; !slices.Contains(sessions, r.session) {
				sessions = append(sessions, r.session)
			}
			if count >= pattern.MinRunCount && len(sessions) >= kind.MinSessionCount() {
				return true
			}
		}
	}
	return false
}

// findCommandRun returns the newest run in project that a slash command or a skill
// did, if it is recent enough to show that the command still exists.
func (g *cluster) findCommandRun(project int64) *run {
	newest := g.runs[len(g.runs)-1].time
	for i := len(g.runs) - 1; i >= 0 && newest-g.runs[i].time <= pattern.RecurrenceWindow.Milliseconds(); i-- {
		if r := &g.runs[i]; r.usedCommand && r.isIn(project) {
			return r
		}
	}
	return nil
}

func countSessions(runs []run) int {
	sessions := make([]int64, len(runs))
	for i, r := range runs {
		sessions[i] = r.session
	}
	slices.Sort(sessions)
	return len(slices.Compact(sessions))
}
