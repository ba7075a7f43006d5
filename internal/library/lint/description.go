package lint

import (
	"slices"
	"sync"

	"spotter/internal/nlp"
	"spotter/internal/skill"
)

// genericStems returns the stems of the words that could describe any skill.
var genericStems = sync.OnceValue(func() []string {
	return nlp.ExtractStems("skill use useful help helper assist user ask request task thing stuff various general misc miscellaneous " +
		"utility tool work handle need want code file project common etc todo description agent claude")
})

// extractTopicStems returns the distinct stems of description that are not generic, sorted.
func extractTopicStems(description string) []string {
	stems := slices.DeleteFunc(nlp.ExtractStems(description), func(stem string) bool { return slices.Contains(genericStems(), stem) })
	slices.Sort(stems)
	return slices.Compact(stems)
}

// descriptionIndex is an inverted index from topic stems to skills.
type descriptionIndex struct {
	skills     []skill.Skill
	stemCounts []int
	byStem     map[string][]int
}

func indexDescriptions(skills, others []skill.Skill) descriptionIndex {
	index := descriptionIndex{byStem: map[string][]int{}}
	checked := map[string]skill.Skill{}
	for _, s := range skills {
		checked[s.Description] = s
	}
	for i, s := range slices.Concat(skills, others) {
		// A source skill is not compared with its installed copy, which may have another name.
		if source, ok := checked[s.Description]; s.IsManual || i >= len(skills) && ok && skill.IsEquivalent(source, s) {
			continue
		}
		stems := extractTopicStems(s.Description)
		for _, stem := range stems {
			index.byStem[stem] = append(index.byStem[stem], len(index.skills))
		}
		index.skills, index.stemCounts = append(index.skills, s), append(index.stemCounts, len(stems))
	}
	return index
}

func (c *checker) checkDescription(index descriptionIndex) {
	const (
		// A verb, its object and one discriminative word.
		minStemCount = 3
		// The highest allowed Jaccard similarity of two descriptions' stems.
		maxSimilarity = 0.6
	)
	if c.IsManual || c.Description == "" {
		return
	}
	stems := extractTopicStems(c.Description)
	if len(stems) < minStemCount {
		c.report(Warning, "vague", noOffset,
			"the description is too vague to trigger; say what the skill does and when, in the words of a request")
	}
	sharedCounts := make([]int, len(index.skills))
	for _, stem := range stems {
		for _, other := range index.byStem[stem] {
			sharedCounts[other]++
		}
	}
	closest, bestSimilarity := "", maxSimilarity
	for i, count := range sharedCounts {
		if similarity := float64(count) / float64(len(stems)+index.stemCounts[i]-count); similarity > bestSimilarity && index.skills[i].Name != c.Name {
			closest, bestSimilarity = index.skills[i].Name, similarity
		}
	}
	if closest != "" {
		c.report(Warning, "similar", noOffset, "the description is too similar to that of %q; an agent may start the wrong one", closest)
	}
}
