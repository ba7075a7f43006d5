package rules

import (
	"slices"

	"spotter/internal/pattern"
	"spotter/internal/turn"
	"spotter/matcher/feature"
)

// ListChangedKeys lists the rules that changed since the last Flush, including those that are not reported.
func (c *Clusterer) ListChangedKeys() []int64 {
	keys := c.rules.ListDirtyIDs()
	for i := range keys {
		keys[i] = -keys[i]
	}
	return keys
}

func extractStatements(sentence string) []statement {
	t := turn.Turn{Prompt: sentence}
	return Extract(t, new(feature.NewPrompt(t))).statements
}

// FindClusters returns, for each of turnIDs, the key of the rule that the turn is an example of, or 0. A turn can mention several rules.
// The one that resembles sentence is preferred, then the one that most of the turns mention, then the most probable.
func (c *Clusterer) FindClusters(turnIDs []int64, sentence pattern.SourcedText) []int64 {
	mentioned, mentionCounts := make([][]int64, len(turnIDs)), map[int64]int{}
	for i, turnID := range turnIDs {
		if list := c.turns.Get(turnID); list != nil {
			for _, id := range list.ids {
				if id = c.resolve(id); !slices.Contains(mentioned[i], id) {
					mentioned[i] = append(mentioned[i], id)
					mentionCounts[id]++
				}
			}
		}
	}
	statements := extractStatements(sentence.Text)
	keys := make([]int64, len(turnIDs))
	for i, ids := range mentioned {
		bestScore := 0.0
		for _, id := range ids {
			share, affinity := float64(mentionCounts[id])/float64(len(turnIDs)), 0.0
			for _, s := range statements {
				affinity = max(affinity, c.measureAffinity([]statement{s}, c.rules.Get(id).representatives))
			}
			// The agent may have read the rule in a clause that is no statement, beside an unrelated one that is.
			isUnrelated := sentence.Source == pattern.AgentSource && affinity < minVariantAffinity && share <= 0.5
			score := 2*affinity + share
			// A statement can be in a rule of similar statements and in that of its subject, of which one at most is suggested.
			if r := c.rules.Get(id); r.isReady && r.parent == 0 && affinity >= minVariantAffinity {
				score++
			}
			if !isUnrelated && score > bestScore {
				keys[i], bestScore = -id, score
			}
		}
	}
	return keys
}

// DescribeCluster returns the group of the rule key, even if it is not reported.
func (c *Clusterer) DescribeCluster(key int64) pattern.Group {
	r := c.rules.Get(-key)
	group := r.describe()
	group.ParentKey = -c.resolve(r.parent)
	return group
}

// DescribeSentence returns the name and the signature of the rule that sentence states, and false if it has no statement.
func DescribeSentence(sentence string) (pattern.Group, bool) {
	statements := extractStatements(sentence)
	if len(statements) == 0 {
		return pattern.Group{}, false
	}
	return (&rule{representatives: statements[:1]}).describe(), true
}

// ListClusterKeys returns the keys of the rules that the turn id mentions.
func (c *Clusterer) ListClusterKeys(turnID int64) (keys []int64) {
	if list := c.turns.Get(turnID); list != nil {
		for _, id := range list.ids {
			keys = append(keys, -c.resolve(id))
		}
	}
	return keys
}
