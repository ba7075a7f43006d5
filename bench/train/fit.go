package main

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"

	"spotter/matcher/model"
)

// example is one labelled input of a classifier.
type example struct {
	features []model.Feature
	class    int // 0 is false, or none of the classes
	weight   float64
	source   *dataset
}

// minDeveloperCount is how many developers must have a feature for it to get a weight.
// It keeps one developer's vocabulary out of the model, and the model small.
const minDeveloperCount = 3

// selectFeatures numbers the features that enough developers have, in order of first occurrence.
func selectFeatures(examples []example) (indices map[uint32]int, ids []uint32) {
	developers := map[uint32][]string{}
	indices = map[uint32]int{}
	for _, e := range examples {
		for _, f := range e.features {
			if seen := developers[f.ID]; len(seen) < minDeveloperCount && !slices.Contains(seen, e.source.developer) {
				if developers[f.ID] = append(seen, e.source.developer); len(seen)+1 == minDeveloperCount {
					indices[f.ID], ids = len(ids), append(ids, f.ID)
				}
			}
		}
	}
	return indices, ids
}

// objective is the weighted cross-entropy of a multinomial logistic regression with an L2 penalty.
// Class 0 has the fixed logit 0, so two classes give the binary model.
type objective struct {
	examples   []example // with feature indices as ids
	logitCount int
	penalty    float64
}

// evaluate returns the loss at weights, and stores its gradient.
func (o objective) evaluate(weights, gradient []float64) float64 {
	loss := 0.0
	for i, w := range weights {
		loss, gradient[i] = loss+o.penalty*w*w/2, o.penalty*w
	}
	logits := make([]float64, o.logitCount)
	for _, e := range o.examples {
		clear(logits)
		for _, f := range e.features {
			for class, w := range weights[int(f.ID)*o.logitCount:][:o.logitCount] {
				logits[class] += w * float64(f.Value)
			}
		}
		shift := max(slices.Max(logits), 0)
		if e.class > 0 {
			loss -= e.weight * logits[e.class-1]
		}
		sum := math.Exp(-shift)
		for class := range logits {
			logits[class] = math.Exp(logits[class] - shift)
			sum += logits[class]
		}
		loss += e.weight * (math.Log(sum) + shift)
		residuals := logits
		for class := range residuals {
			residuals[class] *= e.weight / sum
		}
		if e.class > 0 {
			residuals[e.class-1] -= e.weight
		}
		for _, f := range e.features {
			row := gradient[int(f.ID)*o.logitCount:][:o.logitCount]
			for class, residual := range residuals {
				row[class] += residual * float64(f.Value)
			}
		}
	}
	return loss
}

// fit returns the weights that minimize the penalized loss on examples.
func fit(examples []example, classCount int, penalty float64) (model.Weights, error) {
	// A larger bias feature has a smaller weight, which the penalty then hardly affects.
	const biasScale, maxIterations = 4, 80
	// Most features of a decision with many classes have a small negative weight for nearly all of them.
	minWeight := 0.02
	if classCount > 2 {
		minWeight = 0.05
	}
	indices, ids := selectFeatures(examples)
	if len(ids) == 0 {
		return "", fmt.Errorf("no feature of the %d examples occurs for %d developers", len(examples), minDeveloperCount)
	}
	o, bias := objective{slices.Clone(examples), classCount - 1, penalty}, model.Bias().ID
	for i, e := range examples {
		o.examples[i].features = make([]model.Feature, 0, len(e.features))
		for _, f := range e.features {
			if f.ID == bias {
				f.Value *= biasScale
			}
			if index, ok := indices[f.ID]; ok {
				o.examples[i].features = append(o.examples[i].features, model.Feature{ID: uint32(index), Value: f.Value})
			}
		}
	}
	// The optimizer asks for the loss and then for the gradient at the same point.
	gradient := make([]float64, len(ids)*o.logitCount)
	problem := optimize.Problem{
		Func: func(weights []float64) float64 { return o.evaluate(weights, gradient) },
		Grad: func(result, _ []float64) { copy(result, gradient) },
	}
	settings := optimize.Settings{MajorIterations: maxIterations, Converger: &optimize.FunctionConverge{Relative: 1e-3, Iterations: 3}}
	result, err := optimize.Minimize(problem, make([]float64, len(gradient)), &settings, &optimize.LBFGS{Store: 6, Linesearcher: &optimize.MoreThuente{}})
	if err != nil {
		return "", fmt.Errorf("minimize loss: %w", err)
	}
	rows := map[uint32][]float64{}
	for index, id := range ids {
		row := result.X[index*o.logitCount:][:o.logitCount]
		for i := range row {
			if id == bias {
				row[i] *= biasScale
			}
			if math.Abs(row[i]) < minWeight {
				row[i] = 0
			} else {
				rows[id] = row
			}
		}
	}
	return model.NewWeights(rows), nil
}
