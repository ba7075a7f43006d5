package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"spotter/internal/agents/headless"
	"spotter/internal/agents/registry"
	"spotter/internal/discover"
	"spotter/internal/library/eval"
	"spotter/internal/suggest"
	"spotter/redact"
)

const (
	discoveryTimeout = 10 * time.Minute
	// requestOverheadTokens allows for an agent's system prompt, reasoning and reply in the token limit of a request.
	requestOverheadTokens = 100_000
)

// DiscoveryPlan describes what Discover would send.
type DiscoveryPlan struct {
	Agent        string `json:"agent"`
	PromptCount  int    `json:"prompts"`
	EarlierCount int    `json:"earlier_prompts"` // the part of PromptCount that a model has read before
	TokenCount   int    `json:"tokens"`
	RequestCount int    `json:"requests"`
	// ProjectCounts and AgentCounts divide PromptCount by origin.
	ProjectCounts map[string]int `json:"projects"`
	AgentCounts   map[string]int `json:"agents"`
}

// Summarize returns the plan for sending d to the agent agentTitle.
func (d Digest) Summarize(agentTitle string) DiscoveryPlan {
	return DiscoveryPlan{
		Agent: agentTitle, PromptCount: len(d.Entries), EarlierCount: len(d.Entries) - d.UnreadCount,
		TokenCount: d.EstimateTokens(), RequestCount: len(d.Requests),
		ProjectCounts: d.countPromptsBy(func(e discover.Entry) string { return e.Project }), AgentCounts: d.countPromptsBy(getEntryAgent),
	}
}

func getEntryAgent(e discover.Entry) string { return e.Agent }

func (d Digest) countPromptsBy(getKey func(discover.Entry) string) map[string]int {
	counts := map[string]int{}
	for _, entry := range d.Entries {
		counts[getKey(entry)]++
	}
	return counts
}

// SelectAgent returns the agent called name. If name is empty, it returns the runnable
// agent that the most prompts of d were typed to, because its provider has already seen them.
func (d Digest) SelectAgent(name string) (headless.Agent, error) {
	candidates, err := eval.ListRunnableAgents(name)
	if err != nil {
		return nil, err
	}
	return selectMostPrompted(d, candidates), nil
}

// FindRecipientTitle returns the title of the agent that SelectAgent returns for name. The agent need not be
// runnable, because it can also read a printed digest in its own session.
func (d Digest) FindRecipientTitle(name string) (string, error) {
	if name != "" {
		agent, err := registry.FindAgent(name)
		if err != nil {
			return "", err
		}
		return agent.Title(), nil
	}
	if agent, err := d.SelectAgent(""); err == nil {
		return agent.Title(), nil
	}
	return selectMostPrompted(d, registry.ListAgents()).Title(), nil
}

func selectMostPrompted[T interface{ Name() string }](d Digest, candidates []T) T {
	counts := d.countPromptsBy(getEntryAgent)
	return slices.MaxFunc(candidates, func(a, b T) int { return counts[a.Name()] - counts[b.Name()] })
}

// Discover sends each request of digest to agent, without tools, and stores the valid proposals of each reply.
// After an error, the result covers the earlier replies. The prompts then remain unread, as they do if no proposal is valid.
func (a *App) Discover(ctx context.Context, inventory *suggest.Inventory, digest Digest, agent headless.Agent) (result Discovery, err error) {
	// No repository exists at os.DevNull, so the checkout is empty and the agent loads no project file.
	checkout, err := eval.NewTempCheckout(ctx, a.Home, os.DevNull)
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, checkout.Close()) }()
	result = NewDiscovery()
	for _, request := range digest.Requests {
		runner := eval.Runner{
			Agent: agent, Checkout: checkout, Timeout: discoveryTimeout, OnRunStart: func(string) {},
			Budget: headless.Budget{Tokens: int64(3*discover.EstimateTokens(request) + requestOverheadTokens)},
		}
		response, err := runner.Query(ctx, "", request)
		if result.Usage = result.Usage.Add(runner.Usage); err != nil {
			// An agent's error message can contain an API key.
			return result, fmt.Errorf("run %s: %s", agent.Title(), redact.Text(cmp.Or(runner.StopErr, err).Error()))
		}
		reply, err := discover.ReadReply(strings.NewReader(response))
		if err != nil {
			return result, fmt.Errorf("read the reply of %s: %w", agent.Title(), err)
		}
		if err := a.storeReply(inventory, reply, digest.Project, &result); err != nil {
			return result, err
		}
	}
	if result.IsInvalid() {
		return result, nil
	}
	return result, a.advanceReadMark(formatReadMarkKey(digest.Project), digest.lastTurnID)
}
