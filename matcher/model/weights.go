package model

import (
	_ "embed" // for the weights
	"encoding/binary"
	"maps"
	"math"
	"slices"
)

var (
	//go:embed weights/typed.bin
	typed Weights
	//go:embed weights/instruction.bin
	instruction Weights
	//go:embed weights/common_rule.bin
	commonRule Weights
	//go:embed weights/practice.bin
	practice Weights
	//go:embed weights/continuation.bin
	continuation Weights
	//go:embed weights/reusable.bin
	reusable Weights
	//go:embed weights/common_task.bin
	commonTask Weights
	//go:embed weights/category.bin
	category Weights
	//go:embed weights/same_task.bin
	sameTask Weights
	//go:embed weights/same_rule.bin
	sameRule Weights
	//go:embed weights/task_confidence.bin
	taskConfidence Weights
	//go:embed weights/rule_confidence.bin
	ruleConfidence Weights
	//go:embed weights/rule_coverage.bin
	ruleCoverage Weights
	//go:embed weights/skill_coverage.bin
	skillCoverage Weights
	//go:embed weights/routine_worth.bin
	routineWorth Weights

	embeddedWeights = [DecisionCount]Weights{
		typed, instruction, commonRule, practice, continuation, reusable, commonTask, category,
		sameTask, sameRule, taskConfidence, ruleConfidence,
		ruleCoverage, skillCoverage, routineWorth,
	}
)

// Weights is a sparse table that is used in its encoded form, so a process parses nothing at start-up. All
// integers are little-endian. It starts with a uint32 offset for each bucket of feature ids, and one for its end.
// A bucket holds entries of a uint32 feature id, a uint8 logit index and a fixed-point int16 weight.
type Weights string

const (
	offsetSize  = 4
	entrySize   = 7
	weightScale = 2048 // weights range over ±16
)

// NewWeights encodes the weights of each feature id, by logit index. It omits those that are zero.
func NewWeights(rows map[uint32][]float64) Weights {
	bucketCount := len(rows)/2 + 1
	ids, entriesStart := slices.Sorted(maps.Keys(rows)), offsetSize*(bucketCount+1)
	var offsets, entries []byte
	for bucket := range bucketCount + 1 {
		offsets = binary.LittleEndian.AppendUint32(offsets, uint32(entriesStart+len(entries)))
		for ; len(ids) > 0 && findBucket(ids[0], bucketCount) == bucket; ids = ids[1:] {
			for logit, weight := range rows[ids[0]] {
				if fixed := int16(min(max(math.Round(weight*weightScale), math.MinInt16), math.MaxInt16)); fixed != 0 {
					entries = append(binary.LittleEndian.AppendUint32(entries, ids[0]), byte(logit))
					entries = binary.LittleEndian.AppendUint16(entries, uint16(fixed))
				}
			}
		}
	}
	return Weights(offsets) + Weights(entries)
}

func findBucket(id uint32, bucketCount int) int { return int(uint64(id) * uint64(bucketCount) >> 32) }

func (w Weights) readUint32(offset int) uint32 {
	return binary.LittleEndian.Uint32([]byte(w[offset : offset+4]))
}

// accumulate adds the weighted features to logits. A feature without an entry has the weight 0.
func (w Weights) accumulate(features []Feature, logits []float64) {
	bucketCount := int(w.readUint32(0))/offsetSize - 1
	for _, feature := range features {
		offset := offsetSize * findBucket(feature.ID, bucketCount)
		for entry, end := int(w.readUint32(offset)), int(w.readUint32(offset+offsetSize)); entry < end; entry += entrySize {
			if w.readUint32(entry) == feature.ID {
				weight := int16(binary.LittleEndian.Uint16([]byte(w[entry+5 : entry+entrySize])))
				// The conversion prevents a fused multiply-add, whose rounding differs between processors.
				logits[w[entry+4]] += float64(float64(weight) * float64(feature.Value) / weightScale)
			}
		}
	}
}
