package model

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestWeightsRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	rows := map[uint32][]float64{}
	for range 1000 {
		rows[random.Uint32()|1] = []float64{random.NormFloat64(), random.NormFloat64()}
	}
	weights := NewWeights(rows)
	for id, expected := range rows {
		got := make([]float64, 2)
		weights.accumulate([]Feature{{id, 2}, {id - 1, 1}}, got) // no row has an even id
		if math.Abs(got[0]-2*expected[0]) > 1e-3 || math.Abs(got[1]-2*expected[1]) > 1e-3 {
			t.Fatalf("feature %d: logits = %v, expected twice %v", id, got, expected)
		}
	}
}

func TestPredictionsAreLogisticAndSoftmax(t *testing.T) {
	original := Active
	t.Cleanup(func() { Active = original })
	Active = new(Set)
	Active.Weights[Typed] = NewWeights(map[uint32][]float64{Bias().ID: {math.Log(3)}})
	Active.Weights[Category] = NewWeights(map[uint32][]float64{Bias().ID: {math.Log(2), math.Log(5)}})
	if got := new(Vector).Predict(Typed); math.Abs(got-0.75) > 1e-3 {
		t.Errorf("Predict = %v, expected 0.75", got)
	}
	if class, probability := new(Vector).Classify(Category, 3); class != 2 || math.Abs(probability-5.0/8) > 1e-3 {
		t.Errorf("Classify = %d, %v, expected 2, 0.625", class, probability)
	}
}

func TestEveryDecisionHasEmbeddedWeights(t *testing.T) {
	for decision := range DecisionCount {
		if embeddedWeights[decision] == "" {
			t.Errorf("%s has no weights", decision)
		}
	}
}
