package feature

import (
	"math"
	"math/bits"

	"spotter/matcher/model"
)

// Pair is two requests of one user that are being compared.
type Pair struct {
	A, B          *Request
	TurnA, TurnB  int64
	IsSameSession bool
	Frequencies   *DocumentFrequencies
}

// Match is the outcome of comparing two requests.
type Match struct {
	Probability float64 // that both are runs of one task
	Text, Steps float64 // the similarity of the prompts and of the steps
}

// Compare estimates whether the two requests are runs of one task.
func (p Pair) Compare() Match {
	a, b := p.A, p.B
	terms, steps := a.Compare(&b.Terms, p.Frequencies), a.compare(&b.Steps, p.Frequencies)
	match := Match{Text: terms.Weighted, Steps: steps.weighted}
	sameCategory := 0.0
	if a.likeliestCategory == b.likeliestCategory {
		sameCategory = a.CategoryProbability.Float() * b.CategoryProbability.Float()
	}
	// Most candidates have next to nothing in common, and scoring them is the costly part.
	if max(terms.Weighted, terms.Leading, steps.discriminative, sameCategory) < 0.15 && (steps.weighted < 0.6 || a.editCount+b.editCount > 0) {
		return match
	}
	if steps.namesOtherEffect && terms.Cosine < duplicateThreshold && sameCategory < 0.5 {
		return match
	}
	var v model.Vector
	if a.IsRoutine || b.IsRoutine {
		// Without words, only the steps can show that two runs are one task.
		if (a.editCount == 0) == (b.editCount == 0) && steps.weighted >= duplicateThreshold {
			match.Probability = steps.weighted
		}
		return match
	}
	terms.AddFeatures(&v)
	a.AddSharedTerms(&v, &b.Terms)
	steps.addFeatures(&v)
	v.AddIf("same first term", a.hashes[0] == b.hashes[0])
	v.AddRatio("terms and steps", math.Sqrt(terms.Weighted*steps.weighted))
	v.AddRatio("terms or steps", max(terms.Weighted, steps.discriminative))
	v.AddRatio("same category", sameCategory)
	if a.likeliestCategory != b.likeliestCategory {
		v.AddRatio("different categories", a.CategoryProbability.Float()*b.CategoryProbability.Float())
	}
	if sameCategory < 0.25 {
		v.AddRatio("unshared category", max(a.CategoryProbability, b.CategoryProbability).Float())
	}
	least := min(a.Reusable, b.Reusable)
	v.AddValue(least.Logit()/2, "least reusable")
	v.AddValue(max(a.Reusable, b.Reusable).Logit()/2, "most reusable")
	v.AddValue(least.Float()*terms.Weighted, "reusable terms")
	v.AddValue(least.Float()*steps.weighted, "reusable steps")
	common, priorWeight := min(a.Common, b.Common), p.Frequencies.MeasurePriorWeight()
	v.AddValue(2*priorWeight, "prior weight")
	v.AddValue(priorWeight*common.Logit(), "least common")
	v.AddValue(priorWeight*max(a.Common, b.Common).Logit(), "most common")
	v.AddValue(2*common.Float()*terms.Leading, "common leading terms")
	v.AddValue(2*common.Float()*steps.weighted, "common steps")
	if len(a.hashes) > 1 && len(b.hashes) > 1 && a.hashes[1] == b.hashes[1] && !isGeneric(a.Stems[1]) {
		// Most requests begin with a verb and its object, and differ after that: "add docstrings to X".
		v.Add("same object")
		v.AddIf("same verb and object", a.hashes[0] == b.hashes[0])
	}
	v.AddCount("fewest terms", min(len(a.Stems), len(b.Stems)))
	v.AddCount("most terms", max(len(a.Stems), len(b.Stems)))
	editors := min(a.editCount, 1) + min(b.editCount, 1)
	v.AddIndex("editors", editors, 1)
	v.AddIndex("editors' terms", editors, terms.Weighted)
	v.AddIndex("editors' steps", editors, steps.discriminative)
	v.AddIndex("without steps", 2-min(len(a.list), 1)-min(len(b.list), 1), 1)
	v.AddBits("shared operation", uint64(a.operations&b.operations))
	v.AddCount("unshared operations", bits.OnesCount64(uint64((a.operations^b.operations)&^(readsFiles|readsDiff|checksCode))))
	v.AddIf("same session", p.IsSameSession)
	v.AddIf("both pasted", a.hasPaste && b.hasPaste)
	match.Probability = v.Predict(model.SameTask, model.Subject{Turn: p.TurnA}, model.Subject{Turn: p.TurnB})
	return match
}

// stepSimilarity holds the similarities of two requests' steps, each in [0, 1].
type stepSimilarity struct {
	weighted       float64 // the cosine of all steps
	discriminative float64 // the same for the discriminative steps
	rarest         float64 // the greatest weight of a shared step
	mentioned      float64 // the same for a step that both prompts mention
	unshared       float64 // the greatest weight of a step that only one request has
	sameFirst      bool
	isDisjoint     bool // both have discriminative steps, and share none
	// namesOtherEffect is true if each prompt mentions an effect that the other request lacks, and they share none that they mention.
	namesOtherEffect bool
}

func (s *Steps) compare(other *Steps, frequencies *DocumentFrequencies) stepSimilarity {
	var result stepSimilarity
	var shared, total, sharedDiscriminative, totalDiscriminative [2]float64
	var hasOwnEffect [2]bool
	for side, pair := range [2][2]*Steps{{s, other}, {other, s}} {
		for _, own := range pair[0].list {
			weight, i := own.weigh(frequencies), pair[1].findMatch(own)
			square, discriminativeSquare := weight*weight, 0.0
			if own.isDiscriminative() {
				discriminativeSquare = square
			}
			total[side], totalDiscriminative[side] = total[side]+square, totalDiscriminative[side]+discriminativeSquare
			if i < 0 {
				result.unshared, hasOwnEffect[side] = max(result.unshared, weight), hasOwnEffect[side] || own.mentioned && own.kind == effectStep
				continue
			}
			shared[side], sharedDiscriminative[side] = shared[side]+square, sharedDiscriminative[side]+discriminativeSquare
			if result.rarest = max(result.rarest, weight); own.mentioned && pair[1].list[i].mentioned {
				result.mentioned = max(result.mentioned, weight)
			}
		}
	}
	result.namesOtherEffect = hasOwnEffect[0] && hasOwnEffect[1] && result.mentioned == 0
	result.isDisjoint = min(totalDiscriminative[0], totalDiscriminative[1]) > 0 && sharedDiscriminative[0] == 0
	if shared[0] > 0 {
		result.weighted, result.sameFirst = math.Sqrt(shared[0]/total[0]*shared[1]/total[1]), s.list[0].hash == other.list[0].hash
	}
	if min(sharedDiscriminative[0], sharedDiscriminative[1]) > 0 {
		result.discriminative = math.Sqrt(sharedDiscriminative[0] / totalDiscriminative[0] * sharedDiscriminative[1] / totalDiscriminative[1])
	}
	return result
}

func (s stepSimilarity) addFeatures(v *model.Vector) {
	v.AddRatio("step cosine", s.weighted)
	v.AddRatio("discriminative step cosine", s.discriminative)
	v.AddRatio("rarest shared step", s.rarest)
	v.AddRatio("mentioned step", s.mentioned)
	v.AddValue(s.unshared, "rarest unshared step")
	v.AddIf("disjoint steps", s.isDisjoint)
	v.AddIf("no shared step", s.weighted == 0)
	v.AddIf("same first step", s.sameFirst)
}
