package tasks

import (
	"slices"
	"strings"
	"time"

	"spotter/internal/pattern"
	"spotter/matcher/feature"
)

// descriptionSampleSize is how many of a cluster's newest runs its name and signature are based on.
const descriptionSampleSize = 5

func (c *Clusterer) describe(g *cluster) pattern.Group {
	e := g.selectEvidence()
	group := pattern.Group{
		Key: g.key, Kind: g.kind(), IsReady: g.isReady, ParentKey: g.parent, CallCount: computeMedianCallCount(e.runs),
		Count:        g.count - len(g.runs) + len(e.runs),
		SessionCount: g.sessionCount - countSessions(g.runs) + countSessions(e.runs),
		IsRisky:      slices.ContainsFunc(pattern.SelectLatest(e.runs), func(r run) bool { return r.isDangerous }),
	}
	if i := slices.IndexFunc(e.runs, func(r run) bool { return r.project == e.project }); e.project != 0 {
		group.Project = c.getEntry(e.runs[i].id()).project
	}
	if r := g.findCommandRun(e.project); r != nil && c.getEntry(r.id()).request != nil {
		group.Command = c.getEntry(r.id()).request.Command
	}
	runs := make([]pattern.Run, len(e.runs))
	for i, r := range e.runs {
		runs[i] = pattern.Run{Parts: r.parts, Time: time.UnixMilli(r.time)}
	}
	group.Runs = pattern.NewRuns(runs...)
	var latestPrompts, names []string
	var signatures []pattern.Signature
	for step := range g.steps {
		heads := c.listHeads(e.runs, step, max(descriptionSampleSize/len(g.steps), pattern.MinRunCount))
		if len(heads) == 0 {
			continue
		}
		requests, prompts := listRequests(heads), make([]string, len(heads))
		for i, head := range heads {
			prompts[i] = head.Prompt.Display()
		}
		// A routine that nobody has requested from an agent is shown by its steps.
		latest := requests[0].Summarize()
		if i := slices.IndexFunc(prompts, func(prompt string) bool { return prompt != "" }); i >= 0 {
			latest = prompts[i]
		}
		signature := feature.ComputeSignature(requests)
		signatures, latestPrompts, names = append(signatures, signature), append(latestPrompts, latest), append(names, feature.NameTask(requests, signature, prompts))
	}
	group.Prompt, group.Name, group.Signature = strings.Join(latestPrompts, " → "), feature.JoinNames(names), feature.JoinSignatures(signatures)
	return group
}

func listRequests(heads []*entry) []*feature.Request {
	requests := make([]*feature.Request, len(heads))
	for i, head := range heads {
		requests[i] = head.request
	}
	return requests
}

func computeMedianCallCount(runs []run) int {
	counts := make([]int64, len(runs))
	for i, r := range runs {
		counts[i] = r.callCount
	}
	slices.Sort(counts)
	return int(counts[len(counts)/2])
}
