// Package model holds the matcher's trained classifiers. Each is a logistic
// regression over hashed features, so its output is a probability. bench/train
// fits the weights, and docs/matching.md describes the method.
package model

import (
	"math"
	"slices"
)

// Decision identifies a classifier.
type Decision int

// The decisions, in training order: the features of each may use the output of earlier ones.
const (
	Typed          Decision = iota // a line of a prompt was typed, not pasted or generated
	Instruction                    // a clause states a standing instruction
	CommonRule                     // the same, fitted to the model-written examples alone, which cover more subjects than the real histories
	Practice                       // the well-known practice that an instruction asks for
	Continuation                   // a turn continues the previous one
	Reusable                       // a request is for a reusable procedure
	CommonTask                     // the same, fitted to the model-written examples alone
	Category                       // the well-known task that a request is for
	SameTask                       // two requests are runs of one task
	SameRule                       // two clauses state one rule
	TaskConfidence                 // a cluster of requests is worth a suggestion
	RuleConfidence                 // a cluster of clauses is worth a suggestion

	// These have their own examples, and are fitted independently.
	RuleCoverage  // a clause of an instruction file states a rule
	SkillCoverage // a skill does a pattern's task
	RoutineWorth  // a recurring sequence of shell commands is worth a suggestion
	DecisionCount
)

// String returns the base name of the decision's file in the weights directory.
func (d Decision) String() string {
	return [DecisionCount]string{
		"typed", "instruction", "common_rule", "practice", "continuation", "reusable", "common_task", "category",
		"same_task", "same_rule", "task_confidence", "rule_confidence",
		"rule_coverage", "skill_coverage", "routine_worth",
	}[d]
}

// Subject identifies one input of a prediction, so that training can look up its label.
type Subject struct {
	Turn int64
	Text string // the line or clause; empty for a whole turn
}

// Set is one classifier for each decision.
type Set struct {
	Weights [DecisionCount]Weights
	// Trace, if not nil, receives the input of every prediction. Training
	// collects its examples this way, so they have exactly the shipped features.
	Trace func(Decision, []Feature, []Subject)
}

// Active is the set that the matcher uses. Only training replaces it.
var Active = &Set{Weights: embeddedWeights}

// Probability is a probability in units of 1/255, which is how the index stores one.
type Probability uint8

// Quantize rounds p, which must be in [0, 1].
func Quantize(p float64) Probability { return Probability(math.Round(p * math.MaxUint8)) }

// Float returns p in [0, 1].
func (p Probability) Float() float64 { return float64(p) / math.MaxUint8 }

// Logit returns the log-odds of p, which are finite for every p.
func (p Probability) Logit() float64 {
	return math.Log((float64(p) + 0.5) / (math.MaxUint8 - float64(p) + 0.5))
}

// Predict returns the probability that a binary decision is true for v.
func (v *Vector) Predict(decision Decision, subjects ...Subject) float64 {
	var logit [1]float64
	v.score(decision, logit[:], subjects)
	return 1 / (1 + math.Exp(-logit[0]))
}

// maxClassCount bounds the classes of a decision.
const maxClassCount = 32

// Classify returns the most probable of the classes 1 to classCount-1, and its
// probability. Class 0 stands for none of them, and has the fixed logit 0.
func (v *Vector) Classify(decision Decision, classCount int, subjects ...Subject) (class int, probability float64) {
	var buffer [maxClassCount]float64
	logits := buffer[:classCount-1]
	v.score(decision, logits, subjects)
	best := slices.Max(logits)
	sum := math.Exp(-best)
	for _, logit := range logits {
		sum += math.Exp(logit - best)
	}
	return slices.Index(logits, best) + 1, 1 / sum
}

func (v *Vector) score(decision Decision, logits []float64, subjects []Subject) {
	v.Add(biasName)
	if Active.Trace != nil {
		Active.Trace(decision, slices.Clone(v.features[:v.count]), slices.Clone(subjects))
	}
	Active.Weights[decision].accumulate(v.features[:v.count], logits)
}

// Bias is the feature that every prediction has.
func Bias() Feature {
	var v Vector
	v.Add(biasName)
	return v.features[0]
}

const biasName = "bias"
